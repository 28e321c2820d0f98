package main

import (
	"fmt"
	"strings"

	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/pipeline"
	"github.com/dossier/dossier/trace"
)

const (
	// maxIndent is the depth past which branches are no longer indented.
	maxIndent = 30
	// shownCases is how many generated cases that did not pass a requirement lists.
	shownCases = 3
)

// A tree draws the trace. A requirement with several parents has its branches
// drawn the first time only, which also ends a loop.
type tree struct {
	*terminal
	*pipeline.Analysis
	drawn map[*trace.Node]bool
}

func newTree(t *terminal, a *pipeline.Analysis) *tree { return &tree{t, a, map[*trace.Node]bool{}} }

// A branch is a line, and what hangs from it.
type branch struct {
	text string
	more func() []branch
}

func (t *tree) draw(indent string, branches []branch) {
	for i, b := range branches {
		joint, onward := "├─ ", "│  "
		if i == len(branches)-1 {
			joint, onward = "└─ ", "   "
		}
		if len(indent) > maxIndent*len(onward) {
			onward = ""
		}
		if t.printf("%s%s%s", indent, joint, b.text); b.more != nil {
			t.draw(indent+onward, b.more())
		}
	}
}

func (t *tree) headline(n *trace.Node) string {
	title := n.Title
	if title == "" {
		title = project.Wording(n.Text)
	}
	if runes := []rune(title); len(runes) > 60 {
		title = string(runes[:59]) + "…"
	}
	status := statusWords(t.Analysis, n, t.Coverage.Requirement(n.ID).Status)
	return fmt.Sprintf("%s %s [%s, %s] %s", n.ID, title, n.Tier(), status, n.Position)
}

func (t *tree) follow(nodes []*trace.Node, more func(*trace.Node) []branch) (branches []branch) {
	for _, n := range nodes {
		branches = append(branches, branch{t.headline(n), func() []branch {
			if t.drawn[n] && len(more(n)) > 0 {
				return []branch{{text: "(as above)"}}
			}
			t.drawn[n] = true
			return more(n)
		}})
	}
	return branches
}

func (t *tree) up(n *trace.Node) []branch {
	branches := t.follow(n.Up, t.up)
	for _, id := range n.Parents {
		if t.Graph.Requirement(id) == nil {
			branches = append(branches, branch{text: id + " [does not exist]"})
		}
	}
	return branches
}

func (t *tree) down(n *trace.Node) []branch {
	branches := t.follow(n.Down, t.down)
	for _, f := range n.Functions {
		branches = append(branches, branch{text: functionLine(f)})
	}
	for _, d := range n.Demands() {
		branches = append(branches, branch{text: demandLine(d)})
	}
	for _, e := range n.Recorded {
		branches = append(branches, branch{text: recordLine(e)})
	}
	generated := map[record.Verdict]int{}
	var short []branch
	for _, test := range n.Tests {
		if test.Kind != record.Generated {
			branches = append(branches, branch{text: testLine(test)})
			continue
		}
		generated[test.Standing()]++
		if test.Record != nil && test.Verdict != record.Passed && !test.IsAside() && len(short) < shownCases {
			short = append(short, branch{text: testLine(test)})
		}
	}
	if len(generated) > 0 {
		counts := "generated cases: " + wordCounts(generated, trace.Standings)
		branches = append(branches, branch{counts, func() []branch { return short }})
	}
	for _, f := range n.Support {
		branches = append(branches, branch{text: supportLine(f)})
	}
	return branches
}

func functionLine(f *project.Function) string { return fmt.Sprintf("code %s %s", f.Name, f.Position) }

func supportLine(f *project.Function) string {
	return fmt.Sprintf("support %s [verifies nothing] %s", f.Name, f.Position)
}

func demandLine(d trace.Demand) string {
	switch d.Cases {
	case 0:
		return fmt.Sprintf("demand %s [not shown] %s", d.Name, d.Lack)
	case 1:
		return fmt.Sprintf("demand %s [shown] by %s", d.Name, d.ShownBy)
	}
	return fmt.Sprintf("demand %s [shown] by %s and %d more", d.Name, d.ShownBy, d.Cases-1)
}

func testLine(test *trace.Test) string {
	line := fmt.Sprintf("test %s [%s, %s]", test.ID, test.Kind.Word(), test.Standing())
	if test.IsAside() {
		return line + " " + test.Aside
	}
	if test.Verdict == record.Passed && test.NoCredit != "" {
		return line + " no credit: " + test.NoCredit
	}
	if test.Verdict == record.Passed || test.Verdict == trace.NotRun {
		return fmt.Sprintf("%s %s", line, test.Position)
	}
	reason, _, _ := strings.Cut(strings.TrimSpace(test.Reason), "\n")
	return line + " " + reason
}

// printAll starts from the requirements with no parent, and then from those that
// only a loop leads to.
func (t *tree) printAll() {
	for _, rootsOnly := range []bool{true, false} {
		for _, n := range t.Graph.Requirements {
			if !t.drawn[n] && (len(n.Up) == 0 || !rootsOnly) {
				t.drawn[n] = true
				t.printf("%s", t.headline(n))
				t.draw("", t.down(n))
			}
		}
	}
}

func (t *tree) printItem(i item) {
	up := t.follow(i.above, t.up)
	var down []branch
	if n := i.requirement; n != nil {
		t.drawn[n] = true
		t.printf("%s\n\n  %s", t.headline(n), strings.ReplaceAll(n.Text, "\n", "\n  "))
		if reason := t.Coverage.Requirement(n.ID).Reason; reason != "" {
			t.printf("\nNot verified: %s", reason)
		}
		up, down = t.up(n), t.down(n)
	}
	for _, f := range i.functions {
		t.printf("%s", functionLine(f))
	}
	for _, f := range i.support {
		t.printf("%s", supportLine(f))
	}
	for _, test := range i.tests {
		if t.printf("%s", testLine(test)); len(i.tests) == 1 {
			t.printCase(test)
		}
	}
	for way, branches := range [][]branch{up, down} {
		if len(branches) == 0 {
			branches = []branch{{text: "(nothing)"}}
		}
		if way == 0 || i.requirement != nil {
			t.printf("\n%s", []string{"Up", "Down"}[way])
			t.draw("", branches)
		}
	}
}

func (t *tree) printCase(test *trace.Test) {
	for _, in := range shownInputs(test.Inputs, func(value string) string { return shorten(value, 60) }) {
		t.printf("  input: %s = %s", in.Name, in.Shown())
	}
	if test.Record == nil {
		return
	}
	for _, c := range test.Record.Checks {
		t.printf("  %s: %s: expected %s, got %s", c.Verdict, c.Subject, c.Expected, c.Actual)
	}
	for _, line := range demandLines(test) {
		t.printf("  %s", line)
	}
}
