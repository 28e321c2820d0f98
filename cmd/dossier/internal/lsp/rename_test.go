package lsp_test

import (
	"bytes"
	"context"
	"maps"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"go.lsp.dev/protocol"

	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/pipeline"
)

func (s *session) rename(path, words, name string) error {
	s.t.Helper()
	var edit protocol.WorkspaceEdit
	params := &protocol.RenameParams{TextDocumentPositionParams: s.At(path, words), NewName: name}
	err := s.Call(protocol.MethodTextDocumentRename, params, &edit)
	if err == nil {
		s.must(s.Apply(&edit))
	}
	return err
}

// review puts a review on record, and returns its file.
func (s *session) review(id string, passed bool) (path, text string) {
	s.t.Helper()
	source, err := pipeline.Open(s.dir, "")
	s.must(err)
	stated := pipeline.Statement{Kind: project.Review, Subjects: []string{id}, Passed: passed, Comment: "Read."}
	draft, err := pipeline.DraftRecords(context.Background(), source, stated)
	s.must(err)
	s.save(draft.Files[0].Path, string(draft.Files[0].Data))
	return draft.Files[0].Path, string(draft.Files[0].Data)
}

func waiver(rule, subject, text string) string {
	return "version = 1\n[[waiver]]\nrule = '" + rule + "'\nsubject = '" + subject +
		"'\nreason = 'Agreed for it.'\ndigest = '" + project.Digest(text) + "'\n"
}

func TestRenameReachesEveryFile(t *testing.T) {
	files := tankWith(map[string]string{
		"system.md":    tank["system.md"] + "\n### SYS-10: Unlike SYS-1\n\nThe tank shall show FUEL_LEVEL.\n",
		"waivers.toml": waiver("childless", "SYS-10", "The tank shall show FUEL_LEVEL."),
	})
	s := start(t, files)
	want := maps.Clone(files)
	for _, c := range []struct{ path, old, name string }{
		{"src/tank.c", "HLR-3", "CTL-1"},
		{"system.md", "SYS-10", "GAUGE-1"},
		{"high/data.md", "SYS-1", "SYS-100"},
		{"high/tank.md", "AMOUNT", "LITRES"},
	} {
		s.must(s.rename(c.path, c.old, c.name))
		for path := range want {
			want[path] = strings.ReplaceAll(want[path], c.old, c.name)
			if s.Text(path) != want[path] {
				t.Fatalf("after %s, %s is\n%s", c.old, path, s.Text(path))
			}
		}
		s.expect()
	}

	s.must(s.rename("tests/fill.testlet", "FUEL_LEVEL", "DEPTH"))
	for path := range want {
		if s.Text(path) != strings.ReplaceAll(want[path], "FUEL_LEVEL", "DEPTH") {
			t.Errorf("%s is\n%s", path, s.Text(path))
		}
	}
	s.expect("system.md:7 childless «GAUGE-1»", "waivers.toml:2 lapsed-waiver «[[waiver]]»")
	if told := s.Messages(); len(told) != 1 || !strings.Contains(told[0], "1 will lapse") {
		t.Errorf("the author was told %q", told)
	}
}

func TestRenameLeavesWhatOnlyLooksAlike(t *testing.T) {
	const code = "/* @implements R1 */\nint R1(void) { return 0; }\n"
	const more = `### R1: The amount
- Parents: SYS-1

The amount parameter shall be of type LEVEL_TYPE. It denotes the amount left.

### HLR-30: A namesake
- Parents: SYS-1

The POUR service shall have the following parameters:
- in AMOUNT of type LEVEL_TYPE
`
	s := start(t, tankWith(map[string]string{"src/r.c": code, "high/more.md": more}))
	s.must(s.rename("high/more.md", "R1", "R2"))
	s.must(s.rename("high/more.md", "amount parameter", "rest"))
	s.must(s.rename("high/tank.md", "AMOUNT", "LITRES"))
	want := strings.NewReplacer("implements R1", "implements R2", "R1:", "R2:", "amount parameter", "rest parameter")
	if got := s.Text("src/r.c") + s.Text("high/more.md"); got != want.Replace(code+more) {
		t.Errorf("the files are\n%s", got)
	}
}

func workbook(t *testing.T, rows ...[]string) string {
	book := excelize.NewFile()
	for i, row := range rows {
		cell, _ := excelize.CoordinatesToCellName(1, i+1)
		if err := book.SetSheetRow("Sheet1", cell, &row); err != nil {
			t.Fatal(err)
		}
	}
	var data bytes.Buffer
	if err := book.Write(&data); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestRenameRefusesWhatWouldNotBeWhole(t *testing.T) {
	settings := strings.Replace(tank["dossier.toml"], "[code]\n",
		"[[documents]]\nlevel = \"low\"\npaths = [\"low.xlsx\"]\n\n[code]\ntests = [\"unit/*.c\"]\n", 1)
	s := start(t, tankWith(map[string]string{
		"dossier.toml": strings.Replace(settings, `["system.md"]`, `["system.md"]`+"\nids = 'SYS-.*'", 1),
		"low.xlsx": workbook(
			t,
			[]string{"ID", "Text", "Parents"},
			[]string{"LLR-1", "It shall read VALVE.", "HLR-1"},
		),
		"unit/a.c":        "void test_hlr_2_opens(void) {}\n",
		"waivers.toml":    waiver("untested", "HLR-77", ""),
		"tests/more.star": "def level(sut, of):\n    return sut.get(of + \"_LEVEL\")\n",
	}))
	s.review("HLR-4", false)
	for _, c := range []struct{ path, old, name, reason string }{
		{"high/tank.md", "HLR-3", "DAT-1", "DAT-1 is the ID of the requirement at high/data.md:3"},
		{"high/tank.md", "HLR-3", "HLR 3", "is no ID"},
		{"high/tank.md", "HLR-3", "HLR-77", "waivers.toml already has HLR-77"},
		{"high/tank.md", "SYS-1", "TOP-1", "as TOP-1 it would bring about"},
		{"high/tank.md", "HLR-1", "HLR-9", "low.xlsx:2"},
		{"high/tank.md", "HLR-2", "HLR-9", "only its name links the test unit/a.c:test_hlr_2_opens"},
		{"high/tank.md", "HLR-4", "HLR-9", "has rejected HLR-4, which would then no longer count"},
		{"high/tank.md", "VALVE to", "TAP", "low.xlsx:2"},
		{"high/tank.md", "FUEL_LEVEL", "DEPTH", `tests/more.star may put it together from "_LEVEL"`},
		{"high/tank.md", "AMOUNT", "ANSWER", "DAT-5 already has the parameter ANSWER"},
		{"high/tank.md", "AMOUNT", "OPEN", "DAT-2 already has the literal OPEN"},
		{"high/tank.md", "AMOUNT", "is", "as is it would bring about"},
		{"high/tank.md", "SHUT", "CLOSED", "and no literal"},
	} {
		err := s.rename(c.path, c.old, c.name)
		if err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Fatalf("renaming %s to %s gives %v, and not %q", c.old, c.name, err, c.reason)
		}
	}
}

func TestRenameRewritesNoRecord(t *testing.T) {
	s := start(t, tank)
	path, text := s.review("HLR-3", true)
	s.must(s.rename("high/tank.md", "HLR-3", "HLR-9"))
	shown, told := strings.Join(s.shown(), "\n"), strings.Join(s.Messages(), "\n")
	if s.Text(path) != text || !strings.Contains(shown, "unused-record") ||
		!strings.Contains(told, "1 of their entries") {
		t.Errorf("the record is\n%s\nThe editor shows\n%s\n%s", s.Text(path), shown, told)
	}
	// HLR-4 must not inherit the review.
	err := s.rename("high/tank.md", "HLR-4", "HLR-3")
	if err == nil || !strings.Contains(err.Error(), path+" already has HLR-3") {
		t.Errorf("taking the ID of the record gives %v", err)
	}
}

func TestRenameInACUnit(t *testing.T) {
	files := map[string]string{
		"dossier.toml": `[project]
name = "Tank"
software_level = "C"
[[documents]]
level = "high"
paths = ["*.md"]
templates = true
[c]
headers = ["tank.h"]
sources = ["tank.c"]
`,
		"tank.h": "int fill(int amount);\nint pour(int amount);\nint sense(int *amount);\n",
		"tank.c": "#include \"tank.h\"\n",
		"interface.md": `### IF-1: int
The int type shall be an integer within [0, 9] range.
### IF-2: fill
The fill service shall have the following parameters:
- in amount of type int
- out RETURN of type int
### IF-3: pour
The pour service shall have the following parameters:
- in amount of type int
- out RETURN of type int
### IF-4: sense
The sense stub shall have the following parameters:
- out amount of type int
`,
		"tank.md": `### R-1
When the fill service is called, the software shall set RETURN to min(amount, amount of sense).
### R-2
When the pour service is called, the software shall set RETURN to amount.
`,
	}
	s := start(t, files)
	s.must(s.rename("tank.md", "amount, ", "litres"))
	s.must(s.rename("tank.md", "amount of sense", "room"))
	want := strings.NewReplacer("min(amount, amount", "min(litres, room", "out amount", "out room").
		Replace(files["tank.md"] + strings.Replace(files["interface.md"], "in amount", "in litres", 1))
	if got := s.Text("tank.md") + s.Text("interface.md"); got != want {
		t.Errorf("the documents are\n%s", got)
	}
	told := strings.Join(s.Messages(), "\n")
	if s.Text("tank.h") != files["tank.h"] || !strings.Contains(told, `amount in tank.h, and then run "dossier interface"`) {
		t.Errorf("the author was told %q", told)
	}
	err := s.rename("tank.md", "RETURN", "answer")
	if err == nil || !strings.Contains(err.Error(), "fixed name") {
		t.Errorf("renaming RETURN gives %v", err)
	}
}
