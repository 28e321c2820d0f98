package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dossier/dossier/execute/internal/journal"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/record"
)

// These cap the copies of a target that are started unasked, and when asked.
const (
	defaultJobs = 8
	maxJobs     = 1024
)

// Options say where and how a campaign runs. Only Dir is needed.
type Options struct {
	// Dir is where the target is built and started: the project's folder, or an
	// export of Commit. Commit is the full hash, or empty for a work tree.
	Dir, Commit string
	// Target is a key under [targets]. It may be empty where there is only one.
	Target string
	// Against is the key of a second target, for cases to compare the first with.
	Against string
	// RealTime makes simulated time keep pace with the clock.
	RealTime bool

	// Unit narrows the run to one unit and those that it stands on.
	Unit string
	// Only narrows it to the cases of these IDs, procedures or requirements.
	Only  []string
	Shard Shard
	// KeepGoing runs blocked cases too. They stay blocked.
	KeepGoing bool
	// Jobs is how many copies of the target run at once, or 0 for its default.
	Jobs int

	// Reach asks for the lines that each requirement's cases ran, where dossier instruments
	// the target. That takes a call of the compiler's tools for each. Records implies it.
	Reach bool
	// Pairs, if not nil, is then asked for lines of which it matters whether one case runs both.
	Pairs func() []record.Pair

	// Records is a file that gets each record as it is made. If it holds the
	// start of the same run, only the rest is run.
	Records string
	// Time is stated as the run's start. If it is zero, the clock is read.
	Time time.Time
	// Progress and Say, if not nil, are told of each case that is done, and of
	// what a person waiting would like to know. No two calls overlap.
	Progress func(done, total int)
	Say      func(sentence string)
}

// A runner is one call of Run.
type runner struct {
	*Campaign
	Options
	run               *record.Run
	target, reference *rig
	benches           []*bench

	mutex sync.Mutex
	// earlier holds the records that an interrupted run left.
	earlier map[string]*record.Record
	// own holds the record of each case as it ran, before the order of units is applied.
	own     map[string]*record.Record
	journal *journal.Writer
	// counts holds what the stimulus of each case ran, by its ID.
	counts map[string]target.Counts
	// requirements holds the IDs that exist, once they are asked for.
	requirements map[string]bool
	// Of the total, done cases are dealt with, and executed ones met the target in
	// this call.
	total, done, executed int
	// stranded holds the records of the cases for which the target would not start.
	stranded []*record.Record
}

// Run builds the target and runs the cases in scope, lower units first. What the
// target does wrong goes into the records. An error means that there is no
// result: the target cannot be chosen, built or reached, or ctx has ended. In
// either event no process that the run started is left.
func (c *Campaign) Run(ctx context.Context, o Options) (*record.Run, error) {
	switch {
	case len(o.Only) > 0 && o.Records != "":
		return nil, errors.New("a records file is for a whole run or a shard, not a choice of cases; leave one of them out")
	case o.Jobs < 0 || o.Jobs > maxJobs:
		return nil, fmt.Errorf("there cannot be %d jobs; give a number from 1 to %d", o.Jobs, maxJobs)
	}
	if o.Records != "" {
		if err := gitrepo.CheckOutside(o.Records); err != nil {
			return nil, err
		}
	}
	chosen, err := c.choose(o.Unit, o.Only, o.Shard)
	if err != nil {
		return nil, err
	}
	if o.Time.IsZero() {
		o.Time = time.Now()
	}
	r := &runner{Campaign: c, Options: o, total: len(chosen.cases), own: map[string]*record.Record{},
		run: &record.Run{Started: o.Time.UTC().Truncate(time.Second), Host: runtime.GOOS + "/" + runtime.GOARCH, RealTime: o.RealTime}}
	r.counts = map[string]target.Counts{}
	defer func() {
		r.target.release()
		r.reference.release()
	}()
	if len(c.cases) > 0 || o.Target != "" {
		if err := r.prepare(ctx); err != nil {
			return nil, err
		}
	}
	previous, err := r.resume(chosen)
	if err != nil {
		return nil, err
	}
	defer r.journal.Close()

	err = c.ascend(r.run, chosen, o.KeepGoing, func(cases []*planned) ([]*record.Record, error) {
		return r.share(ctx, cases, func(b *bench, p *planned) (*record.Record, error) { return r.obtain(ctx, b, p) })
	})
	if err == nil {
		err = r.settle(ctx, r.unseen(chosen, previous != nil && previous.End == nil))
	}
	r.closeBenches(err == nil)
	if err != nil || ctx.Err() != nil {
		return nil, cmp.Or(err, ctx.Err())
	}
	if r.Progress != nil && r.done < r.total {
		r.Progress(r.total, r.total)
	}
	if err := r.conclude(ctx, chosen, previous); err != nil {
		return nil, err
	}
	return r.run, nil
}

func (r *runner) say(format string, args ...any) {
	if r.Say != nil {
		r.Say(fmt.Sprintf(format, args...))
	}
}

func (r *runner) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.run.Notes, note) {
		r.run.Notes = append(r.run.Notes, note)
	}
}

// prepare builds the targets and settles how many jobs there are.
func (r *runner) prepare(ctx context.Context) (err error) {
	p := r.sources.Project
	if r.target, err = findRig(p, r.Target); err != nil {
		return err
	}
	r.target.measured = r.target.Instrumented()
	rigs := []*rig{r.target}
	if r.Against != "" {
		if r.reference, err = findRig(p, r.Against); err != nil {
			return err
		}
		if rigs = append(rigs, r.reference); r.Against == r.target.name {
			return fmt.Errorf("target %s cannot be compared with itself; name another", r.Against)
		}
		if err := refuseSharedPort(r.target, r.reference); err != nil {
			return err
		}
	}
	var wishes []int
	mostJobs := maxJobs
	for _, rig := range rigs {
		if len(rig.Build) > 0 || rig.FromC {
			r.say("building target %s", rig.name)
		}
		if err := rig.prepare(ctx, p, r.Dir, r.Commit != ""); err != nil {
			return err
		}
		if err := r.flash(ctx, rig); err != nil {
			return err
		}
		if rig.Serial != nil {
			mostJobs = 1
		}
		if rig.Address != "" || r.RealTime {
			wishes = append(wishes, cmp.Or(rig.Jobs, 1))
		} else {
			wishes = append(wishes, cmp.Or(rig.Jobs, min(runtime.GOMAXPROCS(0), defaultJobs)))
		}
	}
	for range min(cmp.Or(r.Jobs, slices.Min(wishes)), r.total, mostJobs) {
		r.benches = append(r.benches, &bench{target: station{rig: r.target}, reference: station{rig: r.reference}})
	}
	for _, name := range outdatedHarnesses(p, r.target.Target) {
		r.note("%s %s; %s", name, outdatedHarness, renewHarness)
	}
	r.run.Target, r.run.Files = r.target.name, r.target.files
	r.run.Build, r.run.Command = r.target.statedBuild, r.target.statedCommand
	if r.run.Identity.SHA256 = r.target.digest; r.target.Address != "" {
		r.run.Command = []string{r.target.Address}
	}
	if r.target.Serial != nil {
		r.run.Command = []string{r.target.Serial.Port}
	}
	if r.reference != nil {
		r.run.Against, r.run.AgainstSHA256 = r.Against, r.reference.digest
	}
	return nil
}

// A bench is what one job has to itself.
type bench struct{ target, reference station }

// A task makes the record of one case at a bench.
type task func(*bench, *planned) (*record.Record, error)

// share assigns cases that do not stand on each other to the jobs.
func (r *runner) share(ctx context.Context, cases []*planned, do task) ([]*record.Record, error) {
	records := make([]*record.Record, len(cases))
	var next atomic.Int64
	// Sessions outlive the level, so they watch ctx and not the group's context.
	jobs, level := errgroup.WithContext(ctx)
	for _, b := range r.benches[:min(len(r.benches), len(cases))] {
		jobs.Go(func() (err error) {
			for i := int(next.Add(1)) - 1; i < len(cases) && level.Err() == nil && err == nil; i = int(next.Add(1)) - 1 {
				records[i], err = do(b, cases[i])
			}
			return cmp.Or(ctx.Err(), err)
		})
	}
	return records, cmp.Or(jobs.Wait(), ctx.Err())
}

// obtain gets a case's record from an earlier run, or else by running it.
func (r *runner) obtain(ctx context.Context, b *bench, p *planned) (made *record.Record, err error) {
	made, started := r.earlier[p.ID], false
	if made == nil {
		if made, started, err = r.runCase(ctx, b, p); err != nil || ctx.Err() != nil {
			return nil, err
		}
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if started {
		r.executed++
		err = r.journal.Add(made)
	} else if r.earlier[p.ID] == nil {
		r.stranded = append(r.stranded, made)
	}
	r.own[p.ID] = made
	r.done++
	if r.Progress != nil {
		r.Progress(r.done, r.total)
	}
	return made, err
}

// conclude gathers what belongs to the run as a whole, and closes the records file.
func (r *runner) conclude(ctx context.Context, chosen selection, previous *journal.File) error {
	if r.target != nil {
		if err := r.target.confirmUnchanged(); err != nil {
			return err
		}
		r.run.Identity, r.run.Log = r.target.identity(), r.target.log
	}
	if r.reference != nil && r.executed > 0 && !r.reference.wanted {
		r.note("no case compared its results with target %s", r.Against)
	}
	bad := r.badEnding()
	if r.executed == 0 && previous != nil && previous.End != nil {
		r.run.Log, r.run.Notes, r.run.Coverage = previous.End.Log, previous.End.Notes, previous.End.Coverage
		r.run.StimulusOnly, r.run.Reach = previous.End.StimulusOnly, previous.End.Reach
		r.run.Together = previous.End.Together
		bad.why = previous.End.BadEnding
	} else if r.target != nil {
		r.noteEnding(bad)
		if err := r.measure(ctx); err != nil {
			return err
		}
	}
	if err := r.finishJournal(bad.why); err != nil {
		return err
	}
	if bad.why != "" {
		withdrawPasses(r.own, bad.why)
		withdrawCredit(r.run)
		if err := r.applyOrder(r.run, chosen, r.KeepGoing, r.own); err != nil {
			return err
		}
	}
	if !r.run.StimulusOnly {
		withholdCoverage(r.run, r.own)
	}
	return nil
}

func (r *runner) noteEnding(bad ending) {
	if bad.why == "" {
		return
	}
	r.note("%s", badEndingNote(bad.why))
	r.run.Log = slices.Concat(r.run.Log, bad.log)
	if len(bad.log) > 0 {
		r.say("%s", strings.Join(bad.log, "\n"))
	}
}

// finishJournal leaves the file open to a resumption if some cases did not start,
// unless that would forget a bad ending.
func (r *runner) finishJournal(badEnding string) error {
	if len(r.stranded) > 0 && r.journal != nil && badEnding == "" {
		r.say("%s is incomplete, since the target did not start for %d of the cases; "+
			"run the same command again to resume", r.Records, len(r.stranded))
		return nil
	}
	for _, made := range r.stranded {
		if err := r.journal.Add(made); err != nil {
			return err
		}
	}
	return r.journal.Finish(journal.End{
		Log: r.run.Log, Notes: r.run.Notes, Coverage: r.run.Coverage, Imported: r.imported(), BadEnding: badEnding,
		StimulusOnly: r.run.StimulusOnly, Reach: r.run.Reach, Together: r.run.Together,
	})
}
