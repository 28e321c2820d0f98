package problems

// @relation(TOR-REC-11, scope=file)

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
)

// A field is a part of a report. The first six are the keys of the setting columns.
type field string

const (
	idField            field = "id"
	titleField         field = "title"
	stateField         field = "state"
	classField         field = "class"
	affectsField       field = "affects"
	justificationField field = "justification"
	resolutionField    field = "resolution"
	labelsField        field = "labels"
	descriptionField   field = "description"
)

// usualNames gives the folded names of each field, the best first: Jira has both "Issue key" and "Issue id", and
// only the first is what people write. "no" is Redmine's "#".
var usualNames = []struct {
	field field
	names []string
}{
	{idField, []string{
		"issuekey", "key", "problemreport", "prid", "prno", "prnumber", "pr", "iid", "issueid", "bugid", "ticketid",
		"workitemid", "id", "no", "number", "issuenumber", "ticket", "issue",
	}},
	{titleField, []string{"title", "summary", "subject", "shortdesc", "shortdescription", "synopsis", "name"}},
	{stateField, []string{"status", "state", "bugstatus"}},
	{classField, []string{
		"class", "classification", "problemclass", "prclass", "oprclass", "oprclassification", "severity",
		"bugseverity",
	}},
	{affectsField, []string{
		"affects", "affected", "affecteditems", "itemsaffected", "affectedrequirements", "requirementsaffected",
		"items", "requirements", "requirement",
	}},
	{justificationField, []string{"justification", "deferraljustification", "rationale"}},
	{resolutionField, []string{"resolution"}},
	{labelsField, []string{"labels", "label", "tags", "keywords"}},
	{descriptionField, []string{"description", "body", "reprosteps"}},
}

// namesOf gives the folded names that a field may have. An empty name in the setting gives the field to none.
func (r *reader) namesOf(f field, usual []string) []string {
	name, set := r.settings.Columns[string(f)]
	switch {
	case !set:
		return usual
	case name == "":
		return nil
	}
	return []string{document.Fold(name)}
}

// columns gives the columns of each field. Equal names share a field, as Jira repeats a column for each label.
func (r *reader) columns(names []string) map[field][]int {
	byName := map[string][]int{}
	for i, name := range names {
		byName[document.Fold(name)] = append(byName[document.Fold(name)], i)
	}
	columns := map[field][]int{}
	for _, usual := range usualNames {
		for _, name := range r.namesOf(usual.field, usual.names) {
			if columns[usual.field] == nil && byName[name] != nil {
				columns[usual.field] = byName[name]
			}
		}
	}
	// Of two columns named Status, the second is a field of the project's own.
	for _, f := range []field{idField, stateField, titleField} {
		columns[f] = columns[f][:min(len(columns[f]), 1)]
	}
	return columns
}

// fieldNamed gives the field of a name in Markdown, where the usual names hold beside the setting's, or nothing.
func (r *reader) fieldNamed(name string) field {
	folded := document.Fold(name)
	for _, usual := range usualNames {
		if slices.Contains(usual.names, folded) || slices.Contains(r.namesOf(usual.field, nil), folded) {
			return usual.field
		}
	}
	return ""
}

// classLabel matches a label that gives the class, as in GitLab's "class::functional".
var classLabel = lazy.Regexp(`(?i)^(?:class|classification|severity)\s*(?:::|[:/=-])\s*(\S.*)$`)

// classAmong finds the class among labels, for trackers that have no fields of the project's own.
func classAmong(lists []string) string {
	var classes []string
	for label := range strings.FieldsFuncSeq(strings.Join(lists, ","), func(c rune) bool { return c == ',' || c == ';' }) {
		if m := classLabel.FindStringSubmatch(strings.TrimSpace(label)); m != nil {
			classes = append(classes, m[1])
		}
	}
	return strings.Join(classes, ", ")
}

// closedStates lacks "resolved" and "fixed": such a report still waits for its review.
var closedStates = []string{
	"closed", "done", "completed", "verified", "rejected", "declined", "duplicate", "invalid", "cancelled", "canceled",
	"withdrawn", "removed", "notabug",
}

// putOff are the resolutions with which a tracker closes a report although the problem stays.
var putOff = []string{"deferred", "postponed", "later", "remind"}

func (r *reader) isOpen(state, resolution string) bool {
	among := func(words []string, word string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return document.Fold(w) == document.Fold(word) })
	}
	switch {
	case among(r.settings.Open, state), resolution != "" && among(r.settings.Open, resolution):
		return true
	case among(putOff, resolution):
		return true
	}
	return !among(r.settings.Closed, state) && !among(closedStates, state)
}

// telling reports whether a resolution adds to a state in a word or two, as "Won't Fix" does to "Closed".
func telling(resolution, state string) bool {
	plain := []string{"", "unresolved", "open", "done", "fixed", document.Fold(state)}
	return !slices.Contains(plain, document.Fold(resolution)) && len(strings.Fields(resolution)) <= 4
}
