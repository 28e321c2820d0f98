package html

import (
	"context"
	"fmt"
	"math"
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
				entry.Aliases = []string{id(n) + ".C1", id(n) + ".C2"}
				if n == 700 {
					entry.Up, entry.Down = []report.Anchor{"requirement/SYS-1"}, []report.Anchor{plotted}
					entry.Blocks = []report.Block{report.Paragraph{Text: report.Plain(hostile)}}
					entry.Details = []report.Block{report.Excerpt{
						Of: report.Span{Text: "dim", Link: "function/dim"}, Open: true, By: "Its cases", Ran: []int{8}, Skipped: []int{7},
					}}
				}
				if !yield(entry) {
					return
				}
			}
			yield(report.Entry{Anchor: "requirement/SYS-1", Kind: "System requirement", Name: "SYS-1", Down: []report.Anchor{"requirement/R-700"}})
			yield(report.Entry{Anchor: plotted, Kind: "Test case", Name: "dusk & dawn #1", Up: []report.Anchor{"requirement/R-700"},
				Blocks: []report.Block{report.Picture{Caption: "HEADLIGHT", Drawing: drawing.New(490, 100, "a plot"), Plot: plot}}})
			yield(report.Entry{Anchor: "function/dim", Kind: "Function", Name: "dim", Details: []report.Block{&report.Table{
				Listing: true, Columns: report.Columns("Line", "Source"),
				Rows: report.Each([]int{7, 8}, func(n int) report.Row { return report.Cells(report.Count(n), report.Plain("step();")) }),
			}}})
		},
	}
	d.Number("")
	return d
}

func plot() report.Plot {
	return report.Plot{
		Narrow: drawing.New(230, 100, "a plot"), Axes: [2]report.Axis{{Left: 80, Right: 480}, {Left: 56, Right: 220}},
		Step: 0.1, Samples: 10,
		Curves: []report.Curve{
			{Name: "LAMP", Samples: []int{0, 3, 7}, Values: []string{"off", "on", "dim"}},
			{Name: "LUX", Samples: []int{0, 2}, Values: []string{"5", "9"}, Thinned: true},
		},
	}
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
	for name, plainSize := range map[string]int{"plain": math.MaxInt, "compressed": 0} {
		t.Run(name, func(t *testing.T) { browse(ctx, t, plainSize) })
	}
	t.Run("narrow", func(t *testing.T) { fitsANarrowWindow(ctx, t) })
	t.Run("thread", func(t *testing.T) { drawsOnlyTheTrace(ctx, t) })
	mu.Lock()
	defer mu.Unlock()
	if len(faults) > 0 {
		t.Error(strings.Join(faults, "\n"))
	}
}

// open writes the page of a document, and returns the action that goes to it.
func open(t *testing.T, document *report.Document, plainSize int) chromedp.Action[chromedp.Void] {
	t.Helper()
	page, err := Render(t.Context(), document, plainSize)
	path := filepath.Join(t.TempDir(), "index.html")
	if err != nil || os.WriteFile(path, page, 0o600) != nil {
		t.Fatal("cannot write the page: ", err)
	}
	if compressed := strings.Contains(string(page), "data-gzip>"); compressed != (plainSize == 0) {
		t.Fatalf("compressed: %v", compressed)
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return chromedp.Navigate(address.String())
}

// stepper returns a function that does something, and waits until a condition holds in the page.
func stepper(ctx context.Context, t *testing.T) func(action chromedp.Action[chromedp.Void], condition string) {
	return func(action chromedp.Action[chromedp.Void], condition string) {
		t.Helper()
		if err := chromedp.Do(ctx, action); err != nil {
			t.Fatal(err)
		}
		const names = `const shown = document.querySelector("main > section:not([hidden])"), text = shown.innerText, focus = document.activeElement;`
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
			holds, err := chromedp.Run(ctx, chromedp.Evaluate[bool](`(() => {`+names+` return shownHash === location.hash && Boolean(`+condition+`)})()`))
			if holds {
				return
			} else if err != nil || time.Now().After(deadline) {
				seen, _ := chromedp.Run(ctx, chromedp.Evaluate[string](`location.hash + "\n" + document.querySelector("main").innerText`))
				t.Fatalf("%s does not hold (%v) at %.400s", condition, err, seen)
			}
		}
	}
}

// run is an action that runs a statement in the page.
func run(statement string) chromedp.Action[chromedp.Void] {
	return chromedp.Evaluate[chromedp.Void](statement)
}

// browse reads the report from a file, by keyboard alone.
func browse(ctx context.Context, t *testing.T, plainSize int) {
	step := stepper(ctx, t)
	press := chromedp.KeyEvent

	step(open(t, large(), plainSize), `document.title.startsWith("1 Summary · </script>")`)
	step(press(strings.Repeat(kb.Tab, 5)), `focus.hash === "#requirements"`)
	step(press(kb.Enter), `text.includes("Rows 1 to 100 of 10000") && document.querySelectorAll("*").length < 1500`)

	// The filters: text, then level, unit and status, each chosen by its second option.
	step(press(kb.Tab+kb.Tab+kb.ArrowDown), `focus.name === "Level" && text.includes("of 5000 (10000 in all)")`)
	step(press(kb.Tab+kb.ArrowDown), `focus.name === "Unit" && text.includes("of 1666 (")`)
	step(press(kb.Tab+kb.End), `focus.name === "Status" && text.includes("Rows 1 to 16 of 16 (") && shown.querySelector("td mark").innerText === "✗ failed"`)
	step(press(kb.Tab+kb.Enter), `focus.matches("h1") && focus.innerText.startsWith("R-300")`)

	// Back finds the filters, which are in the address, and the link that was followed.
	const filtered = `text.includes("Rows 1 to 16 of 16 (") && location.hash === "#requirements?1.Level=high&1.Unit=brakes&1.Status=failed"`
	step(run("history.back()"), filtered+` && focus.innerText === "R-300"`)
	step(run(`location.hash = "requirements?1.Status=verified&1.page=3"`), `text.includes("Rows 201 to 300 of 9900 (")`)
	step(run(`scrollTo(0, 1500); shownLinks()[50].click()`), `focus.matches("h1") && scrollY === 0 && !location.hash.includes("?")`)
	step(run("history.back()"), `text.includes("Rows 201 to 300 of 9900 (") && scrollY === 1500`)
	step(run("history.back()"), filtered)

	// Search finds statuses, chapters and conditions.
	step(run(`location.hash = "search?q=failed"`), `text.includes("101 found") && shown.querySelector("td").innerText === "R-100"`)
	step(run(`location.hash = "search?q=summ"`), `text.includes("1 found") && shown.querySelector("td a").hash === "#summary"`)
	step(press("/"), `focus.id === "search"`)
	step(press(kb.Escape+"R-9.c2"+kb.Enter), `location.hash === "#requirement/R-9"`)

	// Search finds words in the text, and goes straight to an ID.
	// Escape empties the box, into which chromedp types even a key that the page took.
	step(press("/"), `focus.id === "search"`)
	step(press(kb.Escape+"onerror 語"), `text.includes("1 found") && shown.querySelector("td").innerText === "R-700"`)
	step(press(kb.Escape+"r-700"+kb.Enter), `location.hash === "#requirement/R-700" && shown.querySelector("article p")?.textContent === `+fmt.Sprintf("%q", hostile))

	// The thread leads up to the system requirement and down to the plot.
	step(press(""), `/SYS-1[^]*R-700[^]*dusk & dawn #1/.test(shown.querySelector(".thread").innerText) && shown.querySelector("figure svg")`)
	step(press(""), `/not run.*ran/.test(shown.querySelector("details tbody").textContent)`)
	step(press(kb.Tab+kb.Tab+kb.Enter), `focus.innerText.startsWith("dusk & dawn #1") && text.includes("HEADLIGHT")`)

	// The plot gives its values by keyboard and on pointing.
	const values = `shown.querySelector("output").textContent === `
	step(press(kb.Tab+kb.ArrowRight+kb.ArrowRight), values+`"0.2 sLAMP = offLUX = 9"`)
	step(press(kb.ArrowRight), values+`"0.3 sLAMP = onLUX = 9 (at 0.2 s)"`)
	step(run(`{
		const box = document.activeElement.getBoundingClientRect();
		document.activeElement.dispatchEvent(new PointerEvent("pointermove", {clientX: box.left + box.width * 380 / 490}));
	}`), values+`"0.7 sLAMP = dimLUX = 9 (at 0.2 s)"`)
}
