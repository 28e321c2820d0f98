package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/go-fonts/dejavu/dejavumathtexgyre"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/model/project"
)

func init() {
	programs["report-pump"] = pumpTarget
	scriptCommands["same-figures"] = sameFigures
	scriptCommands["links-lead-somewhere"] = linksLeadSomewhere
	scriptCommands["logo-and-font"] = logoAndFont
}

// pumpTarget speaks the protocol for the scripts of the report. Its SET_RATE has
// a defect: it refuses the highest rate allowed.
func pumpTarget() {
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		var request struct {
			Op, Service string
			In          struct{ RATE, ANGLE int }
		}
		if err := json.Unmarshal(in.Bytes(), &request); err != nil {
			panic(err)
		}
		switch accepted := request.In.RATE < 80 && request.In.ANGLE <= 90; {
		case request.Op == "hello":
			fmt.Println(`{"protocol":1,"name":"pump","version":"0.3"}`)
		case request.Op != "call":
			fmt.Println("{}")
		case accepted:
			fmt.Println(`{"out":{"RESULT":"DONE"}}`)
		default:
			fmt.Println("pump: refused\n" + `{"out":{"RESULT":"REFUSED"}}`)
		}
	}
}

// sameFigures reads every figure of a package's JSON back from its PDF, workbook
// and HTML, wherever they print it: "same-figures DIR".
func sameFigures(ts *testscript.TestScript, _ bool, args []string) {
	var stored coverage.Report
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0]+"/data/coverage.json")), &stored))
	s := stored.Summary
	figures := map[string]coverage.Figure{
		"Requirements modelled (RC)": s.Modelled, "Conditions modelled (CC)": s.ConditionsModelled,
		"Conditions seen true and false": s.ConditionsSeen, "Conditions with their effect shown": s.ConditionsShown,
		"Input combinations executed": s.Inputs,
	}
	steps := map[string]coverage.Steps{"Requirements": s.Requirements}
	for _, level := range s.Levels {
		steps[map[string]string{"high": "High-level", "low": "Low-level"}[level.Name]+" requirements"] = level.Steps
	}
	for subject, each := range steps {
		figures[subject+" with cases"], figures[subject+" executed"], figures[subject+" verified"] = each.HasCases, each.Executed, each.Verified
	}
	for class, each := range map[string]coverage.Steps{"normal-range": s.Normal, "robustness": s.Robustness} {
		figures["Requirements with "+class+" cases"] = each.HasCases
		figures["Of those, executed in a "+class+" case"] = each.Executed
		figures["Of those, all "+class+" cases passed"] = each.Verified
	}
	for _, tool := range stored.Code {
		name := tool.Tool
		if tool.Imported {
			name += ", imported"
		}
		for m, word := range map[project.Measure]string{project.StatementCoverage: "Statement", project.DecisionCoverage: "Decision", project.MCDCCoverage: "MC/DC"} {
			if total := tool.Total.Of(m); tool.Criteria[m] != "" {
				figures[word+" coverage of the code ("+name+")"] = coverage.Figure{Covered: total.Covered, Total: total.Total}
			}
		}
	}

	printed, err := exec.Command("pdftotext", "-layout", ts.MkAbs(args[0]+"/report.pdf"), "-").Output()
	ts.Check(err)
	page := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(ts.ReadFile(args[0]+"/index.html"), " ")
	for medium, text := range map[string]string{"PDF": string(printed), "HTML": page, "workbook": sheetText(ts, args[0]+"/trace.xlsx", "Summary", "Coverage")} {
		for label, want := range figures {
			found := regexp.MustCompile(regexp.QuoteMeta(label)+`[ |]+(\d+) (?:of|\|) (\d+)[ |▲]+([\d.]+%|n/a)`).FindAllStringSubmatch(text, -1)
			if len(found) == 0 {
				ts.Fatalf("the %s lacks the figure %q", medium, label)
			}
			for _, m := range found {
				if got := fmt.Sprintf("%s of %s (%s)", m[1], m[2], strings.Replace(m[3], ".0%", "%", 1)); got != want.String() {
					ts.Fatalf("%s: the %s has %s, and the JSON %s", label, medium, got, want)
				}
			}
		}
	}
}

// linksLeadSomewhere checks that each link of a page has its section or its
// entry: "links-lead-somewhere FILE".
func linksLeadSomewhere(ts *testscript.TestScript, _ bool, args []string) {
	page, _, _ := strings.Cut(ts.ReadFile(args[0]), "<script>")
	targets := map[string]bool{}
	for _, m := range regexp.MustCompile(` id="([^"]+)"|(?:\n|"text/plain">)([^\t\n<]+)\t`).FindAllStringSubmatch(page, -1) {
		targets[m[1]+m[2]] = true
	}
	links := regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(page, -1)
	if len(links) == 0 {
		ts.Fatalf("the page has no links")
	}
	for _, m := range links {
		if !targets[m[1]] {
			ts.Fatalf("nothing has the address #%s", m[1])
		}
	}
}

// logoAndFont writes an image with 16 bits a colour and transparency, which
// gofpdf cannot take as it is, and a font: "logo-and-font PNG TTF".
func logoAndFont(ts *testscript.TestScript, _ bool, args []string) {
	logo := image.NewNRGBA64(image.Rect(0, 0, 120, 40))
	for i := range logo.Pix {
		logo.Pix[i] = byte(i)
	}
	file, err := os.Create(ts.MkAbs(args[0]))
	ts.Check(err)
	defer file.Close()
	ts.Check(png.Encode(file, logo))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), dejavumathtexgyre.TTF, 0o666))
}
