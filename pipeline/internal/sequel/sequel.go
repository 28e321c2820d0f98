// Package sequel tells which problems and findings of a project with errors only follow from those errors: a gap
// that the broken requirement may fill, a name that it was to define. An editor leaves these out.
package sequel

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/ism"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/rules"
)

// Losses are what an analysis had to do without.
type Losses struct {
	*ingest.Draft
	// Procedures are the scripts and testlets that were left out.
	Procedures []string
	// Cases says that none of dossier's own cases is known, and Records the same of the records of people.
	Cases, Records bool
}

var (
	// ofForm are the rules that hold of a requirement whatever its text means.
	ofForm = []project.Rule{
		"duplicate-id", "dangling-link", "cycle", "level-skip", "orphan", "derived-without-rationale", "placeholder",
		"misspelt-attribute", "misplaced-attribute", "malformed-id", "unread-content", "struck-out", "suspect-link",
	}
	// ofModels find what no requirement of a service or a section says.
	ofModels = []project.Rule{"unspecified-input", "uncovered-condition", "no-robustness-case"}
	// ofInputs find an input that a data interaction might rule out.
	ofInputs = []project.Rule{"conflict", "result-out-of-type", "null-dereference"}
	// ofLinks find that nothing names their subject, or defines it.
	ofLinks = []project.Rule{"dangling-link", "childless", "unimplemented", "untested"}
	// ofCases find what no case or binding does.
	ofCases   = []project.Rule{"untested", "uncovered-condition", "no-robustness-case", "unbound-phrase", "not-run"}
	ofRecords = []project.Rule{"unrecorded", "unreviewed", "lapsed-review", "not-independent", "unused-record"}
)

// Findings keeps the findings that would stand whatever is made of the errors.
func (l Losses) Findings(findings []rules.Finding, design *ism.Design) []rules.Finding {
	if len(l.Broken)+len(l.Unread)+len(l.Procedures) == 0 && !l.Cases && !l.Records {
		return findings
	}
	s := l.sieve(design)
	return slices.DeleteFunc(findings, s.follows)
}

// A sieve knows which subjects the errors put in doubt.
type sieve struct {
	Losses
	texts []string
	// incomplete holds the models that a broken text may belong to, and their requirements. Unconstrained holds
	// those whose inputs it may restrict.
	incomplete, unconstrained map[string]bool
}

func (l Losses) sieve(design *ism.Design) sieve {
	s := sieve{Losses: l, incomplete: map[string]bool{}, unconstrained: map[string]bool{}}
	for _, r := range l.misworded() {
		s.texts = append(s.texts, folded(r.Text))
		words := wordsOf(r.Text)
		isCall := slices.Contains(words, "service") && slices.Contains(words, "called")
		mayConstrain := len(words) > 0 && strings.EqualFold(words[0], "if")
		for _, m := range design.Models {
			sharesName := slices.ContainsFunc(m.Parameters, func(p *ism.Parameter) bool {
				return slices.ContainsFunc(wordsOf(p.Name), func(word string) bool {
					return isName(word) && slices.Contains(words, word)
				})
			})
			belongs := m.Service != nil && slices.Contains(words, m.Service.Name)
			if m.Service == nil {
				belongs = !isCall && slices.Equal(m.Section, r.Section) && m.Behaviours[0].Position.File == r.File
			}
			if belongs || sharesName && !isCall {
				mark(s.incomplete, m)
			}
			if sharesName && mayConstrain {
				mark(s.unconstrained, m)
			}
		}
	}
	return s
}

func (l Losses) misworded() (broken []*project.Requirement) {
	if len(l.Broken) == 0 {
		return nil
	}
	for _, r := range l.Project.Requirements {
		if r.Template == project.FreeText && l.Broken[r.ID] != "" {
			broken = append(broken, r)
		}
	}
	return broken
}

func mark(subjects map[string]bool, m *ism.Model) {
	subjects[m.Name] = true
	if m.Service != nil {
		subjects[m.Service.Requirement] = true
	}
	for _, id := range m.Requirements {
		subjects[id] = true
	}
}

func (s sieve) follows(f rules.Finding) bool {
	id := f.Subject
	if i := strings.LastIndex(id, ".C"); i > 0 && f.Rule == "uncovered-condition" {
		id = id[:i]
	}
	is := func(kind []project.Rule) bool { return slices.Contains(kind, f.Rule) }
	switch {
	case f.Rule == "unused-waiver":
		// It covers a finding that is not raised at present, or that is left out here.
		waived := rules.Finding{Rule: project.Rule(f.Related), Subject: f.Subject}
		return waived.Rule != f.Rule && s.follows(waived)
	case f.Rule == "unused-binding":
		_, phrase, _ := strings.Cut(f.Subject, ":")
		return s.Cases || len(s.Unread) > 0 || s.quotes(phrase)
	case s.Broken[id] == ingest.InAttributes && f.Rule == "orphan":
		return true
	case s.Broken[id] != "" && !is(ofForm):
		return true
	case f.Rule == "code-level-skip" && s.namesBroken(f.Message):
		return true
	case s.incomplete[id] && is(ofModels), s.unconstrained[id] && is(ofInputs):
		return true
	case s.Records && is(ofRecords), s.Cases && is(ofCases):
		return true
	case len(s.Procedures) > 0 && is(ofCases) && f.Rule != "untested" && f.Rule != "not-run":
		return true
	case f.Rule == "untested" && s.mayName(s.Procedures, f):
		return true
	}
	return is(ofLinks) && s.mayName(s.Unread, f)
}

// mayName reports whether a file that was not read may hold the other end of a link.
func (s sieve) mayName(files []string, f rules.Finding) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		data, err := s.Project.Tree.Read(file)
		mentions := bytes.Count(data, []byte(f.Subject))
		if file == f.File {
			mentions--
		}
		return mentions > 0 || err != nil || !utf8.Valid(data)
	})
}

// quotes reports whether a broken text has the words of a phrase.
func (s sieve) quotes(phrase string) bool {
	return slices.ContainsFunc(s.texts, func(text string) bool { return strings.Contains(text, folded(phrase)) })
}

func (s sieve) namesBroken(message string) bool {
	return slices.ContainsFunc(strings.Fields(message), func(word string) bool {
		return s.Broken[strings.Trim(word, `,.:;"`)] != ""
	})
}

// Problems keeps those errors of scripts and testlets that are not about what a broken requirement was to define.
func (l Losses) Problems(problems diag.List) diag.List {
	s := l.sieve(&ism.Design{})
	missing := map[string]bool{}
	for _, r := range l.misworded() {
		words := wordsOf(r.Text)
		defines := len(words) > 2 && slices.Contains([]string{"parameter", "type", "service", "stub"}, words[2])
		for i, word := range words {
			missing[word] = missing[word] || defines && (i == 1 || isName(word))
		}
	}
	return slices.DeleteFunc(problems, func(p diag.Problem) bool {
		quoted := strings.Split(p.Message, `"`)
		return s.namesBroken(p.Message) || len(quoted) > 2 && strings.Contains(quoted[1], " ") && s.quotes(quoted[1]) ||
			slices.ContainsFunc(wordsOf(p.Message), func(word string) bool { return missing[word] })
	})
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(text, `\_`, "_"), func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// isName reports whether a word is written as no word of a sentence is.
func isName(word string) bool {
	_, first := utf8.DecodeRuneInString(word)
	return strings.Contains(word, "_") || strings.ContainsFunc(word[first:], unicode.IsUpper)
}

func folded(text string) string { return strings.ToLower(strings.Join(wordsOf(text), " ")) }
