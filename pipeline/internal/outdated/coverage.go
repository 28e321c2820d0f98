package outdated

// @relation(TOR-RESULT-13, scope=file)

import (
	"cmp"
	"slices"
)

// measuredAnew words, for each file whose coverage some changes may alter, one of
// them: a change in the file, in what it depends on, or in the tests and the code
// that lead to it.
func (s *search) measuredAnew(c changes, a affected) map[string]string {
	if len(s.Project.Imported.Structural) == 0 {
		return nil
	}
	// The tests that a change affects lead to other code than before, as do those that are gone.
	callers, words := slices.Clone(c.changed), map[node]string{}
	for _, part := range s.partsOfTests() {
		n := s.code.nodes[part]
		if cause, isAffected := a.parts.from(n); isAffected && s.isTest[cause.file] {
			callers = append(callers, n)
			words[n] = cause.String() + " has changed"
		}
	}
	testChange := ""
	for _, n := range slices.Backward(c.changed) {
		words[n] = n.String() + " has changed"
		if s.isTest[n.file] {
			testChange = words[n]
		}
	}
	found := map[string]string{}
	note := func(file, change string) { found[file] = cmp.Or(found[file], change) }
	for _, n := range c.changed {
		note(n.file, words[n])
	}
	for _, part := range c.removed {
		change := part.String() + " has been removed"
		note(part.file, change)
		if s.isTest[part.file] {
			testChange = cmp.Or(testChange, change)
		}
		for _, name := range part.uses {
			callers = append(callers, node{name: name})
			words[node{name: name}] = change
		}
	}
	reached := s.code.dependencies(s.code.addAll(callers))
	for _, part := range s.code.partsOf(func(string) bool { return true }) {
		n := s.code.nodes[part]
		if cause, isAffected := a.parts.from(n); isAffected {
			note(n.file, words[cause])
		} else if caller, isReached := reached.from(n); isReached && !n.isRest() {
			note(n.file, words[caller])
		}
	}
	for _, path := range c.shifted {
		if !s.isTest[path] {
			note(path, "the code of "+path+" has moved to other lines")
		}
	}
	// Code that no test is known to reach may be reached by any.
	for path, file := range s.code.files {
		if !s.tested[path] && len(file.Parts) > 1 {
			note(path, testChange)
		}
	}
	return found
}

// staleCoverage finds a change that bears on a file that a report measures.
func (s *search) staleCoverage(report string, changes map[string]string) []Report {
	for _, tool := range s.Project.Imported.Structural {
		for _, path := range tool.Measured[report] {
			if changes[path] != "" {
				return []Report{{Change: changes[path]}}
			}
		}
	}
	return nil
}
