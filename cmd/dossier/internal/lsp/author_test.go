package lsp_test

import (
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

// An author is a session with one document in hand.
type author struct {
	*session
	path string
}

func (s *session) offered(path, words string) []protocol.CompletionItem {
	s.t.Helper()
	items, err := s.Completions(path, words)
	s.must(err)
	return items
}

func (s *session) fixes(path, words string) []string {
	s.t.Helper()
	titles, _, err := s.Fixes(path, words)
	s.must(err)
	return titles
}

func (s *session) fix(path, words, title string) {
	s.t.Helper()
	if err := s.Fix(path, words, title); err != nil {
		s.t.Fatal(err, s.shown())
	}
}

// raised lists the diagnostics of some rules.
func (s *session) raised(rules ...string) []string {
	s.t.Helper()
	return slices.DeleteFunc(s.shown(), func(line string) bool { return !slices.Contains(rules, strings.Fields(line)[1]) })
}

// isSound fails for an error, or for what speaks against the meaning of a requirement.
func (s *session) isSound(path string) {
	s.t.Helper()
	found := s.raised("error", "nearly-template", "undefined-value", "duplicate-id", "conflict",
		"unreachable-requirement", "null-dereference")
	if len(found) > 0 {
		all, _ := s.Settled()
		s.t.Fatalf("%q in\n%s\n%v", found, s.Text(path), all[path])
	}
}

const twoLevels = `[project]
name = "Pump"
software_level = "C"

[[documents]]
level = "system"
paths = ["system.md"]

[[documents]]
level = "high"
paths = ["pump.md"]
templates = true
`

func startPump(t testing.TB, text string, more map[string]string) author {
	files := map[string]string{
		"dossier.toml": twoLevels,
		"system.md":    "### SYS-1: Guard the pump\nThe pump shall not run too fast.\n",
		"pump.md":      text,
	}
	for path, text := range more {
		files[path] += text
	}
	a := author{start(t, files), "pump.md"}
	a.must(a.Open(a.path, text))
	return a
}
