package drafting

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/harness/internal/cunit"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

const preamble = `# Interface

Drafted from the C code by ` + "`dossier interface`" + `. Review it against the design. Narrow the ranges, directions and
lengths to what callers may rely on, and leave each Declaration as it is: a later draft keeps your changes.
`

// A block is a heading and all up to the next.
type block struct {
	text        string
	requirement *project.Requirement // nil for a section
}

type blocks []block

var (
	heading     = lazy.Regexp(`^#{1,6}\s`)
	lastID      = lazy.Regexp(`\n*<!-- The last ID given is (\S*?)(\d+)\. -->\n*`)
	numbered    = lazy.Regexp(`^(.*?)(\d+)$`)
	declaration = lazy.Regexp(`(?im)^([-*+] +\**` + declarationKey + `\**:\**).*(\n[ \t]+\S.*)*`)
)

func (d *drafter) split() blocks {
	if strings.TrimSpace(d.Old) == "" {
		return blocks{{text: preamble}}
	}
	byLine := map[int]*project.Requirement{}
	for _, r := range d.project.Requirements {
		if r.File == d.Path {
			byLine[r.Line] = r
		}
	}
	var all blocks
	for i, line := range strings.SplitAfter(d.Old, "\n") {
		if i == 0 || byLine[i+1] != nil || heading.MatchString(line) {
			all = append(all, block{requirement: byLine[i+1]})
		}
		if !lastID.MatchString(line) {
			all[len(all)-1].text += line
		}
	}
	return all
}

func (all blocks) section(k kind) int {
	return slices.IndexFunc(all, func(b block) bool {
		title, _, _ := strings.Cut(b.text, "\n")
		return b.requirement == nil && strings.TrimSpace(strings.TrimLeft(title, "#")) == string(k)
	})
}

// withSection adds a heading if need be, before those that follow it.
func (all blocks) withSection(k kind) blocks {
	if all.section(k) >= 0 {
		return all
	}
	at := len(all)
	for _, later := range sections[slices.Index(sections, k):] {
		if i := all.section(later); i >= 0 {
			at = min(at, i)
		}
	}
	return slices.Insert(all, at, block{text: "## " + string(k)})
}

func (all blocks) with(k kind, b block) blocks {
	all = all.withSection(k)
	end := all.section(k) + 1
	for end < len(all) && all[end].requirement != nil {
		end++
	}
	return slices.Insert(all, end, b)
}

// An editor changes the file, and keeps account.
type editor struct {
	*drafter
	blocks      blocks
	differences []Difference
	prefix      string
	number      int // of the last ID given, which is never given again
}

func (d *drafter) edit(omitted []cunit.Omission) Draft {
	e := &editor{drafter: d, blocks: d.split(), prefix: "IF-"}
	e.findLastID()
	for _, it := range d.items {
		switch {
		case it.old == nil:
			e.add(it)
		case declared(it.old) == byHand:
			it.differences = nil
		default:
			e.update(it)
		}
	}
	e.removeStale()
	e.listOmitted(omitted)
	draft := Draft{Text: d.Old, Differences: e.differences}
	var texts []string
	for _, b := range e.blocks {
		texts = append(texts, strings.TrimRight(b.text, "\n"))
		if b.requirement != nil {
			draft.IDs = append(draft.IDs, b.requirement.ID)
		}
	}
	if d.Old == "" || slices.ContainsFunc(e.differences, func(each Difference) bool { return each.Mended }) {
		texts = append(texts, fmt.Sprintf("<!-- The last ID given is %s%d. -->\n", e.prefix, e.number))
		draft.Text = strings.Join(texts, "\n\n")
	}
	return draft
}

// findLastID follows the user, who may have renamed the IDs.
func (e *editor) findLastID() {
	for _, b := range e.blocks {
		if declared(b.requirement) != "" && numbered.MatchString(b.requirement.ID) {
			e.prefix = numbered.FindStringSubmatch(b.requirement.ID)[1]
		}
	}
	given := [][]string{lastID.FindStringSubmatch(e.Old)}
	for _, r := range e.project.Requirements {
		given = append(given, numbered.FindStringSubmatch(r.ID))
	}
	for _, id := range given {
		if id != nil && id[1] == e.prefix {
			number, _ := strconv.Atoi(id[2]) // 0 if it is too long to be met
			e.number = max(e.number, number)
		}
	}
}

func (e *editor) note(at diag.Position, name, message string) {
	at.Column = 0
	e.differences = append(e.differences, Difference{Position: at, Name: name, Message: message, Mended: at.File == e.Path})
}

const derived = "- Derived: yes\n- Rationale: The C code declares it.\n"

func (e *editor) add(it *item) {
	e.number++
	id := e.prefix + strconv.Itoa(e.number)
	text := fmt.Sprintf("### %s: %s\n- %s: `%s`\n", id, written(it.name), declarationKey, it.declaration)
	if e.Derived {
		text += derived
	}
	e.blocks = e.blocks.with(it.kind, block{text: text + "\n" + it.text, requirement: &project.Requirement{ID: id}})
	e.note(diag.Position{File: e.Path}, it.name, "it is new in the code")
}

func (e *editor) update(it *item) {
	for _, message := range it.differences {
		e.note(it.old.Position, it.name, message)
	}
	i := slices.IndexFunc(e.blocks, func(b block) bool { return b.requirement == it.old })
	if i < 0 || len(it.differences) == 0 {
		return
	}
	title, rest, _ := strings.Cut(e.blocks[i].text, "\n")
	attributes := attributesIn(rest)
	line := fmt.Sprintf("- %s: `%s`", declarationKey, it.declaration)
	if declaration.MatchString(attributes) {
		attributes = declaration.ReplaceAllLiteralString(attributes, line)
	} else {
		attributes += line + "\n"
	}
	e.blocks[i].text = title + "\n" + attributes + "\n" + it.text
}

// attributesIn cuts off a data requirement's text, which never starts as a list does.
func attributesIn(body string) string {
	var attributes string
	for line := range strings.Lines(body) {
		isText := !slices.ContainsFunc([]string{"- ", "* ", "+ ", " ", "\t", "\n", "=", "--", "<!--"},
			func(start string) bool { return strings.HasPrefix(line, start) })
		if isText {
			break
		}
		attributes += line
	}
	if strings.TrimSpace(attributes) == "" {
		return ""
	}
	return strings.TrimRight(attributes, "\n") + "\n"
}

// removeStale removes what was drafted and is gone from the code. A type stays
// while another requirement uses it.
func (e *editor) removeStale() {
	current := map[*project.Requirement]*item{}
	for _, it := range e.items {
		current[it.old] = it
	}
	var stale []*project.Requirement
	used := map[string]bool{}
	for _, r := range e.project.Requirements {
		switch it := current[r]; {
		case it == nil && declared(r) != "" && declared(r) != byHand && r.Template.IsData():
			stale = append(stale, r)
		case it != nil && len(it.differences) > 0 && r.File == e.Path:
			noteTypes(it.text, used)
		case r.Template.IsData():
			noteTypes(r.Text, used)
		}
	}
	// A type is drafted before those that hold it.
	for _, r := range slices.Backward(stale) {
		name := subject.FindStringSubmatch(r.Text)[1]
		if used[name] && (r.Template == project.SimpleType || r.Template == project.CompositeType) {
			noteTypes(r.Text, used)
			continue
		}
		e.note(r.Position, name, "the unit no longer has it")
		e.blocks = slices.DeleteFunc(e.blocks, func(b block) bool { return b.requirement == r })
	}
}

var (
	subject = lazy.Regexp(`(?i)^(?:\W*the\s)?\W*(\w*)`)
	typeUse = lazy.Regexp(`(?i)(?:of\s+type|array\s+of\s+\d+(?:\s+elements)?(?:\s+of\s+type)?)\W+(\w+)`)
)

func noteTypes(text string, used map[string]bool) {
	for _, found := range typeUse.FindAllStringSubmatch(text, -1) {
		used[found[1]] = true
	}
}

var omission = lazy.Regexp("(?m)^[-*+] +`(.+?)`: (.*?) *$")

// listOmitted gives no lines, which would differ after any edit of the code.
func (e *editor) listOmitted(omitted []cunit.Omission) {
	var old string
	if i := e.blocks.section(notDrafted); i >= 0 {
		old = e.blocks[i].text
		e.blocks = slices.Delete(e.blocks, i, i+1)
	}
	var was, lines []string
	for _, found := range omission.FindAllStringSubmatch(old, -1) {
		name, reason := found[1], strings.TrimSuffix(found[2], ".")
		was = append(was, omissionLine(name, reason))
		if !slices.ContainsFunc(omitted, func(o cunit.Omission) bool { return o.Name == name && o.Reason == reason }) {
			e.note(diag.Position{File: e.Path}, name, "it is no longer so that "+reason)
		}
	}
	for _, o := range omitted {
		line := omissionLine(o.Name, o.Reason)
		if slices.Contains(lines, line) {
			continue
		}
		lines = append(lines, line)
		if !slices.Contains(was, line) {
			e.note(diag.Position{File: e.Path}, o.Name, "it is new among what cannot be drafted: "+o.Reason)
		}
	}
	if len(lines) > 0 {
		text := fmt.Sprintf("## %s\n\nNo requirement can speak of these.\n\n%s", notDrafted, strings.Join(lines, "\n"))
		e.blocks = append(e.blocks, block{text: text})
	}
}

func omissionLine(name, reason string) string { return fmt.Sprintf("- `%s`: %s.", name, reason) }
