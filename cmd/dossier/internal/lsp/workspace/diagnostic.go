package workspace

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/rules"
)

// A Diagnostic is an error of the input or a finding, with the words that it is about.
type Diagnostic struct {
	Span
	// Rule is empty for an error of the input.
	Rule                              project.Rule
	Severity                          project.Severity
	Subject, Related, Message, Remedy string
	// Accepted is set for a finding of the baseline.
	Accepted bool
}

// Protocol gives the diagnostic as it is published for the text that it was found in.
func (d Diagnostic) Protocol(t *Text) protocol.Diagnostic {
	published := protocol.Diagnostic{
		Range:    t.Range(d.Span),
		Severity: protocol.DiagnosticSeverityWarning,
		Source:   protocol.NewOptional("dossier"),
		Message:  protocol.String(diag.Problem{Message: d.Message, Remedy: d.Remedy}.Error()),
	}
	if d.Rule != "" {
		published.Code = protocol.String(d.Rule)
	}
	if d.Accepted {
		published.Severity = protocol.DiagnosticSeverityHint
	} else if d.Severity == project.Error {
		published.Severity = protocol.DiagnosticSeverityError
	}
	return published
}

// asFindings puts problems before findings, as findings of no rule.
func asFindings(problems diag.List, findings []rules.Finding) []rules.Finding {
	all := make([]rules.Finding, 0, len(problems)+len(findings))
	for _, p := range problems {
		all = append(all, rules.Finding{
			Severity: project.Error, Position: p.Position, Message: p.Message, Remedy: p.Remedy,
		})
	}
	return append(all, findings...)
}

func (t *Text) diagnostic(f rules.Finding) Diagnostic {
	d := Diagnostic{
		Rule: f.Rule, Severity: f.Severity, Subject: f.Subject, Related: f.Related,
		Message: f.Message, Remedy: f.Remedy, Accepted: f.Accepted,
	}
	switch {
	case f.File != "" && (f.File != t.Path || f.Place != ""):
		d.Message = diag.Problem{Position: f.Position, Message: d.Message}.Error()
	case f.Line > 0:
		d.Span = t.narrow(f)
	}
	return d
}

func sortDiagnostics(list []Diagnostic) {
	slices.SortStableFunc(list, func(a, b Diagnostic) int {
		return cmp.Or(a.Start-b.Start, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
}

// narrow finds the words that a finding is about. Its position only says where they start, or which requirement
// has them, and its message quotes them.
func (t *Text) narrow(f rules.Finding) Span {
	line := t.Line(f.Line)
	word, lexeme := culprit(f)
	if word != "" {
		s, found := t.findNear(word, lexeme, f.Line)
		if found {
			return s
		}
	}
	subject := f.Subject[strings.LastIndexByte(f.Subject, ':')+1:]
	if f.Column > 0 && !strings.HasPrefix(t.Of(line), "[[") { // a table of TOML is marked as a whole
		return t.narrowFrom(t.OffsetOf(f.Position), line, subject, f.Message)
	}
	unqualified := subject[strings.LastIndexByte(subject, '.')+1:]
	for _, word := range append(quotations(f.Message), subject, unqualified) {
		s, found := t.First(word, Name, line)
		if found {
			return s
		}
	}
	return t.trimmed(line)
}

// culprit is the word to blame, for the rules that report it at the heading of its requirement.
func culprit(f rules.Finding) (string, Lexeme) {
	switch f.Rule {
	case "dangling-link":
		return f.Subject, ID
	case "level-skip":
		return f.Related, ID
	case "vague-word", "placeholder":
		return append(quotations(f.Message), "")[0], Name
	}
	return "", Name
}

// findNear looks for a word under a heading of Markdown and then in it; in another file from a line on, and then
// above it.
func (t *Text) findNear(word string, lexeme Lexeme, number int) (Span, bool) {
	line := t.Line(number)
	places := []Span{{line.Start, len(t.Content)}, {0, line.Start}}
	if t.IsMarkdown() {
		body, _, _ := strings.Cut(t.Content[line.End:], "\n#")
		places = []Span{{line.End, line.End + len(body)}, line}
		if strings.HasPrefix(t.Of(line), "|") {
			places = []Span{line}
		}
	}
	for _, place := range places {
		s, found := t.First(word, lexeme, place)
		if found {
			return s, true
		}
	}
	return Span{}, false
}

func (t *Text) narrowFrom(start int, line Span, subject, message string) Span {
	rest := Span{start, line.End}
	s, found := t.First(subject, Name, rest)
	if found && strings.Trim(t.Content[start:s.Start], "*_`") == "" {
		return s
	}
	if strings.HasSuffix(message, "fits no template") {
		paragraph, _, _ := strings.Cut(t.Content[start:], "\n\n")
		paragraph, _, _ = strings.Cut(paragraph, "\n#")
		return t.trimmed(Span{start, start + len(paragraph)})
	}
	for _, quoted := range quotations(message) {
		length, matches := matchWording(t.Content[start:], quoted)
		if matches {
			return Span{start, start + length}
		}
		s, found = t.First(quoted, Name, rest)
		if found && strings.Contains(message, "attribute") {
			return s
		}
	}
	for _, unquoted := range unquotedIn(message) {
		length, matches := matchWording(t.Content[start:], unquoted)
		if matches {
			return Span{start, start + length}
		}
	}
	return t.tokenAt(start, line, message)
}

// tokenAt takes the longest run without a space that the message has too, and else one word or sign.
func (t *Text) tokenAt(start int, line Span, message string) Span {
	if start == line.End {
		return t.trimmed(line)
	}
	_, size := utf8.DecodeRuneInString(t.Content[start:])
	token := Span{start, max(t.Around(start, InName).End, start+size)}
	const longest = 200
	run := t.Content[start:min(line.End, start+longest)]
	run = run[:strings.IndexFunc(run+" ", unicode.IsSpace)]
	for end := len(run); start+end > token.End; end-- {
		last, _ := utf8.DecodeLastRuneInString(run[:end])
		next, _ := utf8.DecodeRuneInString(run[end:])
		if (InName(last) || last == ']') && !InName(next) && strings.Contains(message, run[:end]) {
			return Span{start, start + end}
		}
	}
	if strings.HasSuffix(t.Content[:start], "_") { // the marks of emphasis
		token.End = start + max(len(strings.TrimRight(t.Of(token), "_")), size)
	}
	return token
}

// matchWording measures quoted words at the start of a text, where markup, bullets and white space may differ.
func matchWording(text, quoted string) (length int, matches bool) {
	quoted = strings.Join(strings.Fields(quoted), "")
	for i, r := range text {
		switch {
		case quoted == "":
			return length, length > 0
		case strings.HasPrefix(quoted, string(r)):
			quoted = quoted[utf8.RuneLen(r):]
			_, size := utf8.DecodeRuneInString(text[i:])
			length = i + size
		case unicode.IsSpace(r) || strings.ContainsRune("*_`\\", r):
		default:
			// A list item is quoted with another bullet than it has.
			return length, length > 0 && strings.Contains(text[length:i], "\n")
		}
	}
	return length, quoted == "" && length > 0
}

func quotations(message string) (quoted []string) {
	parts := strings.Split(message, `"`)
	for i := 1; i < len(parts)-1; i += 2 {
		quoted = append(quoted, parts[i])
	}
	return quoted
}

var (
	// namedCondition matches "R-1.C2 (the door is open):", and measured "250 ft is in" and "250 kt has a unit".
	namedCondition = lazy.Regexp(`^\S+\.C\d+ \((.+?)\)[: ]`)
	measured       = lazy.Regexp(`^(?:\S+: )?(.+?) (?:is in|is about|has a unit|has no unit)\b`)
)

// unquotedIn lists the author's words that a message gives with no quotation marks, or with a "not" of its own.
func unquotedIn(message string) (all []string) {
	for _, found := range [][]string{namedCondition.FindStringSubmatch(message), measured.FindStringSubmatch(message)} {
		if found != nil {
			all = append(all, found[1])
		}
	}
	for _, quoted := range quotations(message) {
		all = append(all, strings.Replace(quoted, " is not ", " is ", 1), strings.Replace(quoted, " is ", " is not ", 1))
	}
	return all
}

func (t *Text) trimmed(s Span) Span {
	s.End = s.Start + len(strings.TrimRightFunc(t.Of(s), unicode.IsSpace))
	s.Start = s.End - len(strings.TrimLeftFunc(t.Of(s), unicode.IsSpace))
	return s
}
