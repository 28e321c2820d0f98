package execute

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/execute/internal/testlet"
	"github.com/dossier/dossier/internal/installed"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// VariationModels gives the variation points of the project's testlets as input
// space models, named "testlet NAME". Their parameters have no Variable. It runs
// nothing, and its error is a diag.List.
func VariationModels(p *project.Project) ([]*ism.Model, error) { return testlet.Models(p) }

// fmuHost is the program that loads an FMU. It is not a part of this one, which
// would then need the system's C library, and share a model's crashes.
const fmuHost = "dossier-fmu"

func launchFMU(p *project.Project, t project.Target, dir string) (target.Launch, error) {
	problem := diag.Problem{Position: p.Settings.At("targets")}
	for name, other := range p.Settings.Targets {
		if at := p.Settings.At("targets." + name + ".fmu"); other.FMU == t.FMU && at.Compare(problem.Position) > 0 {
			problem.Position = at
		}
	}
	model := filepath.FromSlash(t.FMU)
	if !filepath.IsAbs(model) {
		model = filepath.Join(dir, model)
	}
	model, _ = filepath.Abs(model)
	self, _ := os.Executable()
	host, err := installed.FMUHost(self)
	if err != nil {
		problem.Message = "an FMU runs in the program " + fmuHost + ", which is neither beside dossier nor on the PATH"
		problem.Remedy = "install it with: go install github.com/dossier/dossier/cmd/" + fmuHost + "@latest"
		return target.Launch{}, problem
	}
	command := append([]string{host, model}, statedNumbers(p.Spec)...)
	l := target.Launch{Command: command, Dir: dir, Executable: model}
	info, err := os.Stat(model)
	if err != nil {
		problem.Message, problem.Remedy = "there is no FMU "+t.FMU, "correct the path, or make it with build = […]"
		return l, problem
	}
	if info.IsDir() && t.Executable == "" {
		extension, ok := map[string]string{"darwin": ".dylib", "windows": ".dll"}[runtime.GOOS]
		if !ok {
			extension = ".so"
		}
		libraries, _ := fs.Glob(os.DirFS(model), "binaries/*/*"+extension)
		if len(libraries) != 1 {
			problem.Message = fmt.Sprintf("the unpacked FMU %s has %d libraries for this system", t.FMU, len(libraries))
			problem.Remedy = `build it, or say which is under test with executable = "…"`
			return l, problem
		}
		l.Executable = filepath.Join(model, libraries[0])
	}
	return l, nil
}

// statedNumbers words, for the host, each parameter whose enumeration states its
// numbers: "MODE:IDLE=1,BUSY=4".
func statedNumbers(s *spec.Specification) (arguments []string) {
	if s == nil {
		return nil
	}
	for _, p := range s.Parameters {
		for _, v := range p.Variables {
			var items []string
			for i, number := range v.Type.Numbers {
				items = append(items, v.Type.Literals[i]+"="+number.String())
			}
			if items != nil {
				arguments = append(arguments, v.Name+":"+strings.Join(items, ","))
			}
		}
	}
	return arguments
}

// dialRecordings stands in for a target that was recorded. Testlets read the
// files themselves, and cases of any other kind are unknown.
func dialRecordings(context.Context) (io.ReadWriteCloser, error) {
	ours, theirs := net.Pipe()
	go func() {
		defer theirs.Close()
		for requests := bufio.NewReader(theirs); ; {
			request, err := requests.ReadString('\n')
			reply := `{"unsupported":"recordings serve only testlets"}`
			switch {
			case err != nil:
				return
			case strings.HasPrefix(request, `{"op":"hello"`):
				reply = fmt.Sprintf(`{"protocol":%d,"name":"recorded signals","version":""}`, target.Protocol)
			case strings.HasPrefix(request, `{"op":"reset"`):
				reply = "{}"
			}
			_, _ = io.WriteString(theirs, reply+"\n")
		}
	}()
	return ours, nil
}
