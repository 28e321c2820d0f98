package qualify

import (
	"encoding/json"
	"strings"
	"testing"
)

const sample = `{"ok": true, "none": [], "blank": "", "about": {"n": 3}, "rows": [
	{"id": "A-1", "n": 1, "tags": ["x", "y"], "in": [{"v": "p"}]},
	{"id": "A-10", "n": 2.5, "tags": [], "note": "odd"}]}`

func sampleRoot(t testing.TB) (root node) {
	if err := json.Unmarshal([]byte(sample), &root); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestChecksOfJSON(t *testing.T) {
	root := sampleRoot(t)
	passes := func(check string) bool {
		words := strings.Fields(check)
		values, err := valuesFor(root, words[0], words[1])
		if err != nil {
			return false
		}
		passed, err := holds(values, words[1], words[2:])
		return passed && err == nil
	}
	for _, row := range []struct{ holds, fails string }{
		{"ok is true", "ok is false"},
		{"rows[].id is A-1 A-10", "rows[].id is A-10 A-1"},
		{"rows[id=A-1].n is 1", "rows[id=A].n is 1"},
		{"rows[1].n is 2.5", "rows[2].n is 2.5"},
		{"rows[id~^A-[0-9]0].note is odd", "rows[id~^B].note is odd"},
		{"rows[tags=y][in[].v=p].id is A-1", "rows[tags=y][n=2.5].id is A-1"},
		{"rows[].tags has y x", "rows[].tags has x z"},
		{"rows[].tags lacks z", "rows[].tags lacks z x"},
		{"none lacks z", "misspelt lacks z"},
		{"rows[].id lacks B", "rows[id=B].id lacks B"},
		{"rows[id=B] count 0", "rows[misspelt=B] count 0"},
		{"rows count 2", "rows count 1"},
		{"rows[].tags all x,y", "rows[].tags all x"},
		{"ok all true", "none all true"},
		{"rows[].note matches ^o", "rows[].note matches ^d"},
		{"rows[].n above 0.5", "rows[].n above 1"},
		{"rows[].n below 3", "rows[].n below 2.5"},
		{"about.n above 2", "none above 2"},
		{"rows[0].note absent", "rows[1].note absent"},
		{"about.other absent", "misspelt.other absent"},
		{"blank absent", "rows[id=B].note absent"},
		{"none absent", "none is"},
		{"ok has true", "ok misspelt true"},
		{"rows[0].id is A-1", "rows[0.id is A-1"},
	} {
		if !passes(row.holds) {
			t.Errorf("%s fails", row.holds)
		}
		if passes(row.fails) {
			t.Errorf("%s holds", row.fails)
		}
	}
}

// No path may panic or go on for ever.
func FuzzPath(f *testing.F) {
	root := sampleRoot(f)
	for _, seed := range []string{"rows[in[].v=p].id", "..", "rows[id~[]", "rows[0]]"} {
		f.Add(seed)
	}
	f.Fuzz(func(_ *testing.T, path string) { _, _ = valuesFor(root, path, "absent") })
}

func FuzzCase(f *testing.F) {
	f.Add([]byte(soundHeader + "env A=1\n! status A b\n-- a --\n"))
	f.Fuzz(func(t *testing.T, script []byte) {
		c, err := readCase("cases/area/name.txtar", script)
		if err == nil && len(c.Requirements) == 0 {
			t.Error("a case of no requirement was read")
		}
	})
}
