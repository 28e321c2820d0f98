package testlet

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/execute/internal/notation"
	"github.com/dossier/dossier/internal/covering"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
)

// maxCases bounds the cases of one testlet, and maxID the length of an ID that
// spells out its variants.
const (
	maxCases = 10_000
	maxID    = 80
)

// A pick is a case before it is compiled.
type pick struct {
	choice
	id, name string
	at       diag.Position
	verifies []notation.Name
}

// pick lists the cases named by hand, and then those that complete the
// coverage that `cases` asks for.
func (r *reader) pick(t *testlet) []pick {
	var picks []pick
	var wanted *notation.Setting
	taken := map[string]diag.Position{}
	before := len(r.problems)
	for _, s := range t.body {
		switch s := s.(type) {
		case *notation.Case:
			p := pick{r.choose(t, s), slug(t.Name.Text) + "." + slug(s.Name.Text), s.Name.Text, s.At, s.Verifies}
			if at, ok := taken[p.id]; ok {
				r.problem(s.At, fmt.Sprintf("case %s is already declared on line %d", p.id, at.Line), "rename one")
			}
			taken[p.id], picks = s.At, append(picks, p)
		case *notation.Setting:
			if s.Key == "cases" && wanted != nil {
				r.problem(s.At, fmt.Sprintf("cases is already set on line %d", wanted.At.Line), "keep one")
			} else if s.Key == "cases" {
				wanted = s
			}
		}
	}
	if len(r.problems) > before {
		return nil
	}
	if wanted == nil && len(picks) > 0 {
		return picks
	}
	at := t.At
	if wanted != nil {
		at = wanted.At
	}
	for _, c := range r.generate(t, wanted, picks, at) {
		id := slug(t.Name.Text)
		for _, input := range t.inputs(c) {
			id += "." + slug(input.Value)
		}
		if _, clash := taken[id]; clash || len(id) > maxID {
			id = fmt.Sprintf("%s.%.4x", slug(t.Name.Text), sha256.Sum256(fmt.Append(nil, t.inputs(c))))
		}
		taken[id], picks = at, append(picks, pick{choice: c, id: id, at: at})
	}
	return picks
}

var unsafeInID = lazy.Regexp(`[^\pL\pN_.-]+`)

// slug makes a name fit for an ID, which also names a recording's file.
func slug(name string) string {
	return cmp.Or(strings.Trim(unsafeInID.ReplaceAllString(name, "-"), "-"), "_")
}

// choose reads the variants of a named case.
func (r *reader) choose(t *testlet, s *notation.Case) choice {
	c := choice(slices.Repeat([]int{covering.Any}, len(t.points)))
	for _, pick := range s.Picks {
		p, variant := r.resolve(t, pick)
		if p == nil {
			return nil
		}
		if c[p.index] != covering.Any {
			r.problem(pick.Variant.At, fmt.Sprintf("the case picks twice at %q", p.Text), "keep one variant")
		}
		c[p.index] = variant
	}
	for i, p := range t.points {
		switch {
		case c[i] != covering.Any:
		case p.parent != nil && c[p.parent.index] != p.parentVariant:
			c[i] = len(p.variants)
		case len(p.variants) == 1:
			c[i] = 0
		default:
			r.problem(s.At, fmt.Sprintf("the case picks no variant at %q", p.Text),
				"add one of "+quoted(p.variants, ", "))
			return nil
		}
	}
	for _, k := range t.constraints {
		if !k.Holds(c) {
			r.problem(s.At, "the case breaks the constraint: "+k.text, "pick other variants")
		}
	}
	return c
}

func (t *testlet) covering(strength int) covering.Model {
	m := covering.Model{Strength: strength}
	for _, p := range t.points {
		m.Sizes = append(m.Sizes, p.size())
	}
	for _, k := range t.constraints {
		m.Constraints = append(m.Constraints, k.Formula)
	}
	return m
}

// generate returns the choices that the named cases lack.
func (r *reader) generate(t *testlet, wanted *notation.Setting, named []pick, at diag.Position) []choice {
	strength := r.Project.Settings.Tests.Strength
	if wanted != nil {
		switch e := wanted.Value; {
		case notation.IsWord(e) && strings.EqualFold(e.Text, "all"):
			strength = maxPoints
		case notation.IsWord(e) && strings.EqualFold(e.Text, "pairwise"):
			strength = 2
		case notation.IsNumber(e) && e.Value.IsInteger() && 1 <= e.Value.Float64() && e.Value.Float64() <= 6:
			strength = int(e.Value.Float64())
		default:
			r.problem(e.At, "cases cannot be "+e.Source, "write cases all, cases pairwise, or a strength from 1 to 6")
			return nil
		}
	}
	m := t.covering(strength)
	have := map[string]bool{}
	for _, p := range named {
		m.Seeds, have[fmt.Sprint([]int(p.choice))] = append(m.Seeds, p.choice), true
	}
	var rows [][]int
	var err error
	if strength >= len(t.points) {
		rows, err = everyRow(m)
	} else {
		rows, err = covering.Generate(context.Background(), m, covering.Low)
	}
	if err == nil && len(rows) > maxCases {
		err = errTooMany
	}
	if errors.Is(err, covering.ErrUnsatisfiable) {
		r.problem(at, "every combination of variants is excluded", "loosen an exclude")
	} else if err != nil {
		r.problem(at, err.Error(), "ask for a lower strength, as in cases pairwise, or split the testlet")
	}
	var choices []choice
	for _, row := range rows {
		if err == nil && !have[fmt.Sprint(row)] {
			choices = append(choices, row)
		}
	}
	return choices
}

var errTooMany = fmt.Errorf("the testlet has more than %d cases", maxCases)

// everyRow lists all the rows that keep to the constraints.
func everyRow(m covering.Model) (rows [][]int, err error) {
	allowed, row := covering.And(m.Constraints...), make([]int, len(m.Sizes))
	for tried := 0; ; tried++ {
		if len(rows) > maxCases {
			return nil, errTooMany
		} else if tried > 100*maxCases {
			return nil, fmt.Errorf("the variants combine in more than %d ways", 100*maxCases)
		}
		if allowed.Holds(row) {
			rows = append(rows, slices.Clone(row))
		}
		i := len(row) - 1
		for ; i >= 0 && row[i] == m.Sizes[i]-1; i-- {
			row[i] = 0
		}
		if i < 0 && len(rows) == 0 {
			return nil, covering.ErrUnsatisfiable
		} else if i < 0 {
			return rows, nil
		}
		row[i]++
	}
}

// caseWith returns an allowed choice that holds a variant, or reports that there
// is none.
func (r *reader) caseWith(t *testlet, p *point, variant int) choice {
	m := t.covering(1)
	m.Constraints = append(m.Constraints, covering.Is(p.index, variant))
	rows, err := covering.Generate(context.Background(), m, covering.Lowest)
	if err != nil {
		r.problem(p.At, fmt.Sprintf("no case can take the variant %q: %v", p.variants[variant], err),
			"loosen an exclude, or remove the variant")
		return nil
	}
	return rows[0]
}
