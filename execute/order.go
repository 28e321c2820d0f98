package execute

// @relation(TOR-VERDICT-13, scope=file)

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/execute/internal/unit"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/record"
)

// maxShards is far above what a scheduler's arrays allow.
const maxShards = 100_000

// A Shard is the Index-th of Count equal parts of a campaign, counted from 1.
// The zero Shard is the whole. A *Shard is a flag's value.
type Shard struct{ Index, Count int }

// Set reads "2/4".
func (s *Shard) Set(text string) error {
	index, count, _ := strings.Cut(text, "/")
	i, _ := strconv.Atoi(index)
	n, _ := strconv.Atoi(count)
	if i < 1 || i > n || n > maxShards {
		return fmt.Errorf("write i/n, where i runs from 1 to n and n is at most %d", maxShards)
	}
	*s = Shard{i, n}
	return nil
}

func (s *Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Type names the value in a command's help.
func (s *Shard) Type() string { return "I/N" }

// A selection is the cases that one run is about, sorted by ID.
type selection struct {
	cases []*planned
	scope *unit.Unit
	// partial is set where units within the scope lack some of their cases.
	partial bool
}

// choose assigns the cases of a unit and those below it to shards in turn, so
// that each shard has its share of every procedure.
func (c *Campaign) choose(unitName string, only []string, shard Shard) (s selection, err error) {
	if s.scope = c.sources.Units.Top; unitName != "" {
		if s.scope, err = c.sources.Units.Named(unitName, diag.Position{}); err != nil {
			return s, err
		}
	}
	s.partial = len(only) > 0 || shard.Count > 1 || c.replays
	met, assigned := map[string]bool{}, 0
	for _, name := range only {
		met[name] = false
	}
	for _, p := range c.cases {
		if !s.scope.Reaches(p.unit) {
			continue
		}
		wanted := len(only) == 0
		for _, name := range append([]string{p.ID, p.Procedure}, p.Requirements...) {
			if _, named := met[name]; named {
				wanted, met[name] = true, true
			}
		}
		if !wanted {
			continue
		}
		assigned++
		if shard.Count == 0 || (assigned-1)%shard.Count == shard.Index-1 {
			s.cases = append(s.cases, p)
		}
	}
	var problems diag.List
	for _, name := range only {
		if !met[name] {
			problems.Add(diag.Position{}, name+" names no case, procedure or requirement with cases", `see them with "dossier cases"`)
		}
	}
	return s, problems.Err()
}

// ascend goes through the levels from the bottom, and fills in the run's records
// and units. It calls obtain with each level's cases that are to have results:
// those not blocked, or all for a diagnosis. obtain returns a record for each.
func (c *Campaign) ascend(run *record.Run, s selection, diagnose bool, obtain func([]*planned) ([]*record.Record, error)) error {
	byUnit := c.unitResults(s.partial)
	levels := make([][]*planned, c.sources.Units.Top.Level+1)
	for _, p := range s.cases {
		levels[p.unit.Level] = append(levels[p.unit.Level], p)
	}
	run.Inapplicable = nil
	run.Records, run.Partial = make([]*record.Record, 0, len(s.cases)), s.partial
	for _, level := range levels {
		obstacles := map[*unit.Unit]string{}
		var due []*planned
		for _, p := range level {
			obstacle, known := obstacles[p.unit]
			if !known {
				if verdict, reason := byUnit.Verdict(p.unit); verdict == record.Blocked {
					obstacle = reason
				}
				obstacles[p.unit] = obstacle
			}
			if obstacle == "" || diagnose {
				due = append(due, p)
			} else {
				run.Records = append(run.Records, &record.Record{Case: p.Case.Case, Verdict: record.Blocked, Reason: obstacle})
			}
		}
		records, err := obtain(due)
		if err != nil {
			return err
		}
		for i, r := range records {
			if r.Inapplicable {
				run.Inapplicable = append(run.Inapplicable, r.ID)
				continue
			}
			if obstacle := obstacles[due[i].unit]; obstacle != "" {
				r = diagnosed(*r, obstacle)
			}
			byUnit.Add(due[i].unit, r.ID, r.Verdict)
			run.Records = append(run.Records, r)
		}
	}
	slices.SortFunc(run.Records, func(a, b *record.Record) int { return cmp.Compare(a.ID, b.ID) })
	slices.Sort(run.Inapplicable)
	c.judgeUnits(run, byUnit, s.scope)
	return nil
}

// applyOrder gives a run its records and units from the records of cases that have run.
func (c *Campaign) applyOrder(run *record.Run, s selection, diagnose bool, ran map[string]*record.Record) error {
	run.Units = nil
	return c.ascend(run, s, diagnose, func(cases []*planned) ([]*record.Record, error) {
		found := make([]*record.Record, len(cases))
		for i, p := range cases {
			found[i] = ran[p.ID]
			if found[i] == nil {
				return nil, fmt.Errorf("%s was blocked when the records were made, but is not now; "+
					"run them with the same imported results, or with --keep-going", p.ID)
			}
		}
		return found, nil
	})
}

// diagnosed keeps what a blocked case did, and takes away all that earns credit.
func diagnosed(r record.Record, obstacle string) *record.Record {
	reason := obstacle + "; run for diagnosis: " + string(r.Verdict)
	if r.Reason != "" {
		reason += ", " + r.Reason
	}
	r.Diagnosis, r.Verdict, r.Reason, r.Observations = r.Verdict, record.Blocked, reason, nil
	return &r
}
