package ingest

// @relation(TOR-READ-1, scope=file)

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/ingest/internal/template"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

const misspeltAttribute project.Rule = "misspelt-attribute"

var (
	templates = []project.Template{
		project.ServiceBehaviour, project.OperationalBehaviour, project.SimpleType, project.CompositeType,
		project.DataDefinition, project.ServiceInterface, project.DataInteraction, project.EntityDefinition,
	}
)

// requirement turns an item into a requirement. It is prose if its attributes
// say that it follows no template.
func (l *loader) requirement(item *document.Item, documents project.Documents) (s template.Source, prose bool) {
	r := &project.Requirement{
		ID: item.ID, Level: documents.Level, Title: item.Title, Text: item.Text,
		Parents: []string{}, Position: item.Position, Section: item.Section,
		TierName: documents.Tier, Artifact: artifactOf(item), Files: item.Files,
	}
	s = template.Source{Requirement: r, Item: item, Strict: documents.Templates}
	for _, a := range item.Attributes {
		value := strings.TrimSpace(a.Value)
		if a.Key == document.ParentsKey && isPlainID(value) {
			r.Parents = append(r.Parents, value)
			continue
		}
		word := strings.ToLower(strings.TrimSuffix(value, "."))
		key := strings.ToLower(a.Key)
		column, mapped := documents.Columns[key]
		switch {
		case value == "":
		case mapped && column == "" && key != "parents":
			r.Attributes = append(r.Attributes, project.Attribute{Key: a.Key, Value: a.Value})
		case key == "parents" || key == "parent":
			r.Parents = append(r.Parents, parents(value)...)
		case key == "derived":
			r.Derived = l.yesOrNo(a, word)
		case key == "robustness":
			r.Robustness = l.yesOrNo(a, word)
		case key == "rationale":
			r.Rationale = strings.TrimSpace(r.Rationale + "\n" + value)
		case key == "unit":
			r.Unit = value
		case key == "verification":
			l.addMethods(r, a, word)
		case key == "overlap" && word == "any":
			s.AnyOverlap = &a.Position
		case key == "overlap":
			l.badValue(a, `write "any", or remove the attribute`)
		case key == "template" && word == "none":
			prose = true
		case key == "template":
			s.Strict, s.Declared = true, project.Template(strings.Replace(word, "behavior", "behaviour", 1))
			if !slices.Contains(templates, s.Declared) {
				s.Declared = project.FreeText
				l.badValue(a, `write "none", or the name of a template such as "data interaction"`)
			}
		default:
			r.Attributes = append(r.Attributes, project.Attribute{Key: a.Key, Value: a.Value})
			l.checkSpelling(r, a)
		}
	}
	slices.Sort(r.Parents)
	r.Parents = slices.Compact(r.Parents)
	return s, prose
}

// isPlainID reports whether a list of parents is one ID with nothing around it,
// as nearly all are.
func isPlainID(list string) bool {
	for i := range len(list) {
		if c := list[i]; c != '-' && c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			return false
		}
	}
	return list != "" && '0' <= list[len(list)-1] && list[len(list)-1] <= '9'
}

// parents splits a list of IDs. Spaces separate too, but only between words
// that each hold a digit, since a foreign ID may have spaces in it.
func parents(list string) []string {
	var ids []string
	for part := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
		part = strings.TrimSuffix(strings.Trim(part, " \t\r\u00a0`*"), ".")
		words := slices.DeleteFunc(strings.Fields(part), func(w string) bool { return w == "and" })
		switch {
		case isNothing(part):
		case slices.ContainsFunc(words, func(w string) bool { return !strings.ContainsFunc(w, unicode.IsDigit) }):
			ids = append(ids, part)
		default:
			ids = append(ids, words...)
		}
	}
	return ids
}

// isNothing reports whether a cell was filled in only to say that it is empty.
func isNothing(cell string) bool {
	return slices.Contains([]string{"", "-", "–", "—", "none", "n/a"}, strings.ToLower(cell))
}

func (l *loader) badValue(a document.Attribute, remedy string) {
	l.problems.Add(a.Position, fmt.Sprintf("%q is not a value of the attribute %s", a.Value, a.Key), remedy)
}

func (l *loader) yesOrNo(a document.Attribute, word string) bool {
	if slices.Contains([]string{"yes", "y", "true", "1", "x", "derived"}, word) {
		return true
	}
	if !slices.Contains([]string{"no", "n", "false", "0", "-"}, word) {
		l.badValue(a, `write "yes" or "no"`)
	}
	return false
}

// checkSpelling warns of an attribute that is kept as the user's own though it
// was probably meant as one of ours.
//
// @implements TOR-READ-3
func (l *loader) checkSpelling(r *project.Requirement, a document.Attribute) {
	for _, known := range []string{"Parents", "Derived", "Rationale", "Verification", "Template", "Robustness", "Overlap"} {
		if gap := len(known) - len(a.Key); gap*gap <= 4 && levenshtein.ComputeDistance(strings.ToLower(known), strings.ToLower(a.Key)) <= 2 {
			l.Notices = append(l.Notices, project.Notice{Rule: misspeltAttribute, Subject: r.ID, Problem: diag.Problem{
				Position: a.Position, Message: "the attribute " + a.Key + " has no meaning to dossier", Remedy: "write " + known + " if that is what it means"}})
		}
	}
}
