package target

import (
	"bytes"
	"fmt"
	"strings"
)

// A record keeps this many lines from each end of a log, cut to this length.
const (
	logEnds  = 50
	logWidth = 500
)

// A log holds the first and the last lines of a target's own output.
type log struct {
	first, last []string
	omitted     int
}

func (l *log) add(line []byte) {
	if line = bytes.TrimRight(line, "\r\n"); len(line) == 0 {
		return
	}
	text := cut(line, logWidth)
	switch {
	case len(l.first) < logEnds:
		l.first = append(l.first, text)
	case len(l.last) < logEnds:
		l.last = append(l.last, text)
	default:
		l.last = append(l.last[1:], text)
		l.omitted++
	}
}

// take empties the log.
func (l *log) take() []string {
	lines := l.first
	if l.omitted > 0 {
		lines = append(lines, fmt.Sprintf("… %d lines left out …", l.omitted))
	}
	lines = append(lines, l.last...)
	*l = log{}
	return lines
}

func cut(text []byte, width int) string {
	if len(text) > width {
		return strings.ToValidUTF8(string(text[:width]), "\uFFFD") + "…"
	}
	return strings.ToValidUTF8(string(text), "\uFFFD")
}

func excerpt(text []byte) string { return cut(bytes.TrimSpace(text), 80) }
