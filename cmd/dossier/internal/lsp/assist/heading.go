package assist

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/project"
)

var (
	numbered = lazy.Regexp(`^(.*\D)(\d{1,15})(\D*)$`)
	firstIDs = map[project.Level]string{project.System: "SYS-0", project.High: "HLR-0", project.Low: "LLR-0"}
)

// headingFor gives the marks and a fresh ID for a new requirement at a line, like those of its neighbour.
// taken holds the IDs that the same edit adds.
func headingFor(s *workspace.Snapshot, path string, line int, taken []string) (hashes, id string) {
	hashes = "###"
	neighbour := s.RequirementAt(path, line)
	if all := s.Requirements(path); neighbour == nil && len(all) > 0 {
		neighbour = all[0]
	}
	if neighbour != nil {
		t := s.Text(path)
		if own := strings.TrimSpace(headingLine.FindString(t.Of(t.Line(neighbour.Line)))); own != "" {
			hashes = own
		}
	}
	return hashes, freshID(s, modelID(s, entryOf(s, path, neighbour), neighbour), taken)
}

// modelID gives an ID of the form that a document uses.
func modelID(s *workspace.Snapshot, entry project.Documents, neighbour *project.Requirement) string {
	if neighbour != nil && numbered.MatchString(neighbour.ID) {
		return neighbour.ID
	}
	if pattern, err := syntax.Parse(entry.IDs, syntax.Perl); err == nil && numbered.MatchString(sample(pattern)) {
		return sample(pattern)
	}
	for _, r := range slices.Backward(s.Project.Requirements) {
		if r.Level == entry.Level && r.TierName == entry.Tier && numbered.MatchString(r.ID) {
			return r.ID
		}
	}
	if id := firstIDs[entry.Level]; id != "" {
		return id
	}
	return "REQ-0"
}

// sample writes a short text that a pattern matches.
func sample(pattern *syntax.Regexp) string {
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpCharClass:
		for _, r := range "0A" {
			for bounds := range slices.Chunk(pattern.Rune, 2) {
				if bounds[0] <= r && r <= bounds[1] {
					return string(r)
				}
			}
		}
		return string(pattern.Rune[:min(1, len(pattern.Rune))])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "0"
	case syntax.OpCapture, syntax.OpAlternate, syntax.OpPlus, syntax.OpStar:
		return sample(pattern.Sub[0])
	case syntax.OpRepeat:
		return strings.Repeat(sample(pattern.Sub[0]), pattern.Min)
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range pattern.Sub {
			text.WriteString(sample(part))
		}
		return text.String()
	}
	return ""
}

// freshID goes past every number of its form. A gap is not filled, since it may be that of a
// requirement that was withdrawn; so are those that are left out or only referred to.
func freshID(s *workspace.Snapshot, model string, taken []string) string {
	parts := numbered.FindStringSubmatch(model)
	stem, digits, suffix := parts[1], parts[2], parts[3]
	var highest uint64
	note := func(id string) {
		rest, isAlike := strings.CutPrefix(id, stem)
		n, err := strconv.ParseUint(strings.TrimSuffix(rest, suffix), 10, 63)
		if isAlike && err == nil {
			highest = max(highest, n)
		}
	}
	for _, id := range taken {
		note(id)
	}
	for _, r := range s.Project.Requirements {
		note(r.ID)
		for _, parent := range r.Parents {
			note(parent)
		}
	}
	for _, skipped := range s.Project.Skipped {
		_, id, _ := strings.Cut(skipped.What, " ")
		note(id)
	}
	width := 1
	if digits[0] == '0' {
		width = len(digits)
	}
	return fmt.Sprintf("%s%0*d%s", stem, width, highest+1, suffix)
}
