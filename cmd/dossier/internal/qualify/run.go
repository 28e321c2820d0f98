package qualify

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sync/errgroup"

	"github.com/dossier/dossier/internal/scratch"
	"github.com/dossier/dossier/model/kit"
	"github.com/dossier/dossier/model/record"
)

// A Bench is where cases run.
type Bench struct {
	Kit     fs.FS
	Machine *kit.Machine
	// Limit is how long a case may take.
	Limit time.Duration
	// Only, if not empty, names the cases and the areas to run. The others are unknown.
	Only []string
	// Keep, if not empty, is a folder in which each case leaves its files.
	Keep string
}

// A Result is what came of a case, with what shows it.
type Result struct {
	kit.Result
	// Log is empty for a case that did not start.
	Log string
	// CPU is the time that its programs took.
	CPU time.Duration
}

// RunAll runs several cases at a time. The results are in the order of the cases.
func (b *Bench) RunAll(ctx context.Context, cases []Case, jobs int, progress func(done, total int)) ([]Result, error) {
	results := make([]Result, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	var counting sync.Mutex
	done := 0
	progress(done, len(cases))
	for i, c := range cases {
		group.Go(func() (err error) {
			results[i], err = b.Run(ctx, c)
			if err != nil {
				return err
			}
			counting.Lock()
			defer counting.Unlock()
			done++
			progress(done, len(cases))
			return nil
		})
	}
	return results, group.Wait()
}

// Run runs one case. An error is none of the program under test: an interruption, or a folder that cannot be written.
func (b *Bench) Run(ctx context.Context, c Case) (Result, error) {
	result := Result{Result: kit.Result{Case: c.Case, Verdict: record.Unknown}}
	if ctx.Err() != nil {
		return result, ctx.Err()
	}
	result.Reason = b.whyLeftOut(c)
	if result.Reason != "" {
		return result, nil
	}
	dir, remove, err := b.folderFor(c)
	if err != nil {
		return result, err
	}
	defer remove()
	limited, cancel := context.WithTimeout(ctx, b.Limit)
	defer cancel()
	s := &session{ctx: limited, bench: b, c: c, dir: dir}
	script, err := s.run()
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return result, err
	}
	result.Log = s.tidy(script)
	result.CPU = s.cpu
	switch {
	case s.stopped:
		result.Reason = fmt.Sprintf("it did not end within %s; if this machine is slow, raise --timeout", b.Limit)
	case !script.ended:
		result.Verdict = record.Failed
		result.Reason = failureIn(result.Log, c)
	case !s.startedProgram:
		result.Reason = "it never started the program under test"
	default:
		result.Verdict = record.Passed
	}
	return result, nil
}

// whyLeftOut is empty for a case that will start.
func (b *Bench) whyLeftOut(c Case) string {
	if len(b.Only) > 0 && !slices.ContainsFunc(b.Only, c.IsAmong) {
		return "it was not chosen to run"
	}
	for _, tool := range b.Machine.Tools {
		if c.needs(tool.Name) && tool.Missing != "" {
			return fmt.Sprintf("it needs %s: %s", tool.Name, tool.Missing)
		}
	}
	return ""
}

func (b *Bench) folderFor(c Case) (dir string, remove func(), err error) {
	remove = func() {}
	if b.Keep == "" {
		var folder scratch.Folder
		folder, err = scratch.New("qualify")
		dir = folder.Path
		remove = folder.Remove
	} else {
		dir = filepath.Join(b.Keep, filepath.FromSlash(c.Name))
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return "", nil, err
	}
	// The programs print their folders without links, and from the root.
	absolute, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		remove()
	}
	return dir, remove, err
}

// A scriptRun stands in for the test that testscript expects to be part of.
type scriptRun struct {
	log strings.Builder
	// ended says that the script reached its last line, and no command failed.
	ended bool
}

func (r *scriptRun) Run(_ string, script func(testscript.T)) {
	script(r)
	r.ended = true
}

func (r *scriptRun) Log(args ...any) { fmt.Fprintln(&r.log, args...) }
func (r *scriptRun) FailNow()        { runtime.Goexit() }
func (r *scriptRun) Skip(why ...any) { r.Fatal(why...) }
func (r *scriptRun) Parallel()       {}

// Verbose keeps the commands that passed in the log.
func (r *scriptRun) Verbose() bool { return true }

func (r *scriptRun) Fatal(why ...any) {
	r.Log(why...)
	r.FailNow()
}
