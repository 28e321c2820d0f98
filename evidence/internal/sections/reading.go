package sections

import (
	"slices"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence/internal/report"
)

var statusMeanings = map[coverage.Status]string{
	coverage.Verified: "All its cases passed, and each of its methods has passing evidence: a person's record in force or, " +
		"for test, cases that earn coverage and show each of its demands.",
	coverage.Refined:    "A system requirement with no case of its own, below which nothing falls short.",
	coverage.ByReview:   "It is to be verified by review. This package holds no evidence of that review.",
	coverage.ByAnalysis: "It is to be verified by analysis. This package holds no evidence of that analysis.",
	coverage.Open:       "A system requirement that nothing refines, or below which something falls short.",
	coverage.Untested:   "It is to be verified by test, and has no case that earns coverage.",
	coverage.NotRun:     "One of its cases was skipped or has no result.",
	coverage.Unknown: "In one of its cases something could not be set up or checked, " +
		"no case shows one of its demands, or its ID is not unique.",
	coverage.Blocked: "Its unit stands on one that has not passed.",
	coverage.Error:   "In one of its cases the target crashed, hung or broke the protocol, or a set-up failed.",
	coverage.Failed:  "In one of its cases an expected result did not hold, or a person has recorded a failure.",
}

func (x *index) reading() *report.Section {
	var statuses report.Facts
	for _, s := range slices.Backward(coverage.Statuses) {
		statuses = append(statuses, fact(requirementStatus(s).String(), plain(statusMeanings[s])))
	}
	if len(x.open) > 0 {
		statuses = slices.Insert(statuses, 1, fact(verifiedWithFinding.String(),
			plain("It is verified, and counts as such, but a finding is open on it or on one of its conditions.")))
	}
	if len(x.waived) > 0 {
		statuses = slices.Insert(statuses, 1, fact(verifiedWithWaiver.String(),
			plain("It is verified, and counts as such, but a waiver accepts a finding on it or on one of its conditions.")))
	}
	return part("reading", "How to read this report",
		report.Heading{Text: "The status of a requirement"}, statuses,
		report.Heading{Text: "What the figures do not say"},
		report.Facts{
			fact("Percentages", plain("They are rounded down, so only a complete figure reads 100%. With nothing to count, a figure reads n/a.")),
			fact("Requirements", plain("A passed case shows that the software did what the case expected. It does not show that the requirement is right, or that a hand-written case checks all of it.")),
			fact("Cases set aside", plain("They could not be carried out, as with a value that no caller can pass. "+
				"They count neither for nor against their requirements.")),
			fact("Conditions", plain("They are those of the requirements, not of the code. Their coverage is not MC/DC.")),
			fact("Inputs", plain("Combinations are those of the test values in the models. Other values were not tried.")),
			fact("Imported data", plain("Results and structural coverage from other tools are reported as those tools wrote them.")),
			fact("Signatures", plain("A signature shows who vouched for these bytes, and that they have not changed since. It does not show that they are true.")),
		})
}
