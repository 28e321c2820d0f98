package workspace

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/model/project"
)

var edits = flag.Int("edits", 100, "how many random edits to make")

// mixed has prose on three levels, templates, FRETish, code and a testlet.
func mixed() map[string]string {
	files := map[string]string{
		"dossier.toml": `[project]
name = "mixed"
software_level = "A"
[[documents]]
level = "system"
paths = ["system.md"]
[[documents]]
level = "high"
paths = ["high.md"]
[[documents]]
level = "low"
paths = ["low.md"]
[[documents]]
level = "low"
paths = ["templates.md"]
templates = true
[[documents]]
level = "low"
paths = ["fret.md"]
notation = "fretish"
[code]
sources = ["a.c"]
tests = ["a_test.c"]
[tests]
step = "10 ms"
testlets = ["a.testlet"]
`,
		"templates.md": `# Data
### DAT-1
- Parents: HLR-1

The COUNT type shall be an integer within [0, 9] range.
### DAT-2
- Parents: HLR-1

The DEPTH parameter shall be of type COUNT.
### DAT-3
- Parents: HLR-1

The ASK service shall have the following parameters:
- in SIZE of type COUNT
- out REPLY of type COUNT
# Behaviour
### ASK-1
- Parents: HLR-2

When the ASK service is called with the following parameter conditions:
- SIZE is greater than DEPTH

The OS shall perform the following actions:
1. Set REPLY to 1
### ASK-2
- Parents: HLR-2

When the ASK service is called, the OS shall perform the following actions:
1. Set REPLY to 1
`,
		"fret.md": "### FRT-1\n- Parents: HLR-3\n\nwhen DEPTH > 3 the pump shall immediately satisfy running\n" +
			"### FRT-2\n- Parents: HLR-3\n\nwhen DEPTH < 2 the pump shall immediately satisfy !running\n",
		"a.testlet": "testlet Deep\ninput DEPTH\nstate Full { DEPTH = 5 }\nFull -> end after 1 s\n",
	}
	for n := 1; n <= 8; n++ {
		if n%3 == 1 {
			files["high.md"] += fmt.Sprintf("# Part %d\n\n", n)
		}
		files["system.md"] += fmt.Sprintf("### SYS-%d: Aim\n\nThe système 😀 shall fly.\n\n", n)
		files["high.md"] += fmt.Sprintf("## HLR-%d: Duty\n- Parents: SYS-%[1]d\n\nIt shall steer.\n\n", n)
		files["low.md"] += fmt.Sprintf("### LLR-%d\n- Parents: HLR-%d\n\nIt shall turn.\n\n", n, 1+n/2)
		files["a.c"] += fmt.Sprintf("/* @implements LLR-%d */\nvoid f%[1]d(void) {}\n", n)
		files["a_test.c"] += fmt.Sprintf("/* @verifies LLR-%d */\nvoid test_f%d(void) {}\n", 1+n/2, n)
	}
	return files
}

func audited(t testing.TB, files map[string]string) *Snapshot {
	dir := t.TempDir()
	for path, text := range files {
		if err := os.WriteFile(filepath.Join(dir, path), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	s, err := inspect(context.Background(), dir, nil, func(*ingest.Draft) {})
	if err != nil || s.Graph == nil || len(s.inspection.Problems) > 0 {
		t.Fatal(err, s.Diagnostics)
	}
	return s
}

var typed = []string{
	"", "", "x", "1", " ", "\n", "\n\n", "#", "😀", "*", "```\n", "<!--", "-->", " shall ", " TBD ", " as needed ",
	"\n### LLR-3: Again\n", "\n### NEW-1\n\nIt shall.\n", "\n# Section\n", "\n- Parents: LLR-2\n", "\n- Derived: yes\n",
	", HLR-2", ", SYS-99", "\n---\n", "DEPTH", "@implements ", "{",
}

// ownDiagnostics words those of a stretch that a revision answers for.
func ownDiagnostics(t *Text, list []Diagnostic, within Span, kind project.InputKind) (lines []string) {
	later := []project.Rule{
		"not-run", "conflict", "unspecified-input", "uncovered-condition", "no-robustness-case", "unbound-phrase",
		"result-out-of-type", "unreachable-requirement", "undefined-function",
		"untraced-code", "untraced-test", "stray-tag", "code-level-skip",
	}
	if t.Path == "templates.md" || t.Path == "fret.md" {
		later = append(later, "untested", "unimplemented")
	}
	for _, d := range list {
		isOwn := !slices.Contains(later, d.Rule) && (kind != project.TestletInput || d.Rule == "")
		if isOwn && within.Start <= d.Start && d.Start < within.End {
			// Which ID is suggested depends on how many others dangle.
			message, _, _ := strings.Cut(d.Message, " (the nearest")
			lines = append(
				lines,
				fmt.Sprintf("%d %q %s %s: %s", t.LineOf(d.Start), t.Of(d.Span), d.Severity, d.Rule, message),
			)
		}
	}
	return lines
}

func TestARevisionSaysOfItsPassageWhatAnAuditDoes(t *testing.T) {
	ctx, files := context.Background(), mixed()
	first := audited(t, files)
	paths := []string{
		"system.md",
		"high.md",
		"high.md",
		"low.md",
		"low.md",
		"templates.md",
		"templates.md",
		"fret.md",
		"a.c",
		"a.testlet",
	}
	random := rand.New(rand.NewPCG(1, 2))
	base, revised, found := first, 0, 0
	for i := range *edits {
		if i%4 == 0 {
			base = first
		}
		old := base.Text(paths[random.IntN(len(paths))])
		from := random.IntN(len(old.Content))
		if random.IntN(2) == 0 {
			from = old.Line(old.LineOf(from)).End
		}
		to := from + []int{0, 0, 0, 1, 3, 40}[random.IntN(6)]
		now := old.Edited(
			protocol.Range{Start: old.Position(from), End: old.Position(to)},
			typed[random.IntN(len(typed))],
		)
		fresh, err := base.With(ctx, map[string]string{now.Path: now.Content})
		if err != nil {
			t.Fatal(err)
		}
		revision, ok := base.revise(ctx, now)
		if ok {
			list := revision.list
			within := Span{0, len(now.Content)}
			if now.IsMarkdown() {
				within = base.excerptAround(old, changeBetween(old.Content, now.Content).old).Span
				within.End += len(now.Content) - len(old.Content)
			}
			got := ownDiagnostics(now, list, within, base.Kind(now.Path))
			want := ownDiagnostics(now, fresh.Diagnostics[now.Path], within, base.Kind(now.Path))
			if !slices.Equal(got, want) {
				t.Errorf("edit %d of %s, in\n%s\nis revised as\n\t%s\nand audited as\n\t%s",
					i, now.Path, now.Of(within), strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
			}
			revised, found = revised+1, found+len(want)
		}
		base = fresh
	}
	if revised < *edits*3/4 || found < *edits/2 {
		t.Errorf("only %d of %d edits were revised, with %d diagnostics", revised, *edits, found)
	}
}

func TestARevisionMovesTheOtherDiagnostics(t *testing.T) {
	base := audited(t, mixed())
	old := base.Text("low.md")
	now := old.Edited(protocol.Range{Start: protocol.Position{Line: 3}, End: protocol.Position{Line: 3}}, "Then\n😀 ")
	revision, ok := base.revise(context.Background(), now)
	if !ok {
		t.Fatal("the edit was not revised")
	}
	list := revision.list
	fresh, err := base.With(context.Background(), map[string]string{now.Path: now.Content})
	if err != nil || len(list) < 8 || !slices.Equal(list, fresh.Diagnostics["low.md"]) {
		t.Errorf("the revision gives %v, and the audit %v, %v", list, fresh.Diagnostics["low.md"], err)
	}
}

func TestARevisionChecksTheEditedService(t *testing.T) {
	ctx, files := context.Background(), mixed()
	files["high.md"], files["low.md"], files["system.md"] = "", "", ""
	files["templates.md"] += "### PAD-1\nThe ONE type shall be a boolean.\n### PAD-2\nThe TWO type shall be a boolean.\n" +
		"### ASK-3\nWhen the ASK service is called with the following parameter conditions:\n- SIZE is equal to 4\n\n" +
		"The OS shall perform the following actions:\n1. Set REPLY to 1\n"
	base := audited(t, files)
	ofModels := func(list []Diagnostic) []Diagnostic {
		return slices.DeleteFunc(slices.Clone(list), func(d Diagnostic) bool {
			return !slices.Contains([]project.Rule{"conflict", "unspecified-input", "unreachable-requirement"}, d.Rule)
		})
	}
	for _, c := range []struct {
		old, with string
		want      project.Rule
	}{
		{"to 4\n\nThe OS shall perform the following actions:\n1. Set REPLY to 1", "to 4\n\nThe OS shall perform the following actions:\n1. Set REPLY to 2", "conflict"},
		{"SIZE is equal to 4", "SIZE is greater than 9", "unreachable-requirement"},
		{"called, the OS", "called with the following parameter conditions:\n- SIZE is equal to 1\n\nThe OS", "unspecified-input"},
	} {
		now := NewText("templates.md", strings.Replace(files["templates.md"], c.old, c.with, 1))
		fresh, err := base.With(ctx, map[string]string{now.Path: now.Content})
		revision, ok := base.revise(ctx, now)
		if err != nil || !ok {
			t.Fatal(err, ok)
		}
		list, _ := revision.withModels(ctx)
		got, want := ofModels(list), ofModels(fresh.Diagnostics[now.Path])
		if len(want) == 0 || want[0].Rule != c.want || !slices.Equal(got, want) {
			t.Errorf("for %s the revision gives\n%v\nand the audit\n%v", c.want, got, want)
		}
	}
}
