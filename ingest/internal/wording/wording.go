// Package wording finds the faults of wording that a review of requirements
// would raise first.
package wording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/together"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// The rules, all of them warnings.
const (
	NoShall      project.Rule = "no-shall"
	SeveralShall project.Rule = "several-shall"
	Placeholder  project.Rule = "placeholder"
	VagueWord    project.Rule = "vague-word"
)

// phrases lists what each rule looks for. A word that is often exact, such as
// "fast" in "fast mode", is left out: a check that cries wolf gets switched off.
var phrases = map[project.Rule][]string{
	Placeholder: {"tbd", "tbc", "tbs", "tbr", "todo", "to be determined", "to be confirmed", "to be defined", "to be decided"},
	VagueWord: {
		"adequate", "adequately", "appropriate", "appropriately", "approximately", "as applicable", "as far as possible",
		"as fast as possible", "as much as possible", "as necessary", "as needed", "as required", "as soon as possible",
		"and so on", "and/or", "but not limited to", "easily", "easy", "efficient", "efficiently", "etc", "fast enough",
		"flexible", "if necessary", "if needed", "if possible", "if practical", "normally", "optimal", "promptly", "quickly",
		"reasonable", "reasonably", "roughly", "seamless", "seamlessly", "several", "sufficient", "sufficiently", "suitable",
		"timely", "typically", "user-friendly", "user friendly", "usually", "various", "where possible", "when possible",
	},
}

type phrase struct {
	rule project.Rule
	text string
}

const longestWord = 16

// byFirstWord lets a text be searched in one pass. It is indexed by the length
// of a phrase's first word, and by the word's initial.
var byFirstWord = func() (index [longestWord + 1][32][]phrase) {
	for _, rule := range []project.Rule{Placeholder, VagueWord} {
		for _, text := range phrases[rule] {
			list := &index[wordEnd(text)][initial(text)]
			*list = append(*list, phrase{rule, text})
		}
	}
	return index
}()

// initial numbers a text's first letter, whatever its case.
func initial(text string) byte { return text[0] % 32 }

// Check returns the warnings on each requirement, at most one of each rule. A
// template fixes the form and the meaning of its words, so there only
// placeholders count.
func Check(requirements []*project.Requirement) []project.Notice {
	checkStretch := func(from, to int) []project.Notice { return check(requirements[from:to]) }
	return slices.Concat(together.Stretches(len(requirements), checkStretch)...)
}

func check(requirements []*project.Requirement) []project.Notice {
	var notices []project.Notice
	for _, r := range requirements {
		if slices.Contains(r.Attributes, project.Attribute{Key: document.NormativeKey, Value: "no"}) {
			continue
		}
		warn := func(rule project.Rule, message, remedy string) {
			notices = append(notices, project.Notice{Rule: rule, Subject: r.ID,
				Problem: diag.Problem{Position: r.Position, Message: r.ID + " " + message, Remedy: remedy}})
		}
		placeholders, vague := search(r.Text)
		if inTitle, _ := search(r.Title); len(placeholders) == 0 {
			placeholders = inTitle
		}
		if len(placeholders) > 0 {
			warn(Placeholder, "is not finished: it says "+strings.Join(placeholders, ", "), "fill in what is still open")
		}
		if r.Template != project.FreeText {
			continue
		}
		switch n := countShall(r.Text); {
		case strings.TrimSpace(r.Text) == "":
			warn(NoShall, "has no text", `state what is demanded, with "shall"`)
		case n == 0 && r.Artifact == nil: // OpenFastTrace has its items worded as facts
			warn(NoShall, `does not say "shall"`, `state what is demanded with "shall", or make it a note`)
		case n > 1:
			warn(SeveralShall, fmt.Sprintf(`says "shall" %d times`, n), "split it, so that each demand is traced and verified by itself")
		}
		if len(vague) > 0 {
			warn(VagueWord, "cannot be verified as worded: it says "+strings.Join(vague, ", "), "give a figure or a definite condition")
		}
	}
	return notices
}

func countShall(text string) (n int) {
	for i := document.IndexShall(text); i >= 0; i = document.IndexShall(text) {
		n, text = n+1, text[i+len("shall"):]
	}
	return n
}

// inWord tells the bytes of words and names. From 0xe2 on they start typographic marks, and scripts in which no
// phrase is written.
var inWord = func() (table [256]bool) {
	for c := range table {
		table[c] = 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || 0xc3 <= c && c < 0xe2
	}
	return table
}()

// wordEnd measures the word or name that a text starts with.
func wordEnd(text string) (end int) {
	for end < len(text) && inWord[text[end]] {
		end++
	}
	return end
}

// search returns the phrases of each rule that a text holds, quoted, each once.
func search(text string) (placeholders, vague []string) {
	for len(text) > 0 {
		end := wordEnd(text)
		if end > 1 && end <= longestWord {
			for _, p := range byFirstWord[end][initial(text)] {
				n := len(p.text)
				if n > len(text) || text[1]|0x20 != p.text[1] || !strings.EqualFold(strings.ReplaceAll(text[:n], "\n", " "), p.text) || wordEnd(text[n:]) > 0 {
					continue
				}
				list := &vague
				if p.rule == Placeholder {
					list = &placeholders
				}
				if quoted := fmt.Sprintf("%q", strings.ReplaceAll(text[:n], "\n", " ")); !slices.Contains(*list, quoted) {
					*list = append(*list, quoted)
				}
			}
		}
		text = text[min(end+1, len(text)):]
	}
	return placeholders, vague
}
