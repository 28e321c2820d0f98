package rules

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// The rules that other code names.
const (
	// SuspectLink is the rule whose findings Confirm answers.
	SuspectLink      project.Rule = "suspect-link"
	uncoveredCode    project.Rule = "uncovered-code"
	unmeasuredCode   project.Rule = "unmeasured-code"
	staleResult      project.Rule = "stale-result"
	failedTest       project.Rule = "failed-test"
	unmappedCoverage project.Rule = "unmapped-coverage"
	unboundPhrase    project.Rule = "unbound-phrase"
	lapsedWaiver     project.Rule = "lapsed-waiver"
	unusedWaiver     project.Rule = "unused-waiver"

	unusedConfirmation project.Rule = "unused-confirmation"
	unexplainedFailure project.Rule = "unexplained-failure"
	openProblem        project.Rule = "open-problem"
	unmatchedProblem   project.Rule = "unmatched-problem"
)

type rule struct {
	name     project.Rule
	severity project.Severity
	// byLevel makes a finding a warning where the software level does not demand its objective.
	byLevel bool
	cause   string
	// remedy and check are empty for a rule whose findings another stage brings.
	remedy string
	check  func(*auditor)
}

// catalogue lists the rules in the order in which findings are reported.
var catalogue = []rule{
	{
		name: failedTest, severity: project.Error,
		cause:  "a case failed",
		remedy: "correct the software, or the requirement or test that is wrong",
		check:  (*auditor).failedTests,
	},
	{
		name: "duplicate-id", severity: project.Error,
		cause:  "two requirements share an ID",
		remedy: "give one of them a new ID",
		check:  (*auditor).duplicateIDs,
	},
	{
		name: "dangling-link", severity: project.Error,
		cause:  "a link names an ID that does not exist",
		remedy: "correct the ID, or add the requirement",
		check:  (*auditor).danglingLinks,
	},
	{
		name: "outdated-link", severity: project.Error,
		cause:  "a link names another revision than the requirement has",
		remedy: "check it against the present wording, then write the present revision",
		check:  (*auditor).outdatedLinks,
	},
	{
		name: "unwanted-link", severity: project.Error,
		cause:  "a link is of a type that the requirement does not need",
		remedy: "add the type to Needs, or remove the link",
		check:  (*auditor).unwantedLinks,
	},
	{
		name: "cycle", severity: project.Error,
		cause:  "parents form a loop",
		remedy: "remove one of the links",
		check:  (*auditor).cycles,
	},
	{
		name: "level-skip", severity: project.Error, byLevel: true,
		cause:  "a parent is not on the level just above",
		remedy: "name a parent on the level just above, or on the same",
		check:  (*auditor).levelSkips,
	},
	{
		name: "orphan", severity: project.Error, byLevel: true,
		cause:  "a requirement has no parent and is not derived",
		remedy: `add "Parents: ID", or "Derived: yes" with a Rationale`,
		check:  (*auditor).orphans,
	},
	{
		name: "derived-without-rationale", severity: project.Error, byLevel: true,
		cause:  "a derived requirement gives no reason",
		remedy: `add "Rationale: …" for the system safety assessment`,
		check:  (*auditor).derivedWithoutRationale,
	},
	{
		name: "childless", severity: project.Error, byLevel: true,
		cause:  "nothing on the next level refines a requirement",
		remedy: "name it in the Parents of the requirements that refine it",
		check:  (*auditor).childless,
	},
	{
		name: "unimplemented", severity: project.Error, byLevel: true,
		cause:  "no function implements a requirement",
		remedy: `put "@implements ID" in the comment of each function that does`,
		check:  (*auditor).unimplemented,
	},
	{
		name: "untraced-code", severity: project.Error, byLevel: true,
		cause:  "a function implements nothing",
		remedy: `put "@implements ID" in its comment, list it in a mapping file, or remove it`,
		check:  (*auditor).untracedCode,
	},
	{
		name: "code-level-skip", severity: project.Warning, byLevel: true,
		cause:  "code is traced past the lowest level",
		remedy: "name a requirement of the lowest level",
		check:  (*auditor).codeLevelSkips,
	},
	{
		name: "untested", severity: project.Error, byLevel: true,
		cause:  "a requirement has no case",
		remedy: `add a test with "@verifies ID", or state another Verification`,
		check:  (*auditor).untested,
	},
	{
		name: "undemanded-test", severity: project.Warning,
		cause:  "the Needs of some requirements ask for no test",
		remedy: "add a type of test to their Needs, or waive this with the reason",
		check:  (*auditor).undemandedTests,
	},
	{
		name: "untraced-test", severity: project.Error, byLevel: true,
		cause:  "a test verifies nothing",
		remedy: `put "@verifies ID" in its comment, or an ID in its name`,
		check:  (*auditor).untracedTests,
	},
	{
		name: "not-run", severity: project.Error, byLevel: true,
		cause:  "a case has no result that counts",
		remedy: `run it: "dossier build" for dossier's cases, --junit for your runner's`,
		check:  (*auditor).notRun,
	},
	{name: "conflict", severity: project.Error, cause: "two requirements demand different results"},
	{name: "unreachable-requirement", severity: project.Error, cause: "a requirement can never apply"},
	{name: "unspecified-input", severity: project.Warning, cause: "no requirement applies to some input"},
	{
		name: "result-out-of-type", severity: project.Warning,
		cause: "an action's result can leave its type, or has no value",
	},
	{
		name: "null-dereference", severity: project.Warning,
		cause: "a requirement can apply to NULL, and uses what the pointer points to",
	},
	{name: "undecided", severity: project.Warning, cause: "a check of the requirements could not be decided"},
	{
		name: "no-robustness-case", severity: project.Warning, byLevel: true,
		cause:  "a service is never given an abnormal input",
		remedy: `add a requirement on an input that "is out of range", or mark one "Robustness: yes"`,
		check:  (*auditor).noRobustnessCase,
	},
	{
		name: "uncovered-condition", severity: project.Error, byLevel: true,
		cause:  "the effect of a condition is not shown",
		remedy: "add a requirement for the other side of the condition, or get its pair to pass",
		check:  (*auditor).uncoveredConditions,
	},
	{
		name: uncoveredCode, severity: project.Error, byLevel: true,
		cause:  "code is not covered",
		remedy: "add a test or a requirement, remove the code, justify its lines, or waive it with its resolution",
		check:  (*auditor).uncoveredCode,
	},
	{
		name: unmeasuredCode, severity: project.Warning, byLevel: true,
		cause: "code was left out of coverage, or ran only in part",
		check: (*auditor).unmeasuredCode,
	},
	{
		name: staleResult, severity: project.Warning,
		cause:  "a report is older than the code or the tests",
		remedy: "run the tests again and take their new report; if that comes out the same, waive this",
		check:  (*auditor).staleResults,
	},
	{
		name: SuspectLink, severity: project.Warning, byLevel: true,
		cause:  "a requirement was reworded after what depends on it",
		remedy: `review the link, then change the child or run "dossier confirm ID"`,
		check:  (*auditor).suspectLinks,
	},
	{
		name: unrecorded, severity: project.Warning,
		cause: "a behaviour is to be verified by review or analysis, and no record counts",
	},
	{
		name: unreviewed, severity: project.Error,
		cause:  "a review is missing, or has rejected its subject",
		remedy: `review it, then commit what "dossier review" writes`,
	},
	{
		name: lapsedReview, severity: project.Error,
		cause:  "what a record covers has changed",
		remedy: `review it again, then commit what "dossier review" writes`,
	},
	{
		name: notIndependent, severity: project.Error,
		cause:  "an author made a record that the software level wants from somebody else",
		remedy: "have somebody who did not write it make and commit a record",
	},
	{
		name: unusedRecord, severity: project.Warning,
		cause:  "a record names something that does not exist",
		remedy: "remove that line of the record, or its file if it names nothing else",
	},
	{
		name: "misnamed-file", severity: project.Warning,
		cause: "a record, justification, waiver or confirmation is not read, for its file's name",
		check: (*auditor).misnamedFiles,
	},
	{
		name: lapsedWaiver, severity: project.Error,
		cause:  "the subject of a waiver has changed",
		remedy: `review it, then renew it with "dossier waive" or remove it`,
	},
	{
		name: unusedWaiver, severity: project.Warning,
		cause:  "a waiver covers no finding",
		remedy: "remove it",
	},
	{
		name: unusedConfirmation, severity: project.Warning,
		cause:  "a confirmation names something that does not exist",
		remedy: "remove it",
	},
	{name: unexplainedFailure, severity: project.Warning, cause: "a waived failure names no open problem report"},
	{
		name: openProblem, severity: project.Warning,
		cause:  "a problem report is open",
		remedy: "mend the problem and close the report, or waive this with the reason why it may stay",
		check:  (*auditor).openProblems,
	},
	{
		name: unmatchedProblem, severity: project.Warning,
		cause: "a problem report names no known item, or a waiver no known report",
		check: (*auditor).unmatchedProblems,
	},
	{
		name: "lapsed-justification", severity: project.Warning,
		cause:  "code has changed since it was justified",
		remedy: `check the analysis, then renew it with "dossier justify FILE:LINE" or remove its file`,
		check:  (*auditor).lapsedJustifications,
	},
	{
		name: "unused-justification", severity: project.Warning,
		cause:  "a justification accounts for no gap",
		remedy: "remove its file; if a test now runs what was said never to run, the analysis was wrong",
		check:  (*auditor).unusedJustifications,
	},

	{name: unboundPhrase, severity: project.Warning, cause: "no script binds a phrase"},
	{name: "unused-binding", severity: project.Warning, cause: "a script binds a phrase that no requirement has"},
	{name: "identical-case", severity: project.Warning, cause: "two cases of a testlet are the same"},
	{
		name: "outdated-harness", severity: project.Warning,
		cause: "a generated harness is too old to make all the checks",
	},
	{name: "undefined-value", severity: project.Warning, cause: "a value is not in its enumeration"},
	{name: "nearly-template", severity: project.Warning, cause: "prose nearly fits a template"},
	{name: "undefined-function", severity: project.Warning, cause: "a FRETish function has no definition"},
	{name: "misspelt-attribute", severity: project.Warning, cause: "an attribute's name is nearly one of dossier's"},
	{name: "misplaced-attribute", severity: project.Warning, cause: "an attribute stands in a requirement's text"},
	{name: "malformed-id", severity: project.Warning, cause: "something that looks like an ID was not read as one"},
	{name: "unselected-requirement", severity: project.Warning, cause: "no entry of [[documents]] takes a requirement"},
	{name: "unresolved-relation", severity: project.Warning, cause: "a relation could not be followed"},
	{name: "unmatched-relation", severity: project.Warning, cause: "a relation to a file reaches no code"},
	{name: "empty-document", severity: project.Warning, cause: "a document yields no requirement"},
	{name: "unread-content", severity: project.Warning, cause: "a part of a document was not read"},
	{name: "struck-out", severity: project.Warning, cause: "text is struck out"},
	{name: "stray-shall", severity: project.Warning, cause: `a sentence with "shall" is outside any requirement`},
	{name: "no-shall", severity: project.Warning, cause: `a requirement has no "shall"`},
	{name: "several-shall", severity: project.Warning, cause: `a requirement has more than one "shall"`},
	{name: "placeholder", severity: project.Warning, cause: "a requirement holds TBD or the like"},
	{name: "vague-word", severity: project.Warning, cause: "a requirement has a word that no test can check"},
	{name: "malformed-tag", severity: project.Warning, cause: "a tag in code could not be read"},
	{name: "stray-tag", severity: project.Warning, cause: "a tag is in the wrong place"},
	{
		name: "unmatched-entry", severity: project.Error,
		cause: "a mapping file or an attribute names no single function, or no requirement",
	},
	{name: "unread-code", severity: project.Warning, cause: "a file of code could not be read in full"},
	{name: "ambiguous-result", severity: project.Warning, cause: "a result could be that of several tests"},
	{
		name: "incomplete-report", severity: project.Error,
		cause: "a report lacks something, or a crash may have lost a target's counts",
	},
	{name: "miscounted-report", severity: project.Warning, cause: "an imported report counts more cases than it lists"},
	{name: unmappedCoverage, severity: project.Warning, cause: "coverage belongs to no file of the project"},
	{name: "unmerged-coverage", severity: project.Warning, cause: "reports lay out the same branches differently"},
}

// ruleNamed looks a rule up. One that the catalogue lacks is a warning, so that
// no notice is lost.
func ruleNamed(name project.Rule) *rule {
	if i := slices.IndexFunc(catalogue, func(r rule) bool { return r.name == name }); i >= 0 {
		return &catalogue[i]
	}
	return &rule{name: name, severity: project.Warning, cause: string(name)}
}

// Cause says in a few words when a rule is raised.
func Cause(name project.Rule) string { return ruleNamed(name).cause }

func checkRuleName(name project.Rule, at diag.Position, problems *diag.List) {
	var known []string
	for _, r := range catalogue {
		known = append(known, string(r.name))
	}
	if !slices.Contains(known, string(name)) {
		remedy := diag.Suggest(string(name), slices.Values(known), `use a name that "dossier audit" prints`)
		problems.Add(at, fmt.Sprintf("there is no rule %q", name), remedy)
	}
}
