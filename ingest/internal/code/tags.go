package code

// @relation(TOR-TAG-1, scope=file)

import (
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/project"
)

// A role is the kind of file that a tag is meant for.
type role byte

const (
	either role = iota // the peers' tags do not say
	implements
	verifies
	excludes // the tag's id is the reason why a function names no requirement
)

// A tag is one requirement ID in a comment.
type tag struct {
	id           string
	offset, line int32
	role         role
	// scope is StrictDoc's: "file", "range_start", "range_end" or another.
	scope string
	// on is the declaration that it is about, if it is about one.
	on project.Span
}

// A tagReader finds the tags of a file's comments.
type tagReader struct {
	tags []tag
	// malformed is told of what looks like a tag and is none.
	malformed func(line int32, message, remedy string)

	text    string // the comment
	comment comment
	// skipping is set where StrictDoc's @relation(skip, …) has switched its markers off.
	skipping bool
	counted  int // the offset in text of which comment.line is the line
}

// openFastTrace matches impl->dsn~name~1 in square brackets, also with a name of its
// own before the arrow and with needs after the revision. Its id keeps the type and
// the revision, since only the requirements can tell what it names.
var openFastTrace = lazy.Regexp(
	`^\[\s*([a-zA-Z]+)(?:~[\w.-]*~\d+)?\s*->\s*([a-zA-Z]+~[\pL\w.-]+~\d+)\s*(>>[\w\s,]*)?\]`)

// almostOpenFastTrace matches such a tag also where its type or revision is missing or misspelt.
var almostOpenFastTrace = lazy.Regexp(`^\[ *[a-zA-Z]+ *-> *[\pL\w.-]+~[\pL\w.~-]* *\]`)

// @implements TOR-TAG-11
func (r *tagReader) read(file string, c comment) {
	r.text, r.comment, r.counted = file[c.start:c.end], c, 0
	for i := 0; i < len(r.text); i++ {
		switch r.text[i] {
		case '@':
			if i == 0 || !isWordByte[r.text[i-1]] {
				r.command(i)
			}
		case '[':
			if near := r.text[i:min(len(r.text), i+400)]; strings.IndexByte(near, '~') > 0 {
				if match := openFastTrace.FindStringSubmatch(near); match != nil {
					r.cover(match, i)
				} else if written := almostOpenFastTrace.FindString(near); written != "" {
					r.malformed(r.lineAt(i), written+" is not a whole tag, so it links nothing",
						"write it with a type, a name and a revision, as in [impl->dsn~name~1]")
				}
			}
		case ':':
			if strings.HasSuffix(r.text[:i], "lobster-trace") {
				r.list("lobster-trace:", i+1, either, true)
			} else if strings.HasSuffix(r.text[:i], "lobster-exclude") {
				r.exclusion(i + 1)
			}
		case '\\':
			if strings.HasPrefix(r.text[i:], `\llr `) {
				r.list(`\llr`, i+len(`\llr`), either, false)
			}
		}
	}
}

func (r *tagReader) lineAt(i int) int32 {
	if i < r.counted {
		return r.comment.line - int32(strings.Count(r.text[i:r.counted], "\n"))
	}
	r.comment.line += int32(strings.Count(r.text[r.counted:i], "\n"))
	r.counted = i
	return r.comment.line
}

func (r *tagReader) add(id string, at int, role role, scope string) {
	// A copy, so that the tag does not keep the whole file in memory.
	r.tags = append(r.tags, tag{
		id: strings.Clone(id), offset: r.comment.start + int32(at), line: r.lineAt(at), role: role, scope: scope,
	})
}

// @implements TOR-TAG-5
func (r *tagReader) command(at int) {
	end := at + 1
	for end < len(r.text) && isWordByte[r.text[end]] {
		end++
	}
	switch name := strings.ToLower(r.text[at:end]); name {
	case "@implements":
		r.list(name, end, implements, false)
	case "@verifies":
		r.list(name, end, verifies, false)
	case "@llr":
		r.list(name, end, either, false)
	case "@relation":
		r.relation(end)
	case "@implement", "@implemented", "@impl", "@implments", "@verify", "@verified", "@verifys", "@verfies":
		if id, _ := r.wordAt(r.skip(end, " \t:")); strings.ContainsAny(id, "0123456789") {
			r.malformed(r.lineAt(at), name+" is not a tag, so "+id+" is not linked", "write @implements in sources and @verifies in tests")
		}
	}
}

func (r *tagReader) skip(i int, set string) int {
	for i < len(r.text) && strings.IndexByte(set, r.text[i]) >= 0 {
		i++
	}
	return i
}

// margin is what may stand between the words of a list that runs over lines.
const margin = " \t\n*/!#-\\;@"

// wordAt returns the ID-like word at i, without the full stop of a sentence.
func (r *tagReader) wordAt(i int) (string, int) {
	end := i
	for end < len(r.text) && (isWordByte[r.text[end]] || r.text[end] == '-' || r.text[end] == '.') {
		end++
	}
	return strings.TrimRight(r.text[i:end], ".-"), end
}

// looksLikeID tells an ID from a word of prose. IDs of other tools need not
// hold a digit.
func looksLikeID(s string) bool {
	if s != "" && isDigit(s[len(s)-1]) {
		return true
	}
	return strings.ContainsAny(s, "0123456789_.") || len(s) > 1 && s == strings.ToUpper(s) || strings.Contains(s, "-") && s != strings.ToLower(s)
}

// list reads IDs up to the first word of prose. After a comma it goes on into
// the next line.
//
// @implements TOR-TAG-5
func (r *tagReader) list(keyword string, i int, role role, anyWord bool) {
	id, end := r.wordAt(r.skip(i, " \t:({["))
	if id == "" || !anyWord && !looksLikeID(id) {
		r.malformed(r.lineAt(i), keyword+" is not followed by a requirement's ID", "write the IDs on the same line, as in "+keyword+" LLR-1, LLR-2")
		return
	}
	for {
		r.add(id, i, role, "")
		i = r.skip(end, " \t")
		separated := i < len(r.text) && strings.IndexByte(",;&", r.text[i]) >= 0
		if separated {
			i = r.skip(i+1, margin)
		}
		if strings.HasPrefix(r.text[i:], "and ") {
			i, separated = r.skip(i+3, " \t"), true
		}
		if below := r.skip(i, margin); !separated && strings.HasPrefix(r.text[i:], "\n") && r.continuesList(id, below) {
			i = below
		}
		next, nextEnd := r.wordAt(i)
		sameSeries := next != "" && next[0] == id[0] && strings.ContainsAny(next, "0123456789")
		listed := separated && looksLikeID(next) && next != "e.g" && next != "i.e"
		if !sameSeries && !listed {
			r.warnOfRest(keyword, id, i)
			return
		}
		id, end = next, nextEnd
	}
}

// continuesList reports whether a line holds nothing but IDs of the same series
// as the last one on the line before.
func (r *tagReader) continuesList(last string, i int) bool {
	series := strings.TrimRight(last, "0123456789")
	if series == last || !strings.HasPrefix(r.text[i:], series) {
		return false
	}
	line, _, _ := strings.Cut(r.text[i:], "\n")
	for word := range strings.FieldsFuncSeq(line, func(c rune) bool { return strings.ContainsRune(" \t,;*/", c) }) {
		if !strings.ContainsAny(word, "0123456789") || strings.HasSuffix(word, ":") {
			return false
		}
	}
	return true
}

// warnOfRest speaks up where a list goes on in a way that is not read, as in
// "LLR-1 to LLR-5" or "LLR-1 (in part), LLR-2".
//
// @implements TOR-TAG-5
func (r *tagReader) warnOfRest(keyword, last string, i int) {
	if i == len(r.text) || r.text[i] == '\n' {
		return
	}
	series := strings.TrimRight(last, "0123456789")
	rest, _, _ := strings.Cut(r.text[i:min(len(r.text), i+200)], "\n")
	rest, _, _ = strings.Cut(rest, "@")
	if at := strings.Index(rest, series); series != last && len(series) > 1 && at >= 0 {
		if id, _ := r.wordAt(i + at); len(id) > len(series) && isDigit(id[len(series)]) {
			r.malformed(r.lineAt(i), id+" stands after the end of the list of "+keyword+", so it is not linked", "list every ID, with only commas between them")
		}
	}
}

// relation reads the arguments of StrictDoc's marker: (ID, ID, scope=function, role=…).
//
// @implements TOR-TAG-11
func (r *tagReader) relation(at int) {
	open := r.skip(at, " \t")
	if open == len(r.text) || r.text[open] != '(' && r.text[open] != '{' {
		return
	}
	var ids []string
	scope, mentioned := "", false
	if n := strings.IndexAny(r.text[open+1:], ")}@"); n >= 0 && r.text[open+1+n] != '@' {
		mentioned = r.inSentence(at-len("@relation"), open+n+2)
		for argument := range strings.SplitSeq(r.text[open+1:open+1+n], ",") {
			key, value, named := strings.Cut(strings.Trim(argument, margin), "=")
			if !named && key != "" {
				ids = append(ids, key)
			} else if strings.TrimSpace(key) == "scope" {
				scope = strings.TrimSpace(value)
			}
		}
	}
	switch {
	case len(ids) == 1 && ids[0] == "skip" && !mentioned:
		r.skipping = scope == "range_start" || scope == "file"
		return
	case r.skipping:
		return
	case mentioned:
		if strings.ContainsAny(strings.Join(ids, ""), "0123456789") {
			r.malformed(r.lineAt(at), "@relation stands inside a sentence, so it links nothing", "give it a line of its own")
		}
		return
	case len(ids) == 0:
		r.malformed(r.lineAt(at), "@relation names no requirement, or is not closed", "write @relation(LLR-1, scope=function)")
	}
	for _, id := range ids {
		if id != "skip" {
			r.add(id, at, either, scope)
		}
	}
}

// inSentence reports whether prose stands on both sides of a stretch of one line, which is then only spoken of.
func (r *tagReader) inSentence(start, end int) bool {
	const reach = 200
	before := r.text[max(start-reach, 0):start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ := strings.Cut(r.text[end:min(end+reach, len(r.text))], "\n")
	isProse := func(s string) bool { return !strings.Contains(s, "@") && strings.ContainsFunc(s, unicode.IsLetter) }
	return isProse(before) && isProse(after)
}

// cover adds a match of openFastTrace.
func (r *tagReader) cover(match []string, at int) {
	meant := either
	if strings.Contains(match[1], "test") {
		meant = verifies
	} else if match[1] == "impl" {
		meant = implements
	}
	r.add(match[1]+"->"+match[2], at, meant, "")
	if match[3] != "" {
		r.malformed(r.lineAt(at), "what the tag for "+match[2]+" needs after >> is not demanded",
			"add those types to the Needs of an item in a document")
	}
}

// exclusion reads the reason after LOBSTER's "lobster-exclude:".
func (r *tagReader) exclusion(at int) {
	reason, _, _ := strings.Cut(r.text[at:], "\n")
	reason = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(reason), "*/"))
	if reason == "" {
		r.malformed(r.lineAt(at), "lobster-exclude: gives no reason, so it has no effect", "write it on the same line")
		return
	}
	r.add(reason, at, excludes, "")
}
