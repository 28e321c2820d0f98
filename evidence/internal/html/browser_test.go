package html

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

const (
	requirements = 10_000
	hostile      = `</script><img src=x onerror="document.title='broken'"> <!-- 語 😀` + "\ttab\nline"
)

// large returns a report in which every hundredth requirement has failed, and
// R-700 has a thread from a system requirement down to a plot.
func large() *report.Document {
	numbers := make([]int, requirements)
	for i := range numbers {
		numbers[i] = i + 1
	}
	id := func(n int) string { return fmt.Sprintf("R-%d", n) }
	status := func(n int) report.Status {
		if n%100 == 0 {
			return report.Status{Tone: report.Bad, Word: "failed"}
		}
		return report.Status{Tone: report.Good, Word: "verified"}
	}
	const plotted = "case/dusk & dawn #1"
	d := &report.Document{
		Cover: report.Cover{Title: "Report", Project: hostile},
		Sections: []*report.Section{{Anchor: "summary", Title: "Summary"}, {Anchor: "requirements", Title: "Requirements", Blocks: []report.Block{&report.Table{
			Columns: []report.Column{{Title: "ID"}, {Title: "Level", Filter: true}, {Title: "Unit", Filter: true}, {Title: "Status", Filter: true}},
			Rows: report.Each(numbers, func(n int) report.Row {
				return report.Cells(report.Link(id(n), report.Anchor("requirement/"+id(n))),
					report.Plain([]string{"high", "low"}[n/5001]), report.Plain([]string{"brakes", "lights", "wipers"}[n%3]), status(n))
			}),
		}}}},
		Entries: func(yield func(report.Entry) bool) {
			for _, n := range numbers {
				entry := report.Entry{Anchor: report.Anchor("requirement/" + id(n)), Kind: "Requirement", Name: id(n), Status: status(n)}
				if n == 700 {
					entry.Up, entry.Down = []report.Anchor{"requirement/SYS-1"}, []report.Anchor{plotted}
					entry.Blocks = []report.Block{report.Paragraph{Text: report.Plain(hostile)}}
				}
				yield(entry)
			}
			yield(report.Entry{Anchor: "requirement/SYS-1", Kind: "System requirement", Name: "SYS-1", Down: []report.Anchor{"requirement/R-700"}})
			yield(report.Entry{Anchor: plotted, Kind: "Test case", Name: "dusk & dawn #1", Up: []report.Anchor{"requirement/R-700"},
				Blocks: []report.Block{report.Picture{Caption: "HEADLIGHT", Drawing: drawing.New(100, 40, "a plot")}}})
		},
	}
	d.Number()
	return d
}

// browser starts Chromium with no network traffic of its own.
func browser(t *testing.T) context.Context {
	var program string
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil && program == "" {
			program = path
		}
	}
	if program == "" {
		t.Skip("chromium is not installed")
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program), chromedp.WindowSize(1400, 900), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	}
	for flag := range strings.FieldsSeq("headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync") {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	return ctx
}

func TestInABrowser(t *testing.T) {
	ctx, stop := chromedp.NewContext(browser(t))
	defer stop()
	var mu sync.Mutex
	var faults []string
	if err := chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			faults = append(faults, e.ExceptionDetails.Exception.Description)
		case *network.EventRequestWillBeSent:
			if !strings.HasSuffix(e.Request.URL, "/index.html") && !strings.HasPrefix(e.Request.URL, "data:") {
				faults = append(faults, "a request for "+e.Request.URL)
			}
		}
	}); err != nil {
		t.Fatal(err)
	}
	for name, plainSize := range map[string]int{"plain": PlainSize, "compressed": 0} {
		t.Run(name, func(t *testing.T) { browse(ctx, t, plainSize) })
	}
	mu.Lock()
	defer mu.Unlock()
	if len(faults) > 0 {
		t.Error(strings.Join(faults, "\n"))
	}
}

// browse reads the report from a file, by keyboard alone.
func browse(ctx context.Context, t *testing.T, plainSize int) {
	page, err := Render(ctx, large(), plainSize)
	path := filepath.Join(t.TempDir(), "index.html")
	if err != nil || os.WriteFile(path, page, 0o600) != nil {
		t.Fatal("cannot write the page: ", err)
	}
	if compressed := strings.Contains(string(page), "data-gzip>"); compressed != (plainSize == 0) {
		t.Fatalf("compressed: %v", compressed)
	}
	// step does something, and waits until a condition holds in the page.
	step := func(action chromedp.Action[chromedp.Void], condition string) {
		t.Helper()
		if err := chromedp.Do(ctx, action); err != nil {
			t.Fatal(err)
		}
		const names = `const shown = document.querySelector("main > section:not([hidden])"), text = shown.innerText, focus = document.activeElement;`
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
			holds, err := chromedp.Run(ctx, chromedp.Evaluate[bool](`(() => {`+names+` return Boolean(`+condition+`)})()`))
			if holds {
				return
			} else if err != nil || time.Now().After(deadline) {
				seen, _ := chromedp.Run(ctx, chromedp.Evaluate[string](`location.hash + "\n" + document.querySelector("main").innerText`))
				t.Fatalf("%s does not hold (%v) at %.400s", condition, err, seen)
			}
		}
	}
	press := chromedp.KeyEvent

	step(chromedp.Navigate((&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()), `document.title.startsWith("1 Summary · </script>")`)
	step(press(strings.Repeat(kb.Tab, 5)), `focus.hash === "#requirements"`)
	step(press(kb.Enter), `text.includes("Rows 1 to 100 of 10000") && document.querySelectorAll("*").length < 1500`)

	// The filters: text, then level, unit and status, each chosen by its second option.
	step(press(kb.Tab+kb.Tab+kb.ArrowDown), `focus.name === "Level" && text.includes("of 5000 (10000 in all)")`)
	step(press(kb.Tab+kb.ArrowDown), `focus.name === "Unit" && text.includes("of 1666 (")`)
	step(press(kb.Tab+kb.End), `focus.name === "Status" && text.includes("Rows 1 to 16 of 16 (") && shown.querySelector("td mark").innerText === "✗ failed"`)
	step(press(kb.Tab+kb.Enter), `focus.matches("h1") && focus.innerText.startsWith("R-300")`)

	// Search finds words in the text, and goes straight to an ID.
	// Escape empties the box, into which chromedp types even a key that the page took.
	step(press("/"), `focus.id === "search"`)
	step(press(kb.Escape+"onerror 語"), `text.includes("1 found") && shown.querySelector("td").innerText === "R-700"`)
	step(press(kb.Escape+"r-700"+kb.Enter), `location.hash === "#requirement/R-700" && shown.querySelector("article p")?.textContent === `+fmt.Sprintf("%q", hostile))

	// The thread leads up to the system requirement and down to the plot.
	step(press(""), `/SYS-1[^]*R-700[^]*dusk & dawn #1/.test(shown.querySelector(".thread").innerText) && shown.querySelector("article figure svg")`)
	step(press(kb.Tab+kb.Enter), `focus.innerText.startsWith("dusk & dawn #1") && text.includes("HEADLIGHT")`)
}
