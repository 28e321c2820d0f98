package coverage

// @relation(TOR-COV-5, scope=file)

import (
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/record"
)

// maxMissing is the most combinations that one region lists.
const maxMissing = 20

// A Region is the input coverage where one requirement applies: the valid
// combinations of Strength test values that were executed. Missing holds the
// first 20 of the others.
type Region struct {
	Requirement string `json:"requirement"`
	Model       string `json:"model"`
	Strength    int    `json:"strength"`
	Figure
}

func (r *Report) measureInputs(design *ism.Design, records map[string]*record.Record) {
	executed := func(c *ism.Case) bool {
		ran := records[c.ID]
		return ran != nil && ran.NoCredit == "" && (ran.Verdict == record.Passed || ran.Verdict == record.Failed)
	}
	all := newFigure()
	for _, region := range design.Regions {
		covered, total, missing := region.Combinations(executed, maxMissing)
		r.Inputs = append(r.Inputs, &Region{
			Requirement: region.Requirement,
			Model:       region.Cases[0].Model.Name,
			Strength:    region.Strength,
			Figure:      Figure{Covered: covered, Total: total, Missing: append([]string{}, missing...)},
		})
		all.Covered += covered
		all.Total += total
		if covered < total {
			all.Missing = append(all.Missing, region.Requirement)
		}
	}
	r.Summary.Inputs = all
}
