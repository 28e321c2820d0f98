package records

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// RequirementText is what a review of a requirement covers, whatever its layout. The user's own attributes are left
// out, since one such as Status changes because of the review.
func RequirementText(r *project.Requirement) string {
	text := []string{
		r.Title, r.Text, r.Rationale, strconv.FormatBool(r.Derived), strconv.FormatBool(r.Robustness),
		strings.Join(r.Parents, " "),
	}
	for i := range text {
		text[i] = project.Wording(text[i])
	}
	return strings.Join(text, "\n")
}

// CodeTexts takes a file of code apart: it gives the text of each function by name, and under "" all the rest.
// Namesakes are one.
func CodeTexts(file string, data []byte, functions []*project.Function) map[string]string {
	text, _ := source.Text(file, data) // code in a legacy encoding has lines all the same
	lines := strings.Split(text, "\n")
	indents := path.Ext(file) == ".py"
	texts := make(map[string]string, len(functions)+1)
	inside := make([]bool, len(lines))
	for _, f := range functions {
		if f.FileLevel {
			continue
		}
		start := min(max(f.Line-1, 0), len(lines))
		end := min(max(f.Line, f.EndLine), len(lines))
		texts[f.Name] += squeezed(lines[start:end], indents)
		for i := start; i < end; i++ {
			inside[i] = true
		}
	}
	var rest []string
	for i, line := range lines {
		if !inside[i] {
			rest = append(rest, line)
		}
	}
	texts[""] = squeezed(rest, indents)
	return texts
}

// squeezed drops the layout of code, but none that can bear on its meaning: space in quotation marks, between two
// words or two operators, the end of a line that a comment or a directive may run to, and Python's indents.
func squeezed(lines []string, indents bool) string {
	var text []byte
	for _, line := range lines {
		words := strings.TrimSpace(line)
		if words == "" {
			continue
		}
		if indents {
			text = append(text, line[:strings.Index(line, words)]...)
		}
		directive := words[0] == '#'
		if directive {
			text = append(append(text, '\n'), project.Wording(words)...)
		}
		if directive && strings.ContainsAny(words, `"'`) {
			text = append(text, words...)
		}
		if !directive {
			text = appendSqueezed(text, words)
		}
		if indents || directive || strings.Contains(words, "//") || strings.Contains(words, "--") {
			text = append(text, '\n')
		}
	}
	return string(text)
}

func appendSqueezed(text []byte, line string) []byte {
	quote, spaced := byte(0), true
	for i := 0; i < len(line); i++ {
		c := line[i]
		if quote == 0 && (c == ' ' || c == '\t') {
			spaced = true
			continue
		}
		if spaced && len(text) > 0 && wouldJoin(text[len(text)-1], c) {
			text = append(text, ' ')
		}
		text, spaced = append(text, c), false
		switch {
		case quote != 0 && c == '\\' && i+1 < len(line):
			i++
			text = append(text, line[i])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\'' || c == '`'):
			quote = c
		}
	}
	return text
}

// wouldJoin reports whether two characters could be one token without the space between them.
func wouldJoin(a, b byte) bool {
	inWord := func(c byte) bool {
		return c == '_' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
	}
	return inWord(a) && inWord(b) || a == b && strings.IndexByte("+-&|<>", a) >= 0 || a == '/' && b == '*'
}

// idle matches what does nothing by itself, in squeezed code: comments, and the naming of other files.
var idle = lazy.Regexp(`(?ms)/\*.*?\*/|//[^\n]*|^--[^\n]*|^# ?include[^\n]*|^# [^\n]*|` +
	`^(?:import|from|package) [\w .,]*$|\s+`)

// isIdle reports whether there is nothing to review in what a file holds outside its functions.
func isIdle(rest string) bool {
	return !spacedDirective.MatchString(rest) && idle.ReplaceAllString(rest, "") == ""
}

// spacedDirective matches a directive of C that looks like a comment of Python.
var spacedDirective = lazy.Regexp(`(?m)^# (?:define|undef|if|pragma)`)

// fileDigest is the SHA-256 of a file. In one of text each line ends as git stores it, so that a checkout on
// Windows agrees with the commit.
func fileDigest(data []byte) string {
	if bytes.IndexByte(data, 0) < 0 {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
