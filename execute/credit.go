package execute

// @relation(TOR-COV-16, scope=file)

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/dossier/dossier/execute/internal/profile"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/model/record"
)

// wholeRunNote is for an instrumented target that does not report its counts as it goes.
const wholeRunNote = "structural coverage includes set-ups and cases that earn no credit, since the target does not " +
	`tell them apart; build it with the flags for coverage from a harness that "dossier harness" has written anew`

// measureOwn makes the reports of a target that dossier has instrumented.
func (r *runner) measureOwn(ctx context.Context) error {
	program, err := r.target.program(r.sources.Project, r.Dir)
	if err != nil {
		return err
	}
	total, byRequirement := r.creditedCounts()
	whole := r.target.exitProfile()
	if r.target.reportsCounts {
		whole, err = program.Write(ctx, total, r.target.profiles.Path)
		if err != nil {
			return err
		}
	}
	reader := program.Reader()
	report, err := reader.Report(ctx, whole)
	if err != nil {
		return err
	}
	if len(report) == 0 {
		return errors.New("no file of the project was compiled with the flags for it; give them to the compiler too")
	}
	r.run.Coverage = []record.CoverageFile{{Name: "the counts of " + r.target.name, Dir: program.Dir, Data: report}}
	r.run.StimulusOnly = r.target.reportsCounts
	if !r.run.StimulusOnly {
		r.note(wholeRunNote)
		return nil
	}
	if !r.Reach && r.Records == "" {
		return nil
	}
	r.run.Reach, err = r.reach(ctx, program, reader, byRequirement)
	if err != nil && ctx.Err() == nil {
		r.note("the code that each requirement's cases ran is not known: %v", err)
	}
	if err == nil && r.Pairs != nil {
		err = r.together(ctx, program, reader)
		if err != nil && ctx.Err() == nil {
			r.note("the data coupling that each case ran is not known: %v", err)
		}
	}
	return nil
}

// newCounts returns the place for what a case's stimulus runs. It is nil where nothing is
// measured, and for a case that runs again, since its record is that of the first time.
func (r *runner) newCounts(p *planned) target.Counts {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.target.tools == nil || r.own[p.ID] != nil {
		return nil
	}
	r.counts[p.ID] = target.Counts{}
	return r.counts[p.ID]
}

// creditedCounts adds up the stimuli of the cases that earn credit.
func (r *runner) creditedCounts() (total target.Counts, byRequirement map[string]target.Counts) {
	total, byRequirement = target.Counts{}, map[string]target.Counts{}
	for _, made := range r.run.Records {
		counts := r.counts[made.ID]
		if !made.Credited() || len(counts) == 0 {
			continue
		}
		total.Add(counts)
		for _, id := range made.Requirements {
			if byRequirement[id] == nil {
				byRequirement[id] = target.Counts{}
			}
			byRequirement[id].Add(counts)
		}
	}
	return total, byRequirement
}

// reach asks the compiler's tools for the lines behind each requirement's counts.
func (r *runner) reach(
	ctx context.Context, program *profile.Program, reader profile.Reader, counts map[string]target.Counts,
) (record.Reach, error) {
	ids := slices.Sorted(maps.Keys(counts))
	lines := make([]profile.Lines, len(ids))
	jobs, ctx := errgroup.WithContext(ctx)
	// A target that may not run twice at once may not be started twice either.
	jobs.SetLimit(min(len(r.benches), runtime.GOMAXPROCS(0)))
	for i, id := range ids {
		jobs.Go(func() (err error) {
			lines[i], err = r.linesOf(ctx, program, reader, counts[id])
			if err != nil {
				return fmt.Errorf("for %s, %w", id, err)
			}
			return nil
		})
	}
	if err := jobs.Wait(); err != nil {
		return nil, err
	}
	var reach record.Reach
	for i, id := range ids {
		reach = joinReach(reach, record.Reach{id: lines[i]})
	}
	return reach, nil
}

// joinReach adds more to a reach, which may be nil, and keeps its lines sorted.
func joinReach(reach, more record.Reach) record.Reach {
	for id, files := range more {
		for path, lines := range files {
			if reach == nil {
				reach = record.Reach{}
			}
			if reach[id] == nil {
				reach[id] = map[string][]int{}
			}
			all := slices.Concat(reach[id][path], lines)
			slices.Sort(all)
			reach[id][path] = slices.Compact(all)
		}
	}
	return reach
}

// withdrawCredit takes back the coverage of cases whose passes have been withdrawn.
func withdrawCredit(run *record.Run) {
	if run.StimulusOnly {
		dropCoverage(run, "the target did not end well, and so no case earns credit")
	}
}

// dropCoverage leaves a run without structural coverage, and says why.
func dropCoverage(run *record.Run, why string) {
	if len(run.Coverage) > 0 {
		run.Coverage, run.Reach, run.Together, run.StimulusOnly = nil, nil, nil, false
		run.Notes = append(run.Notes, "structural coverage is left out, because "+why)
	}
}
