package sections

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/trace"
)

// A grouped matrix of more rows or names than these is too long to print. It
// would say again, row for row, what the listings of cases say.
const (
	printedGroups = 2000
	printedNames  = 20000
)

// A caseGroup is the cases of one procedure that a matrix has the same to say of.
type caseGroup struct {
	procedure string
	// linked are their requirements or their procedure.
	linked []string
	// verdict is set in the matrices of results.
	verdict report.Status
	cases   []string
}

// caseGroups returns the groups of a matrix that starts from cases, procedures or
// results, those of a procedure together. It stops once they are too many to print.
func (x *index) caseGroups(m trace.Matrix) []*caseGroup {
	type key struct {
		procedure, linked string
		verdict           report.Status
	}
	known, of := map[key]*caseGroup{}, map[string][]*caseGroup{}
	add := func(id string, linked []string) {
		k := key{procedure: x.tests[id].Procedure, linked: strings.Join(linked, "\n")}
		if ofResults(m) {
			k.verdict = testStatus(x.tests[id])
		}
		if known[k] == nil {
			known[k] = &caseGroup{procedure: k.procedure, linked: linked, verdict: k.verdict}
			of[k.procedure] = append(of[k.procedure], known[k])
		}
		known[k].cases = append(known[k].cases, id)
	}
	for _, row := range m.Rows {
		if len(known) > printedGroups {
			break
		}
		if m.From != trace.TestProcedures {
			add(row.Item, row.Linked)
			continue
		}
		procedure := []string{row.Item}
		for _, id := range row.Linked {
			add(id, procedure)
		}
		if len(row.Linked) == 0 {
			of[row.Item] = []*caseGroup{{procedure: row.Item, linked: procedure}}
		}
	}
	var all []*caseGroup
	for _, p := range x.procedures {
		all = append(all, of[p.name]...)
	}
	return all
}

func ofResults(m trace.Matrix) bool { return m.From == trace.TestResults || m.To == trace.TestResults }

// stem returns the name of the model, with its hyphen, that opens the ID of a
// generated case.
func stem(id string) string { return id[:strings.LastIndex(id, "-")+1] }

// isWholeModel reports whether some cases are generated, and are all that have their stem.
func (x *index) isWholeModel(ids []string) bool {
	return len(ids) > 1 && len(ids) == x.stems[stem(ids[0])] &&
		!slices.ContainsFunc(ids, func(id string) bool { return x.tests[id].Kind != record.Generated || stem(id) != stem(ids[0]) })
}

// groupedMatrix is the PDF's form of a long matrix that starts from cases,
// procedures or results. It has every link, in a row for each group.
func (x *index) groupedMatrix(m trace.Matrix, note string) report.Block {
	groups, names := x.caseGroups(m), 0
	for _, g := range groups {
		if !x.isWholeModel(g.cases) {
			names += len(g.cases)
		}
	}
	if len(groups) > printedGroups || names > printedNames {
		return report.Paragraph{Text: report.Text{
			{Text: note + " They are too many to print again: each case stands with its procedure, requirements and result "},
			{Text: "in cases.pdf or, if it is imported, in report.pdf. "},
			{Text: "The workbook and the HTML also have this matrix by itself."},
		}}
	}
	other := x.procedure
	if m.To == trace.AllRequirements {
		other = x.requirement
	}
	return &report.Table{
		Note:    note + " Cases with the same links share a row. " + abridgedNote + " One that ends in … stands for all the cases of that model.",
		Empty:   nothingToTrace,
		Columns: []report.Column{column(capital(string(m.From))), unless(!ofResults(m), column("Verdict")), column(capital(string(m.To)))},
		Rows: report.Each(groups, func(g *caseGroup) report.Row {
			var cases report.List
			if x.isWholeModel(g.cases) {
				cases = report.List{{Text: fmt.Sprintf("%s… (all %d)", stem(g.cases[0]), len(g.cases)), Link: x.test(g.cases[0]).Link}}
			} else {
				cases = orNone(listOf(g.cases, x.test), "none")
				x.abridge(cases, g.cases)
			}
			linked := orNone(listOf(g.linked, other), "none")
			if m.From == trace.TestProcedures {
				return report.Cells(linked, g.verdict, cases)
			}
			return report.Cells(cases, g.verdict, linked)
		}),
	}
}
