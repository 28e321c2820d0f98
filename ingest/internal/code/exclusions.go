package code

// @relation(TOR-COV-14, scope=file)

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
)

// An Exclusion is a stretch of a file that asks to be left out of coverage.
// Whether a tool obeyed it, only its report tells.
type Exclusion struct {
	Span
	// Marker is the text that asks for it.
	Marker string
	Scope  ExclusionScope
	// ByCompiler says that it acts on the compiler, and so on the reports of every tool.
	ByCompiler bool
}

// An ExclusionScope says what of its lines an exclusion leaves out.
type ExclusionScope uint8

// The scopes.
const (
	AllCode ExclusionScope = iota
	AllBranches
	SomeBranches
)

type reach uint8

const (
	ownLine reach = iota
	opens
	closes
	ownFunction
	// ownBlock takes in the lines indented under its own, as in Python.
	ownBlock
)

// markerKinds are the markers of lcov, gcovr, grcov, coverage.py, VectorCAST, CTC++,
// Bullseye and GNATcoverage.
var markerKinds = []struct {
	pattern *lazy.Pattern
	reach   reach
	scope   ExclusionScope
}{
	{lazy.Regexp(`\b[A-Z]+_EXCL_BR_(?:SOURCE|WITHOUT_HIT)\b`), ownLine, SomeBranches},
	{lazy.Regexp(`\b[A-Z]+_EXCL_BR_LINE\b`), ownLine, AllBranches},
	{lazy.Regexp(`\b[A-Z]+_EXCL_BR_START\b`), opens, AllBranches},
	{lazy.Regexp(`\b[A-Z]+_EXCL_BR_(?:STOP|END)\b`), closes, AllBranches},
	{lazy.Regexp(`\b[A-Z]+_(?:EXCL|UNREACHABLE)_LINE\b`), ownLine, AllCode},
	{lazy.Regexp(`\b[A-Z]+_EXCL_FUNCTION\b`), ownFunction, AllCode},
	{lazy.Regexp(`\b[A-Z]+_(?:EXCL|UNREACHABLE)_START\b|\bVCAST_DONT_INSTRUMENT_START\b` +
		`|\bCTC (?:SKIP|NO_COVERAGE)\b|\bBullseyeCoverage (?:save )?off\b|(?i:\bExempt_On\b)`), opens, AllCode},
	{lazy.Regexp(`\b[A-Z]+_(?:EXCL|UNREACHABLE)_(?:STOP|END)\b|\bVCAST_DONT_INSTRUMENT_END\b` +
		`|\bCTC END ?(?:SKIP|NO_COVERAGE)\b|\bBullseyeCoverage (?:on|restore)\b|(?i:\bExempt_Off\b)`), closes, AllCode},
	{lazy.Regexp(`(?i)\bpragma[:\s]?\s*no\s*cover\b`), ownBlock, AllCode},
	{lazy.Regexp(`(?i)\bpragma[:\s]?\s*no\s*branch\b`), ownLine, SomeBranches},
}

// markerWords spares most comments the patterns.
var markerWords = []string{"_EXCL_", "_UNREACHABLE_", "VCAST_", "CTC ", "Bullseye", "xempt_", "XEMPT_", "ragma",
	"RAGMA"}

// markers gathers the exclusions of one file, whose text it is given in order.
type markers struct {
	found   []Exclusion
	reaches []reach
	// open holds, for each scope, the region that has not ended.
	open map[ExclusionScope]Exclusion
}

func (m *markers) read(text string, line int) {
	if !slices.ContainsFunc(markerWords, func(word string) bool { return strings.Contains(text, word) }) {
		return
	}
	if m.open == nil {
		m.open = map[ExclusionScope]Exclusion{}
	}
	for _, kind := range markerKinds {
		marker := kind.pattern.FindString(text)
		region, isOpen := m.open[kind.scope]
		e := Exclusion{Span: Span{line, line}, Marker: marker, Scope: kind.scope}
		switch {
		case marker == "":
		case kind.reach == opens && !isOpen:
			m.open[kind.scope] = e
		case kind.reach == closes && isOpen:
			region.EndLine = max(region.Line, line-1)
			m.add(region, opens)
			delete(m.open, kind.scope)
		case kind.reach != opens && kind.reach != closes:
			m.add(e, kind.reach)
		}
	}
}

func (m *markers) add(e Exclusion, r reach) {
	m.found, m.reaches = append(m.found, e), append(m.reaches, r)
}

// close ends the open regions with the file.
func (m *markers) close(lastLine int) []Exclusion {
	for _, scope := range []ExclusionScope{AllCode, AllBranches} {
		if region, isOpen := m.open[scope]; isOpen {
			region.EndLine = lastLine
			m.add(region, opens)
		}
	}
	return m.found
}

// findMarkers reads the comments, pragmas and attributes of a file.
func (s *Survey) findMarkers(o *outliner, lang *language) {
	type remark struct {
		text string
		line int
	}
	var remarks []remark
	for _, c := range o.comments {
		for i, text := range strings.Split(o.text[c.start:c.end], "\n") {
			remarks = append(remarks, remark{text, int(c.line) + i})
		}
	}
	for _, d := range o.directives {
		if d.name == "pragma" {
			remarks = append(remarks, remark{d.operand, int(d.line)})
		}
	}
	for i, t := range o.tokens {
		if lang == ada && o.kind(i-1) == ',' && strings.EqualFold(o.str(i-2), "Xcov") {
			remarks = append(remarks, remark{o.str(i), int(t.line)})
		}
	}
	slices.SortStableFunc(remarks, func(a, b remark) int { return cmp.Compare(a.line, b.line) })
	var found markers
	for _, r := range remarks {
		found.read(r.text, r.line)
	}
	blockEnd := 0
	for i, e := range found.close(len(s.Lines)) {
		function := s.FunctionAt(e.Line)
		switch {
		case found.reaches[i] == ownFunction && function >= 0:
			e.Span = s.Functions[function].Span
		case found.reaches[i] == ownBlock && e.Line > blockEnd:
			blockEnd = s.blockEnd(e.Line)
			e.EndLine = blockEnd
		}
		s.Exclusions = append(s.Exclusions, e)
	}
	s.findAttributes(o)
}

// blockEnd returns the last line of code that is indented under a line.
func (s *Survey) blockEnd(line int) int {
	indent := func(line int) int { return len(s.Lines[line-1]) - len(strings.TrimLeft(s.Lines[line-1], " \t")) }
	end := line
	for next := line + 1; next <= len(s.Lines); next++ {
		if s.HoldsCode(next) && indent(next) <= indent(line) {
			break
		} else if s.HoldsCode(next) {
			end = next
		}
	}
	return end
}

// findAttributes finds the functions that the compiler is told not to instrument.
func (s *Survey) findAttributes(o *outliner) {
	for i, t := range o.tokens {
		marker := strings.Trim(o.str(i), "_")
		if marker == "coverage" && o.kind(i+1) == '(' && o.str(i+2) == "off" {
			marker = "coverage(off)"
		} else if marker != "no_profile_instrument_function" && marker != "no_coverage" {
			continue
		}
		if function := s.FunctionAt(int(t.line)); function >= 0 {
			s.Exclusions = append(s.Exclusions, Exclusion{Span: s.Functions[function].Span, Marker: marker,
				ByCompiler: true})
		}
	}
}

// testBuild matches a condition of #if that asks whether the build is for tests or coverage.
var testBuild = lazy.Regexp(`^(!?)[\s(]*(?:defined)?[\s(]*` +
	`(?:\w*(?:COVERAGE|GCOV|LCOV|UNIT_?TEST)\w*|TEST|TESTING)[\s)]*$`)

// findVariants lists the branches of #if. One that is compiled only when the build
// is not for tests is an exclusion too.
func (s *Survey) findVariants(o *outliner) {
	type openIf struct {
		from directive
		// excludes is the directive that keeps this branch from tests, and excludesRest
		// the one that keeps the later ones.
		excludes, excludesRest string
		// opening words the #if, and forTests says that only a build for tests has this branch.
		opening  string
		forTests bool
	}
	var open []openIf
	for _, d := range o.directives {
		s.Renumbered = s.Renumbered || d.name == "line"
		last := len(open) - 1
		if last >= 0 && (strings.HasPrefix(d.name, "el") || d.name == "endif") {
			branch := open[last]
			span := Span{int(branch.from.line) + 1, int(d.line) - 1}
			if span.Line <= span.EndLine {
				s.Variants = append(s.Variants, Variant{span, branch.from.within(branch.opening), branch.forTests})
			}
			if span.Line <= span.EndLine && branch.excludes != "" {
				s.Exclusions = append(s.Exclusions, Exclusion{Span: span, Marker: branch.excludes, ByCompiler: true})
			}
			open[last] = openIf{
				from: d, excludes: branch.excludesRest, excludesRest: branch.excludesRest,
				opening: branch.opening, forTests: branch.excludes != "" && branch.excludesRest == "",
			}
		}
		if last >= 0 && d.name == "endif" {
			open = open[:last]
		}
		if !strings.HasPrefix(d.name, "if") {
			continue
		}
		branch := openIf{from: d, opening: "#" + d.name + " " + d.operand}
		match := testBuild.FindStringSubmatch(d.operand)
		if match != nil && (d.name == "ifndef" || match[1] == "!") {
			branch.excludes = branch.opening
		} else if match != nil {
			branch.excludesRest = "the #else of " + branch.opening
			branch.forTests = true
		}
		open = append(open, branch)
	}
}

// within words the directive of a branch, given the #if that it belongs to.
func (d directive) within(opening string) string {
	if d.name == "else" {
		return "the #else of " + opening
	}
	return "#" + d.name + " " + d.operand
}
