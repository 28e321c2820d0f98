package sections

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/lazy"
)

// maxNameWords is the most words of a name that is looked for in a cause.
const maxNameWords = 24

// cause returns a reason or a finding, with a link for each item that it names.
func (x *index) cause(text string) report.Text {
	statement, remedy := cutRemedy(text)
	return append(x.linked(statement), remedy...)
}

// command finds a command to type, one of its flags, or advice on how to drive the target.
var command = lazy.Regexp(`"(dossier|git) [a-z]|\b(with|give|add|without) --[a-z]|` +
	`drive it with a testlet|^; let the target set `)

// cutRemedy parts a sentence from its last clause, if that says what the team is to do.
func cutRemedy(text string) (statement string, remedy report.Text) {
	at := strings.LastIndex(text, "; ")
	if at < 0 || !command.MatchString(text[at:]) {
		return text, nil
	}
	clause, stop := strings.CutSuffix(text[at:], ".")
	remedy = report.Text{{Text: clause, Remedy: true}}
	if stop {
		remedy = append(remedy, report.Span{Text: "."})
	}
	return text[:at], remedy
}

// stated returns a sentence whose remedy a PDF leaves out.
func stated(text string) report.Text {
	statement, remedy := cutRemedy(text)
	return append(report.Plain(statement), remedy...)
}

func (x *index) linked(text string) report.Text {
	var linked report.Text
	done := 0
	for at := 0; at < len(text); at++ {
		if at > 0 && text[at-1] != ' ' && text[at-1] != '(' {
			continue
		}
		name := x.nameAt(text[:at], text[at:])
		if name.Link == "" {
			continue
		}
		if at > done {
			linked = append(linked, report.Span{Text: text[done:at]})
		}
		linked = append(linked, name)
		done = at + len(name.Text)
		at = done
	}
	if done < len(text) || done == 0 {
		linked = append(linked, report.Span{Text: text[done:]})
	}
	return linked
}

// shortCause cuts a cause after it is linked, since the start of one name may be another.
func (x *index) shortCause(text string, length int) report.Text {
	var kept report.Text
	statement, _ := cutRemedy(strings.Join(strings.Fields(text), " "))
	for _, span := range x.linked(statement) {
		letters := []rune(span.Text)
		if len(letters) > length {
			span.Text = string(letters[:max(length-1, 0)]) + "…"
			return append(kept, span)
		}
		kept = append(kept, span)
		length -= len(letters)
	}
	return kept
}

// nameAt links the longest name that some text starts with. A name that could be
// an ordinary word or a value counts only after a word that announces it.
func (x *index) nameAt(before, text string) (longest report.Span) {
	after := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(before, word) })
	}
	announced := after("first ", "failed ", "error in ", "case ", "requirement ")
	ofUnit := after("unit ", "stands on ", "and on ")
	words := 1
	if announced || ofUnit {
		words = maxNameWords
	}
	for end := 1; end <= len(text) && words > 0; end++ {
		if end < len(text) && text[end] != ' ' && text[end] != '\n' {
			continue
		}
		words--
		for _, name := range []string{strings.TrimRight(text[:end], ".,:;)"), strings.TrimRight(text[:end], ".,:;")} {
			switch {
			case ofUnit && x.unitNamed[name] != nil:
				longest = x.unit(name)
			case announced || looksLikeName(name):
				longest = orElse(x.item(name), longest)
			}
		}
	}
	return longest
}

func looksLikeName(word string) bool {
	return strings.ContainsAny(word, "0123456789-_.:") && strings.Trim(word, "0123456789-.") != ""
}

func orElse(link, other report.Span) report.Span {
	if link.Link == "" {
		return other
	}
	return link
}

// item links the name of a requirement, a condition, a case or a function.
func (x *index) item(name string) report.Span {
	if x.Graph.Requirement(name) != nil {
		return x.requirement(name)
	}
	owner := name[:max(strings.LastIndex(name, "."), 0)]
	for _, c := range x.conditions[owner] {
		if c.ID == name {
			return x.condition(name)
		}
	}
	return orElse(x.test(name), x.function(name))
}
