package execute

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/execute/internal/process"
	"github.com/dossier/dossier/execute/internal/profile"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/internal/scratch"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
)

// A rig is one entry of [targets], and what all its copies have in common.
type rig struct {
	project.Target
	name string
	at   func(key string) diag.Position

	// statedBuild and statedCommand are what the records say was run.
	statedBuild, statedCommand []string
	// out is the folder of a build from [c].
	out scratch.Folder

	// measured says that dossier is to instrument the target.
	measured bool
	instruments

	launch target.Launch
	digest string
	files  []record.Digest

	mutex           sync.Mutex
	wanted, reached bool
	reportsCounts   bool
	hello           *record.Identity
	log             []string
	falseStarts     int
	lastFailure     *startFailure

	endings endings
}

func findRig(p *project.Project, name string) (*rig, error) {
	names := slices.Sorted(maps.Keys(p.Settings.Targets))
	for _, candidate := range names {
		if name == "" && (len(names) == 1 || p.Settings.Targets[candidate].Default) {
			name = candidate
		}
	}
	t, ok := p.Settings.Targets[name]
	problem := diag.Problem{Position: p.Settings.At("targets")}
	switch {
	case t.FromC:
		return &rig{Target: t, name: name, at: func(string) diag.Position { return p.Settings.At("c") }}, nil
	case ok:
		return &rig{Target: t, name: name, at: func(key string) diag.Position { return p.Settings.At("targets." + name + "." + key) }}, nil
	case len(names) == 0:
		problem.Message, problem.Remedy = "there is no target to run the cases on", `add [targets.host] with command = ["./sut"]`
	case name == "":
		problem.Message, problem.Remedy = "there are several targets", "choose with --target: "+strings.Join(names, ", ")
	default:
		problem.Message, problem.Remedy = "there is no target "+name, "choose among "+strings.Join(names, ", ")
	}
	return nil, problem
}

// A compiler writes the folder that PWD names into debugging and coverage data,
// which would give each export an executable of its own, and its shards could not
// be merged. Linux has a name for the folder that is the same everywhere. It does
// not survive a change of folder, so make and the like are not given it.
var compiler = lazy.Regexp(`(^|-)(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-[0-9.]+)?$`)

// build runs one command of the target's build.
func (r *rig) build(ctx context.Context, dir string, command []string, export bool, variables ...string) error {
	if export && runtime.GOOS == "linux" && isCompiler(command[0]) {
		variables = append(variables, "PWD="+profile.AnyFolder)
	}
	err := process.Run(ctx, dir, command, nil, variables...)
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	remedy := "install it, or correct the command"
	if failure, ok := errors.AsType[*process.Failure](err); ok {
		remedy = strings.TrimSpace("mend what it reports\n" + failure.Output)
	}
	message := fmt.Sprintf("target %s cannot be built: %v", r.name, err)
	return diag.Problem{Position: r.at("build"), Message: message, Remedy: remedy}
}

// prepare builds the target in dir and takes the digests of what will run.
func (r *rig) prepare(ctx context.Context, p *project.Project, dir string, export bool) (err error) {
	if err := r.buildTarget(ctx, p, dir, export); err != nil {
		return err
	}
	if r.launch, err = launch(p, r.Target, dir); err != nil {
		return err
	}
	r.launch.Declared = target.Declare(p.Spec)
	if r.tools != nil {
		r.launch.Instrumented, r.launch.Environment = true, profile.Environment(r.exitProfile())
	}
	r.launch.Timeout = r.ReplyTimeout()
	if r.Executable != "" {
		r.launch.Executable = within(dir, r.Executable)
	}
	if len(r.launch.Command) > 0 {
		program, err := process.Find(r.launch.Dir, r.launch.Command[0])
		if err != nil {
			return r.unreachable(err)
		}
		r.launch.Executable = cmp.Or(r.launch.Executable, program)
	}
	if r.launch.Executable != "" {
		if r.digest, err = digestOf(r.launch.Executable); err != nil {
			return diag.Problem{Position: r.at("executable"), Message: "the executable under test cannot be read: " + err.Error(), Remedy: "correct the path, or the build"}
		}
	}
	for _, argument := range r.Command[min(1, len(r.Command)):] {
		// Only what is in the project: elsewhere a target may keep its logs.
		if _, tracked := slices.BinarySearch(p.Tree.Paths(), filepath.ToSlash(filepath.Clean(argument))); tracked {
			if digest, err := digestOf(within(dir, argument)); err == nil {
				r.files = append(r.files, record.Digest{Path: argument, SHA256: digest})
			}
		}
	}
	return nil
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func digestOf(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// confirmUnchanged guards the records' digest against a rebuild during the run.
func (r *rig) confirmUnchanged() error {
	if r.digest == "" {
		return nil
	}
	if digest, _ := digestOf(r.launch.Executable); digest != r.digest {
		return fmt.Errorf("%s changed during the run, so the records cannot say what was tested; run again, and build nothing meanwhile", r.launch.Executable)
	}
	return nil
}

func (r *rig) unreachable(err error) error {
	if r.Serial != nil {
		return diag.Problem{Position: r.at("serial"), Message: fmt.Sprintf("target %s cannot be reached: %v", r.name, err),
			Remedy: "check the port and the baud rate, and that the board runs the harness"}
	}
	if r.Address != "" {
		return diag.Problem{Position: r.at("address"), Message: fmt.Sprintf("target %s cannot be reached: %v", r.name, err), Remedy: "start it, or correct the address"}
	}
	return diag.Problem{Position: r.at("command"), Message: fmt.Sprintf("target %s cannot be started: %v", r.name, err),
		Remedy: `write ./NAME for a program of the project, and make it with build = […] if it is not committed`}
}

func (r *rig) identity() record.Identity {
	id := *cmp.Or(r.hello, &record.Identity{})
	id.SHA256 = r.digest
	return id
}

// asNamed words what a target has said of itself.
func asNamed(id record.Identity) string {
	if id.Platform == "" {
		return fmt.Sprintf("%q %q", id.Name, id.Version)
	}
	return fmt.Sprintf("%q %q on %q", id.Name, id.Version, id.Platform)
}

// isChild reports whether the target is a process of ours, whose end can be seen.
func (r *rig) isChild() bool { return len(r.launch.Command) > 0 }
