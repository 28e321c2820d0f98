package qualify

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/dossier/dossier/model/kit"
)

// A session is one case as it runs.
type session struct {
	ctx   context.Context
	bench *Bench
	c     Case
	// dir holds the case's repository and, beside it, its home and what it writes.
	dir string
	env []string

	// statuses are those of the last build, and findings those of the last build or audit. Both are nil until then.
	statuses []requirementStatus
	findings []finding

	cpu            time.Duration
	startedProgram bool
	// stopped says that a program was ended from outside.
	stopped bool
}

type command = func(ts *testscript.TestScript, negated bool, args []string)

// commands are what a case has besides testscript's own. docs/qualification.md lists them.
func (s *session) commands() map[string]command {
	return map[string]command{
		"exits":   plain("exits STATUS[,STATUS] PROGRAM [ARG...]", 2, many, s.exits),
		"commit":  plain("commit [TAG]", 0, 1, s.commit),
		"build":   plain("build [FLAG...]", 0, many, s.build),
		"audit":   plain("audit [FLAG...]", 0, many, s.audit),
		"status":  s.status,
		"finding": s.finding,
		"shows":   shows,
		"json":    plain("json FILE PATH TEST [VALUE...]", 3, many, checkJSON),
		"use":     plain("use FIXTURE", 1, 1, s.use),
		"replace": plain("replace FILE OLD NEW", 3, 3, replace),
		"write":   plain("write FILE TEXT", 2, 2, write),
		"append":  plain("append FILE TEXT", 2, 2, appendTo),
		"restate": plain("restate PACKAGE FILE OLD NEW", 4, 4, restate),
		"zip":     plain("zip ARCHIVE DIR", 2, 2, pack),
		"digest":  plain("digest FILE VARIABLE", 2, 2, digest),
	}
}

const many = 1000

// plain makes a command that cannot be negated, since it could then pass by failing for any reason.
func plain(usage string, least, most int, do func(*testscript.TestScript, []string)) command {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < least || len(args) > most {
			ts.Fatalf("usage: %s", usage)
		}
		do(ts, args)
	}
}

// scriptFile is the copy of the case that testscript reads. It names the work folder after it.
func (s *session) scriptFile() string { return filepath.Join(s.dir, "case.txtar") }
func (s *session) out() string        { return filepath.Join(s.dir, "out") }
func (s *session) packageDir() string { return filepath.Join(s.dir, "package") }

func (s *session) run() (*scriptRun, error) {
	env, err := isolate(s.dir)
	if err != nil {
		return nil, err
	}
	s.env = env
	archive := txtar.Parse(s.c.Script)
	archive.Comment = withStatuses(archive.Comment)
	s.nameCompiler(archive)
	if err := os.WriteFile(s.scriptFile(), txtar.Format(archive), 0o666); err != nil {
		return nil, err
	}
	if err := os.Mkdir(s.out(), 0o777); err != nil {
		return nil, err
	}
	params := testscript.Params{
		Files:              []string{s.scriptFile()},
		WorkdirRoot:        s.dir,
		RequireUniqueNames: true,
		Cmds:               s.commands(),
		Setup: func(e *testscript.Env) error {
			e.Vars = slices.Concat([]string{"WORK=" + e.WorkDir, "OUT=" + s.out(), "PACKAGE=" + s.packageDir(), "$=$"}, env)
			return os.Remove(filepath.Join(e.WorkDir, ".tmp"))
		},
	}
	script := &scriptRun{}
	// A script that fails ends its goroutine.
	var running sync.WaitGroup
	running.Go(func() { testscript.RunT(script, params) })
	running.Wait()
	return script, nil
}

// withStatuses spells out that a line which starts with a program demands the exit status 0.
func withStatuses(script []byte) []byte {
	return regexp.MustCompile(`(?m)^[ \t]*(dossier|git|cc)\b`).ReplaceAll(script, []byte("exits 0 $1"))
}

// nameCompiler puts the user's compiler in place of "$CC" in settings.
func (s *session) nameCompiler(archive *txtar.Archive) {
	if !s.c.needs(kit.Compiler) {
		return
	}
	// A string of JSON is one of TOML too.
	quoted, _ := json.Marshal(s.bench.Machine.Tool(kit.Compiler).Path)
	for i, file := range archive.Files {
		if strings.HasSuffix(file.Name, ".toml") {
			archive.Files[i].Data = []byte(strings.ReplaceAll(string(file.Data), `"$CC"`, string(quoted)))
		}
	}
}

// environment is the isolated one, with what the script has set.
func (s *session) environment(ts *testscript.TestScript) []string {
	env := slices.Clone(s.env)
	for _, name := range s.c.variables {
		env = append(env, name+"="+ts.Getenv(name))
	}
	return env
}
