package workbook

import (
	"strings"
	"testing"

	"github.com/dossier/dossier/evidence/internal/report"
)

func TestABarRunsFromNothingToTheWholeCell(t *testing.T) {
	file := open(t, 100, report.Figures{{Label: "Verified", Share: report.Share{Part: 0, Whole: 10}}})
	part, _ := file.Pkg.Load("xl/worksheets/sheet2.xml")
	xml, _ := part.([]byte)
	if !strings.Contains(string(xml), `<dataBar minLength="0" maxLength="100" `) {
		t.Errorf("the sheet has no such bar: %s", xml)
	}
}
