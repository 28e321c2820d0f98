package code

// @relation(TOR-TAG-1, scope=file)

import (
	"slices"
	"sort"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/project"
)

// attach gives each tag to the functions and prototypes that it belongs to,
// and keeps the others for the file.
//
// @implements TOR-TAG-4
func (s *scanner) attach() {
	reader := tagReader{malformed: func(line int32, message, remedy string) { s.notice(malformedTag, line, message, remedy) }}
	var around []int // the items that have started and not ended, outermost first
	ranges := map[string]tag{}
	next := 0
	s.firstTags = slices.Grow(s.firstTags[:0], len(s.items))[:len(s.items)]
	for i := range s.items {
		if s.items[i].tags == nil {
			s.items[i].tags = s.firstTags[i : i : i+1]
		}
	}
	following := 0 // the first token after the comment
	for _, c := range s.comments {
		reader.tags = reader.tags[:0]
		if reader.read(s.text, c); len(reader.tags) == 0 {
			continue
		}
		if c.disabled {
			s.notice(strayTag, reader.tags[0].line, "the tag stands in code that #if leaves out, so it does not count", "remove the dead code, or the tag")
			continue
		}
		for ; next < len(s.items) && s.items[next].start <= c.start; next++ {
			if s.items[next].end > c.start {
				around = append(around, next)
			}
		}
		around = slices.DeleteFunc(around, func(i int) bool { return s.items[i].end <= c.start })
		for following < len(s.tokens) && s.tokens[following].start < c.start {
			following++
		}
		owner := s.owner(c, around, next, following)
		for _, t := range reader.tags {
			if owner >= 0 && t.scope != "file" && t.scope != "range_start" {
				t.on = project.Span{Line: int(s.items[owner].line), EndLine: int(s.items[owner].endLine)}
			}
			switch start, started := ranges[t.id]; {
			case t.scope == "file":
				s.spread(t, 0, int32(len(s.text)))
			case t.scope == "range_start" && !started && s.holder(around, function) < 0:
				ranges[t.id] = t
			case t.scope == "range_end":
				if started {
					start.on = project.Span{Line: int(start.line), EndLine: int(t.line)}
					s.spread(start, start.offset, t.offset)
					delete(ranges, t.id)
				}
			case owner < 0:
				s.notice(strayTag, t.line, "no function follows or holds the tag for "+t.id, "move it above the function that it is about")
				s.loose = append(s.loose, t)
			case s.items[owner].start > t.offset && holdsDefinition(s.text[t.offset:s.items[owner].start]):
				s.notice(strayTag, t.line, "the function after the tag for "+t.id+" is commented out or under #if 0", "restore the function, or remove the tag")
				s.loose = append(s.loose, t)
			case s.items[owner].kind == class:
				s.spread(t, s.items[owner].start, s.items[owner].end)
			case s.items[owner].kind == declaration:
				s.loose = append(s.loose, t)
			default:
				s.items[owner].tags = append(s.items[owner].tags, t)
			}
		}
	}
	for _, t := range ranges {
		s.notice(malformedTag, t.line, "the range of "+t.id+" has no end", "close it with @relation("+t.id+", scope=range_end)")
		s.loose = append(s.loose, t)
	}
}

// definition matches the head of a function, also behind the marks of a comment.
var definition = lazy.Regexp(`(?m)^[\s/*#-]*(?:` +
	`(?:\w[\w:<>*& ]*[\s*&][\w:]+|[A-Z_]+)\s*\([^;{}]*\)[\s\w/*]*\{|` +
	`(?:pub |async )*(?:def|fn|func) \w+\(|(?i:(?:procedure|function) \w+(?:\s*\([^)]*\))?(?: return [\w.]+)? is\b))`)

// holdsDefinition reports whether what lies between a tag and the next function
// is a function that was switched off. The tag is that one's, and must not pass
// to the next, whose result would then verify what it does not test.
//
// @implements TOR-TAG-4
func holdsDefinition(between string) bool {
	return strings.Count(between, "\n") > 1 && definition.MatchString(between)
}

// holder returns the innermost item of a kind, or -1.
func (s *scanner) holder(around []int, kind itemKind) int {
	for _, i := range slices.Backward(around) {
		if s.items[i].kind == kind {
			return i
		}
	}
	return -1
}

// owner returns the item that a comment is about, or -1. next is the first
// item after it, and following the first token.
func (s *scanner) owner(c comment, around []int, next, following int) int {
	leadsUp := next < len(s.items) && following < len(s.tokens) && s.items[next].start == s.tokens[following].start
	sameLine := leadsUp && !strings.Contains(s.text[c.end:max(c.end, s.items[next].start)], "\n")
	if previous := next - 1; previous >= 0 && s.items[previous].end <= c.start && !sameLine && s.trails(c, &s.items[previous]) &&
		(s.items[previous].kind != declaration || s.holder(around, function) < 0) {
		return previous
	}
	if holder := s.holder(around, function); holder >= 0 {
		if leadsUp && s.items[next].kind <= prototype && s.items[next].start < s.items[holder].end && s.alone(int(c.start)) {
			return next // a nested subprogram
		}
		return holder
	}
	if holder := s.holder(around, prototype); holder >= 0 {
		return holder
	}
	if holder := s.holder(around, class); holder >= 0 {
		isDocstring := following < len(s.tokens) && s.tokens[following].start == c.start
		if isDocstring || c.start < s.items[holder].opens || next == len(s.items) || s.items[next].start >= s.items[holder].end {
			return holder
		}
	} else if holder := s.holder(around, declaration); holder >= 0 {
		return holder
	}
	if next == len(s.items) {
		return -1
	}
	return next
}

// trails reports whether a comment is about the item before it: it starts on
// the item's last line or, in Ada, hangs under a declaration with a gap below.
func (s *scanner) trails(c comment, it *item) bool {
	if c.line == it.endLine {
		return true
	}
	if !s.language.docAfter || it.kind != prototype || c.line != it.endLine+1 {
		return false
	}
	below, _, _ := strings.Cut(strings.TrimPrefix(s.text[c.end:], "\n"), "\n")
	below = strings.ToLower(strings.TrimSpace(below))
	return below == "" || below == "private" || strings.HasPrefix(below, "end ")
}

// spread gives a tag to every function and prototype that starts in a stretch.
func (s *scanner) spread(t tag, from, to int32) {
	t.scope = shared
	given := false
	for i := sort.Search(len(s.items), func(i int) bool { return s.items[i].start >= from }); i < len(s.items) && s.items[i].start < to; i++ {
		if it := &s.items[i]; it.kind == function || it.kind == prototype && from > 0 {
			it.tags, given = append(it.tags, t), true
		}
	}
	if !given {
		s.loose = append(s.loose, t)
	}
}

// shared is the scope of a tag that is about several functions.
const shared = "shared"
