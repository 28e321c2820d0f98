package lsp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/lspclient"
	"github.com/dossier/dossier/model/source"
)

const pumpData = `## P-007: Mode
The MODE_TYPE type shall be an enumeration of OFF and ON.

## P-008
The MODE parameter shall be of type MODE_TYPE.

## P-009
The SPEED_TYPE type shall be an integer within [0, 100] range.

## P-010
The SPEED parameter shall be of type SPEED_TYPE.
`

func TestCompletionKnowsWhereItIs(t *testing.T) {
	a := startPump(t, pumpData, map[string]string{
		"dossier.toml":   "[code]\nsources = ['a.c']\n[tests]\ntestlets = ['a.testlet']\n",
		"a.c":            "",
		"a.testlet":      "",
		"common.testlet": "input MODE\n",
	})
	for _, test := range []struct{ path, text, want string }{
		{"pump.md", "## P-1\n- Par‸", "Parents:"},
		{"pump.md", "## P-1\n- **Parents:** ‸", "SYS-1"},
		{"pump.md", "## P-1\n- Parents: SYS-1,\n  SYS-‸", "SYS-1"},
		{"pump.md", "## P-1\n- Verification: test, a‸", "analysis"},
		{"pump.md", "## P-1: 😀\n- Owner: é\n\nWhile the é is 😀 and\nMODE is O‸, the pump shall stop.",
			"OFF ON out of [ out of range"},
		{"pump.md", "P-1\n---\nWhile MODE is equal to O‸", "OFF ON"},
		{"pump.md", "## P-1\nThe big pump shall set MODE to ON.\n## P-2\nWhile MODE is ON, the b‸", "big pump shall"},
		{"pump.md", "## P-1\n- Template: none\n\nWhile MODE is O‸", ""},
		{"pump.md", "## Notes\nWhile MODE is O‸", ""},
		{"pump.md", "## Notes\n‸", "## P-011"},
		{"pump.md", "#### ‸", "#### P-011"},
		{"a.c", "/* @imp‸ */", "@implements"},
		{"a.c", "/* @implements P-007, P-01‸ */", "P-010"},
		{"a.c", "int a = ‸", ""},
		{"a.testlet", "testlet T\ninclude \"common.testlet\"\nstate A { MODE = O‸ }", "OFF ON"},
		{"a.testlet", "testlet T\n# inp‸", ""},
	} {
		text := strings.Replace(test.text, "‸", "", 1)
		if test.path == a.path {
			text = pumpData + "\n" + text
		}
		a.must(a.Change(test.path, text))
		words := test.text
		if strings.HasSuffix(words, "‸") {
			words = lspclient.End
		}
		isBlank := func(label string) bool { return strings.HasPrefix(label, "‹") }
		got := slices.DeleteFunc(lspclient.Labels(a.offered(test.path, words)), isBlank)
		if strings.Join(got, " ") != test.want {
			t.Errorf("%q is completed by %q, want %q", test.text, got, test.want)
		}
	}
}

func TestCompletionInTheMiddleRepeatsNothing(t *testing.T) {
	a := startPump(t, pumpData, nil)
	for _, test := range []struct{ text, label, want string }{
		{"While MODE is equal to O‸FF, the", "OFF", "While MODE is equal to OFF, the"},
		{"While MODE is eq‸ to ON", "equal to", "While MODE is equal to ON"},
		{"While MODE is eq‸ tomorrow", "equal to", "While MODE is equal to tomorrow"},
	} {
		const head = pumpData + "\n## P-1\n"
		a.must(a.Change(a.path, head+strings.Replace(test.text, "‸", "", 1)))
		a.must(a.Pick(a.path, test.text, test.label))
		if got := strings.TrimPrefix(a.Text(a.path), head); got != test.want {
			t.Errorf("%q becomes %q", test.text, got)
		}
	}
}

func TestFirstIDFollowsTheSettings(t *testing.T) {
	a := startPump(t, "", map[string]string{"dossier.toml": `ids = 'PUMP_(SW|HW)-\d{3}'`})
	if got := lspclient.Labels(a.offered(a.path, lspclient.End)); !slices.Equal(got, []string{"### PUMP_SW-001"}) {
		t.Errorf("got %q", got)
	}
}

func TestEachSnippetIsItsTemplate(t *testing.T) {
	const more = "[[documents]]\nlevel = 'low'\npaths = ['fret.md']\nnotation = 'fretish'\n[tests]\nstep = '10 ms'\n"
	a := startPump(t, "### P-0\n", map[string]string{"dossier.toml": more, "fret.md": "### F-0\n"})
	files := source.Memory{"dossier.toml": twoLevels + more, "system.md": a.Text("system.md")}
	for path, stem := range map[string]string{"pump.md": "P", "fret.md": "F"} {
		for i, item := range a.offered(path, lspclient.End) {
			detail, _ := item.Detail.Get()
			if detail == "a whole template" && (stem == "F") == strings.HasPrefix(item.Label, "FRETish") {
				text := lspclient.Inserted(item)
				files[path] += fmt.Sprintf("### %s-%d: %s\n%s\n\n", stem, i, item.Label, text)
			}
		}
	}
	p, err := ingest.Load(t.Context(), files, ingest.Options{})
	if err != nil || len(p.Notices) > 0 {
		t.Fatal(err, p)
	}
	seen := map[string]bool{}
	for _, r := range p.Requirements[1:] {
		name, _, _ := strings.Cut(r.Title, ":")
		seen[name] = true
		if name != string(r.Template) && (name != "FRETish" || r.Behaviour.Pattern == nil) {
			t.Errorf("the snippet %q is read as %q", r.Title, r.Template)
		}
	}
	if len(seen) != 9 {
		t.Errorf("there are snippets for %v", seen)
	}

	for path, text := range files {
		a.save(path, text)
	}
	a.save("a.testlet", "")
	a.save("dossier.toml", twoLevels+more+"testlets = ['a.testlet']\n")
	a.must(a.CloseFile(a.path))
	a.must(a.Open("a.testlet", ""))
	a.must(a.Pick("a.testlet", lspclient.End, "whole testlet"))
	if errors := a.raised("error"); len(errors) > 0 {
		t.Error(a.Settled())
	}
}
