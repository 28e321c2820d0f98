package pdf

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-fonts/dejavu/dejavumathtexgyre"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

func document(blocks ...report.Block) *report.Document {
	d := &report.Document{
		Cover: report.Cover{Title: "Report", Project: "Pump", Unsigned: true, Marking: "Restricted", Time: time.Unix(0, 0)},
		Sections: []*report.Section{
			{Anchor: "summary", Title: "Summary"},
			{Anchor: "body", Title: "Body", Blocks: blocks},
			{Anchor: "last", Title: "Last"},
		},
	}
	d.Number("")
	return d
}

func render(t *testing.T, d *report.Document, volumePages int) *Result {
	t.Helper()
	result, err := Render(t.Context(), d, volumePages)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// pages returns the text of each page as Poppler reads it, once qpdf has found
// the file sound. Poppler leaves out text that lies outside the page.
func pages(t *testing.T, file []byte) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.pdf")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	var out []byte
	for _, command := range [][]string{{"qpdf", "--check", path}, {"pdftotext", "-layout", path, "-"}} {
		if _, err := exec.LookPath(command[0]); err != nil {
			t.Skipf("%s is not installed", command[0])
		}
		var err error
		if out, err = exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command[0], err, out)
		}
	}
	return strings.Split(strings.TrimSuffix(string(out), "\f"), "\f")
}

func TestSummaryStaysOnItsPage(t *testing.T) {
	for rows, cut := range map[int]bool{3: false, 100: true} {
		d := document()
		d.Paper, d.Sections[0].Blocks = report.Letter, []report.Block{&report.Table{
			Columns: report.Columns("Problem"), Rest: "More follow.",
			Rows: slices.Values(slices.Repeat([]report.Row{report.Cells(report.Plain("one\ntwo"))}, rows)),
		}}
		text := pages(t, render(t, d, 100).Volumes[0])
		if strings.Contains(text[1], "More follow.") != cut || !strings.Contains(text[2], "Contents") {
			t.Errorf("%d rows:\n%s%s", rows, text[1], text[2])
		}
	}
}

func TestAHeadingStaysWithItsTable(t *testing.T) {
	table := func(note string, rows int, text string) *report.Table {
		row := report.Cells(report.Plain(text))
		return &report.Table{
			Note: note, Columns: report.Columns("Problem"), Rows: slices.Values(slices.Repeat([]report.Row{row}, rows)),
		}
	}
	for rows := 34; rows < 44; rows += 3 {
		tall := table("Remark", 1, strings.Repeat("tall\n", 10))
		d := document(table("", rows, "filler"), report.Heading{Text: "Findings"}, tall)
		for _, text := range pages(t, render(t, d, 100).Volumes[0]) {
			if strings.Contains(text, "Findings") != strings.Contains(text, "tall") {
				t.Errorf("after %d rows:\n%s", rows, text)
			}
		}
	}
}

func TestVolumesHoldEveryRowUnderAHeader(t *testing.T) {
	ids := make([]string, 500)
	for i := range ids {
		ids[i] = fmt.Sprintf("REQ-%03d", i)
	}
	result := render(t, document(&report.Table{
		Columns: report.Columns("Identifier", "Parent"),
		Rows: report.Each(ids, func(id string) report.Row {
			return report.Row{Anchor: report.Anchor(id), Cells: []report.Cell{report.Plain(id), report.Link("up", "REQ-000")}}
		}),
	}), 6)
	if len(result.Volumes) < 3 {
		t.Fatalf("%d volumes", len(result.Volumes))
	}
	var all, last string
	for v, volume := range result.Volumes {
		texts := pages(t, volume)
		if len(texts) > 6 {
			t.Errorf("volume %d has %d pages", v+1, len(texts))
		}
		for p, text := range texts {
			wanted := []string{fmt.Sprintf("Volume %d · Page %d of %d", v+1, p+1, len(texts)), "UNSIGNED", "Restricted"}
			if strings.Contains(text, "REQ-") {
				wanted = append(wanted, "Identifier")
			}
			for _, want := range wanted {
				if !strings.Contains(text, want) {
					t.Errorf("volume %d, page %d lacks %q", v+1, p+1, want)
				}
			}
			all, last = all+text, fmt.Sprintf("Last vol. %d, %d", v+1, p+1)
		}
	}
	for _, want := range append(ids, last) {
		if n := strings.Count(strings.Join(strings.Fields(all), " "), want); n != 1 {
			t.Errorf("%q stands %d times", want, n)
		}
	}
}

func TestTextStaysWhole(t *testing.T) {
	long := strings.Repeat("ж", 40_000)
	result := render(t, document(&report.Table{
		Columns: report.Columns("ID", "Text"),
		Rows: slices.Values([]report.Row{
			report.Cells(report.Plain("R-1"), report.Plain("{nb} (a\\b) \a \xff 😀 語 Ω≤")),
			report.Cells(report.Plain("R-2"), report.Plain(long)),
		}),
	}), VolumePages)
	text := strings.Join(pages(t, result.Volumes[0]), "")
	if want := "{nb} (a\\b) <U+0007> \uFFFD <U+1F600> <U+8A9E> Ω≤"; !strings.Contains(text, want) {
		t.Errorf("no %q in the text", want)
	}
	if n := strings.Count(text, "ж"); n != 40_000 {
		t.Errorf("%d of 40000 characters are on the pages", n)
	}
	if string(result.Missing) != "語😀" {
		t.Errorf("missing: %q", string(result.Missing))
	}
}

func TestFallbackTypefaceDrawsWhatOthersLack(t *testing.T) {
	extra, err := drawing.ParseTypeface(dejavumathtexgyre.TTF)
	if err != nil || !CanEmbed(extra) {
		t.Fatalf("cannot use the typeface: %v", err)
	}
	d := document(report.Paragraph{Text: report.Plain("a ⏜ b")})
	if result := render(t, d, VolumePages); string(result.Missing) != "⏜" {
		t.Fatalf("missing without the typeface: %q", string(result.Missing))
	}
	d.Fallback = extra
	result := render(t, d, VolumePages)
	if text := strings.Join(pages(t, result.Volumes[0]), ""); len(result.Missing) > 0 || !strings.Contains(text, "⏜") {
		t.Errorf("missing %q in\n%s", string(result.Missing), text)
	}
	if again := render(t, d, VolumePages); !bytes.Equal(again.Volumes[0], result.Volumes[0]) {
		t.Error("two renderings differ")
	}
}

func TestCancelStopsAnEndlessTable(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	endless := func(yield func(report.Row) bool) {
		for yield(report.Cells(report.Count(1))) {
		}
	}
	if _, err := Render(ctx, document(&report.Table{Columns: report.Columns("N"), Rows: endless}), VolumePages); err == nil {
		t.Error("no error")
	}
}
