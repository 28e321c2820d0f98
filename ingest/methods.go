package ingest

// @relation(TOR-REC-7, scope=file)

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/project"
)

// methods ranks the words for a method, the most demanding first.
var methods = []struct {
	word   string
	method project.Method
}{
	{"test", project.ByTest}, {"demonstration", project.ByTest},
	{"analysis", project.ByAnalysis}, {"review", project.ByReview}, {"inspection", project.ByReview},
}

var methodSeparator = lazy.Regexp(`[,;/+&|\n]|\b(?:and|plus|then)\b`)

// addMethods gives a requirement each method of a list such as "test, analysis".
func (l *loader) addMethods(r *project.Requirement, a document.Attribute, list string) {
	var named []project.Method
	for _, item := range methodSeparator.Split(list, -1) {
		named = append(named, methodsIn(item, len(list) <= len("t, a, i"))...)
	}
	if named == nil {
		l.badValue(a, `write "test", "review" or "analysis"`)
		named = []project.Method{project.ByTest}
	}
	named = append(named, r.Methods()...)
	var ranked []project.Method
	for _, m := range methods {
		if slices.Contains(named, m.method) && !slices.Contains(ranked, m.method) {
			ranked = append(ranked, m.method)
		}
	}
	r.Verification, r.AlsoBy = ranked[0], nil
	if len(ranked) > 1 {
		r.AlsoBy = ranked[1:]
	}
}

// methodsIn reads one item of a list. A phrase, such as "review of the test log" or "test or analysis", stands for
// the most demanding method in it.
func methodsIn(item string, initials bool) (named []project.Method) {
	words := strings.FieldsFunc(item, func(r rune) bool { return !unicode.IsLetter(r) })
	for _, m := range methods {
		names := func(w string) bool { return strings.HasPrefix(w, m.word) || initials && w == m.word[:1] }
		if slices.ContainsFunc(words, names) {
			named = append(named, m.method)
		}
	}
	if len(named) < len(words) {
		return named[:min(len(named), 1)]
	}
	return named
}
