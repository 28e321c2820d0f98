package modelfile

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/dossier/dossier/internal/covering"
)

// awkward holds names that one format or the other would take for syntax, or
// for each other.
var awkward = [][]string{
	{"a", "A", "a_2", "", " a", "x, y", "x|y", "~x", "f(2)", "<a>", "a;b", `"q"`, `b\`, "[1]", "a:b", "#c", "IF", "IFACE", "NOT",
		"$r", "{g}", "n @ 2", "größe", "two\nlines", "-- c", "true", "7", "IsNegative(a)", "a) b", "%s"},
	{"0", "-1", "1", "1.0", "01", "0.5", "2147483648", "9223372036854775807", "9223372036854775808"},
	{"true", "false", "TRUE"},
}

func awkwardModel(r *rand.Rand) *Model {
	m := &Model{Name: awkward[0][r.IntN(len(awkward[0]))]}
	for range 2 + r.IntN(3) {
		p, texts := Parameter{Name: awkward[0][r.IntN(len(awkward[0]))]}, awkward[r.IntN(len(awkward))]
		for i, text := range r.Perm(len(texts))[:1+r.IntN(3)] {
			p.Values = append(p.Values, Value{Text: texts[text], Invalid: i > 0 && r.IntN(4) == 0})
		}
		m.Parameters = append(m.Parameters, p)
	}
	var formula func(depth int) covering.Formula
	formula = func(depth int) covering.Formula {
		if p := r.IntN(len(m.Parameters)); depth == 0 {
			return covering.Is(p, r.IntN(len(m.Parameters[p].Values)))
		}
		a, b := formula(depth-1), formula(r.IntN(depth))
		return []covering.Formula{covering.And(a, b), covering.Or(a, b), covering.Not(a)}[r.IntN(3)]
	}
	for range r.IntN(3) {
		m.Constraints = append(m.Constraints, Constraint{If: formula(r.IntN(3)), Then: formula(r.IntN(4)), Comment: m.Name})
	}
	return m
}

func validity(m *Model) (all []bool) {
	eachRow(m, func(_ []int, valid bool) { all = append(all, valid) })
	return all
}

func TestWrittenModelsAllowTheSameRows(t *testing.T) {
	for seed := range uint64(1000) {
		m := awkwardModel(rand.New(rand.NewPCG(seed, 1)))
		m.Groups = []Group{{Group: covering.Group{Parameters: []int{1, 0}, Strength: 2}}}
		for _, text := range []string{m.PICT(), m.ACTS()} {
			read, err := Read("written", []byte(text))
			if err != nil {
				t.Fatalf("model %d: %v\n%s", seed, err, text)
			}
			if !slices.Equal(read.sizes(), m.sizes()) || !slices.Equal(validity(read), validity(m)) ||
				!slices.Equal(read.Groups[0].Parameters, []int{1, 0}) {
				t.Fatalf("model %d changed:\n%s", seed, text)
			}
		}
	}
}

// At full strength PICT prints all the rows that it takes to be valid.
func TestPICTReadsWhatIsWritten(t *testing.T) {
	pict, err := exec.LookPath("pict")
	if err != nil {
		t.Skip("pict is not installed")
	}
	path := filepath.Join(t.TempDir(), "model.pict")
	for seed := range uint64(300) {
		m := awkwardModel(rand.New(rand.NewPCG(seed, 2)))
		valid, clean := 0, false
		eachRow(m, func(row []int, ok bool) {
			if ok {
				valid++
				clean = clean || slices.Max(row) == 0
			}
		})
		if !clean {
			// PICT refuses a model that has no row of valid values.
			continue
		}
		if err := os.WriteFile(path, []byte(m.PICT()), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command(pict, path, "/o:"+strconv.Itoa(len(m.Parameters)))
		cmd.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
		suite, err := cmd.Output()
		if err != nil {
			t.Fatalf("model %d: %v\n%s", seed, err, m.PICT())
		}
		read, _ := Read(path, []byte(m.PICT()))
		if err := read.ReadSeeds("suite", suite); err != nil {
			t.Fatalf("model %d: %v\n%s\n%s", seed, err, m.PICT(), suite)
		}
		rows, err := read.Generate(t.Context(), len(m.Parameters), covering.Lowest, nil)
		if err != nil || len(rows) != len(read.Seeds) || len(rows) < valid {
			t.Errorf("model %d has %d valid rows (%v), but PICT gives\n%s\nfor\n%s", seed, valid, err, suite, m.PICT())
		}
	}
}
