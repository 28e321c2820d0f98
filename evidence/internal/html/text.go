package html

import (
	"regexp"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

var entities = [256]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;", '\n': "&#10;", '\t': "&#9;"}

// appendEscaped makes text safe in an element, an attribute and a line of inert text.
func appendEscaped(to []byte, text string) []byte {
	text = drawing.Visible(text)
	done := 0
	for i := range len(text) {
		if entities[text[i]] != "" {
			to = append(append(to, text[done:i]...), entities[text[i]]...)
			done = i + 1
		}
	}
	return append(to, text[done:]...)
}

func escape(text string) string { return string(appendEscaped(nil, text)) }

// backticks finds code in prose: between two runs of backticks, or after one in a text that was cut short.
var backticks = regexp.MustCompile("``([^\n]+?)``|`([^`\n]+)`|`([^`\n]*…)$")

// appendProse escapes text, and shows as code what stands between backticks.
func appendProse(to []byte, text string) []byte {
	if !strings.Contains(text, "`") {
		return appendEscaped(to, text)
	}
	done := 0
	for _, match := range backticks.FindAllStringSubmatchIndex(text, -1) {
		code := backticks.ExpandString(nil, "$1$2$3", text, match)
		to = append(appendEscaped(to, text[done:match[0]]), "<code>"...)
		to = append(appendEscaped(to, string(code)), "</code>"...)
		done = match[1]
	}
	return appendEscaped(to, text[done:])
}

func prose(text string) string { return string(appendProse(nil, text)) }

// unreserved marks the bytes that stand for themselves in an address.
var unreserved = func() (set [256]bool) {
	for _, b := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.~/") {
		set[b] = true
	}
	return set
}()

// appendAddress writes an anchor as it stands after the # of a link: as a value of a query, but with its slashes.
func appendAddress(to []byte, anchor report.Anchor) []byte {
	const digits = "0123456789ABCDEF"
	for i := range len(anchor) {
		switch b := anchor[i]; {
		case unreserved[b]:
			to = append(to, b)
		case b == ' ':
			to = append(to, '+')
		default:
			to = append(to, '%', digits[b>>4], digits[b&15])
		}
	}
	return to
}

func address(anchor report.Anchor) string { return string(appendAddress(nil, anchor)) }

var elements = [...]string{
	report.Strong: "b", report.Muted: "small", report.Code: "code", report.Added: "ins", report.Removed: "del",
}

func appendSpan(to []byte, span report.Span) []byte {
	if span.Link != "" {
		to = append(appendAddress(append(to, `<a href="#`...), span.Link), `">`...)
	}
	element := elements[span.Style]
	if element != "" {
		to = append(append(append(to, '<'), element...), '>')
	}
	if span.Verbatim || span.Style == report.Code || span.Link != "" {
		to = appendEscaped(to, span.Text)
	} else {
		to = appendProse(to, span.Text)
	}
	if element != "" {
		to = append(append(append(to, "</"...), element...), '>')
	}
	if span.Link != "" {
		to = append(to, "</a>"...)
	}
	return to
}
