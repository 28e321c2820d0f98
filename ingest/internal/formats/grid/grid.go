// Package grid reads requirements from the rows of a table, whether that is a
// CSV file, a sheet or a table in Word.
package grid

// @relation(TOR-READ-5, TOR-READ-6, scope=file)

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
)

// HeaderRows is the number of rows with content among which the header must be.
const HeaderRows = 100

// MaxCells bounds a sheet or a CSV file.
const MaxCells = 20_000_000

// A Cell is a cell that has content. Columns count from 0.
type Cell struct {
	Column int
	Text   string
	// Struck is what is crossed out; Text lacks it.
	Struck string
	// Continued marks a copy of the cell above, with which this one is merged,
	// and Wide one that is merged with those to its right.
	Continued, Wide bool
	// Broken says what is wrong with a cell whose formula has no value.
	Broken string
}

// A Row holds its cells in order of column.
type Row struct {
	At    diag.Position
	Cells []Cell
}

// Text joins the row's own cells.
func (r Row) Text() string {
	var parts []string
	for _, c := range r.Cells {
		if text := strings.TrimSpace(c.Text); text != "" && !c.Continued {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, " | ")
}

// Demands reports whether any of the rows says "shall".
func Demands(rows []Row) bool {
	return slices.ContainsFunc(rows, func(r Row) bool {
		return slices.ContainsFunc(r.Cells, func(c Cell) bool { return document.IndexShall(c.Text) >= 0 })
	})
}

// Names returns the row's text by column.
func (r Row) Names() []string {
	var names []string
	for _, c := range r.Cells {
		names = append(names, make([]string, max(c.Column+1-len(names), 0))...)
		names[c.Column] = strings.Join(strings.Fields(c.Text), " ")
	}
	return names
}

func (r Row) cell(column int) Cell {
	if i := slices.IndexFunc(r.Cells, func(c Cell) bool { return c.Column == column }); i >= 0 {
		return r.Cells[i]
	}
	return Cell{}
}

// A Table is rows with a header.
type Table struct {
	// Names are those of the columns, and Header the index of their row.
	Names  []string
	Header int
	rows   []Row
	roles  []document.Role
	id     int
}

// Find looks for a header that names an ID and a text, or failing that a title.
func Find(rows []Row, columns map[string]string) (Table, bool) {
	for _, wording := range []document.Role{document.Text, document.Title} {
		for i, row := range rows[:min(len(rows), HeaderRows)] {
			if t, ok := header(row.Names(), columns, wording); ok {
				// A header of two rows has its finer names in the second.
				if t.rows, t.Header = rows, i; i+1 < len(rows) && rows[i+1].cell(t.id).Continued {
					names := rows[i+1].Names()
					if finer, ok := header(names, columns, wording); ok {
						finer.rows, finer.Header = rows, i+1
						return finer, true
					}
				}
				return t, true
			}
		}
	}
	return Table{}, false
}

func header(names []string, columns map[string]string, wording document.Role) (Table, bool) {
	t := Table{Names: names, roles: document.Roles(names, columns)}
	t.id = slices.Index(t.roles, document.ID)
	text := slices.Index(t.roles, wording)
	if t.id < 0 || text < 0 {
		return t, false
	}
	t.roles[text] = document.Text
	for i := t.id + 1; i < len(names); i++ {
		if t.roles[i] == document.ID {
			t.roles[i] = ""
		}
	}
	_, parentsSet := columns[string(document.Parents)]
	_, methodSet := columns["verification"]
	for i, name := range names {
		switch name = document.Fold(name); {
		case t.roles[i] != "":
		case !parentsSet && upward.MatchString(name):
			t.roles[i] = document.Parents
		case !methodSet && name == "verificationmethod":
			// Beside this one, a column named Verification describes the procedure.
			if other := slices.Index(t.roles, "verification"); other >= 0 {
				t.roles[other] = ""
			}
			t.roles[i] = "verification"
		}
	}
	return t, true
}

// upward matches the names that can only mean parents, so that each such column
// counts. "Traces to" beside another may as well lead down.
var upward = lazy.Regexp(`^(parent(s|ids?|req(uirement)?(s|ids?)?)?|satisfies|refines|derivedfrom)$`)

// HasIDs reports whether any row under the header has an ID in the form that
// Markdown demands, unlike the numbers of a list of changes.
func (t Table) HasIDs() bool {
	return slices.ContainsFunc(t.rows[t.Header+1:], func(r Row) bool {
		id, rest := document.CutID(strings.TrimSpace(r.cell(t.id).Text))
		return id != "" && rest == ""
	})
}

// Plain reports whether the column of IDs holds IDs alone. In Word, a column
// named Requirement may hold the ID and the wording together.
func (t Table) Plain() bool {
	return !slices.ContainsFunc(t.rows[t.Header+1:], func(r Row) bool {
		c := r.cell(t.id)
		return !c.Wide && document.IndexShall(c.Text) >= 0
	})
}

// Read adds the table's requirements to a set, under the given headings.
func (t Table) Read(in document.Input, section []string, set *document.Set, problems *diag.List) {
	t.describe(set)
	for _, row := range t.rows[:t.Header] {
		if text := row.Text(); text != "" {
			set.Pass(row.At, "row", text, "it stands above the header")
		}
	}
	var (
		outline document.Outline
		// open is whether the last item of the set takes rows merged with its ID.
		open bool
	)
	for i, name := range section {
		outline.Enter(i-len(section), name)
	}
	for _, row := range t.rows[t.Header+1:] {
		id := row.cell(t.id)
		if row.Text() == "" && !slices.ContainsFunc(row.Cells, func(c Cell) bool { return c.Struck+c.Broken != "" }) {
			continue
		}
		if id.Continued && open {
			t.fill(&set.Items[len(set.Items)-1], row, true, set, problems)
			continue
		}
		open = false
		if again, ok := t.repeated(row, in.Entry.Columns); ok {
			t.Names, t.roles, t.id = again.Names, again.roles, again.id
			set.Skip(row.At, "row", "it repeats the header")
			continue
		}
		if name := strings.TrimSpace(id.Struck); name != "" && strings.TrimSpace(id.Text) == "" {
			set.Struck(name, row.At)
			continue
		}
		switch kind, text := t.classify(row); {
		case kind == document.Heading:
			number, _, _ := strings.Cut(text, " ")
			outline.Enter(strings.Count(strings.TrimRight(numbering.FindString(number), "."), "."), strings.Join(strings.Fields(text), " "))
			set.Pass(row.At, "row", row.Text(), "it is a heading")
		case kind == document.Note:
			set.Pass(row.At, "row", row.Text(), "it is marked as a note, or as not active")
		case id.Broken == "" && (strings.TrimSpace(id.Text) == "" || id.Continued || id.Wide && len(row.Cells) == 1):
			set.Pass(row.At, "row", row.Text(), "it has no ID")
			if document.IndexShall(row.Text()) < 0 {
				set.Warn(document.MalformedID, "", row.At, "the row "+document.Excerpt(row.Text())+" has no ID, and is not read",
					"give it an ID, or move its content into the row above")
			}
		default:
			item := document.Item{Position: row.At, TextAt: row.At, Section: outline.Path()}
			item.SetField(document.ID, "", id.Text, row.At)
			if text := row.cell(slices.Index(t.roles, document.Text)); strings.TrimSpace(text.Text) == "" && text.Struck != "" {
				set.Struck(item.ID, row.At)
				continue
			}
			t.fill(&item, row, false, set, problems)
			set.Items, open = append(set.Items, item), true
		}
	}
}

// repeated recognises a further header, whose columns may differ.
func (t Table) repeated(row Row, columns map[string]string) (Table, bool) {
	id := document.Fold(t.Names[t.id])
	if !slices.ContainsFunc(row.Cells, func(c Cell) bool { return len(c.Text) < 80 && document.Fold(c.Text) == id }) {
		return t, false
	}
	return header(row.Names(), columns, document.Text)
}

var numbering = lazy.Regexp(`^\d+(\.\d+)*\.?$`)

// classify tells headings and notes from requirements, and gives a heading's text.
func (t Table) classify(row Row) (document.Kind, string) {
	var (
		kind        document.Kind
		title, text string
		filled      []Cell
		headingName bool
		typed       bool
	)
	for _, c := range row.Cells {
		value := strings.TrimSpace(c.Text)
		if value == "" || c.Continued {
			continue
		}
		filled = append(filled, c)
		switch name, role := t.column(c.Column); {
		case role == document.Text:
			text = value
		case role == document.Title || role == document.Section && title == "":
			title, headingName = value, strings.HasSuffix(document.Fold(name), "heading")
		case strings.EqualFold(name, "active") && document.Translate("Derived", value) == "no":
			kind = document.Note
		case role == "":
			kind = max(kind, document.KindIn(name, value))
			typed = typed || strings.HasSuffix(document.Fold(name), "type") && document.Fold(value) == "requirement"
		}
	}
	if kind != document.Requirement || headingName && text == "" && !typed {
		if title == "" {
			title = text
		}
		return max(kind, document.Heading), title
	}
	if len(filled) != 1 || filled[0].Broken != "" {
		return kind, ""
	}
	only := strings.TrimSpace(filled[0].Text)
	_, role := t.column(filled[0].Column)
	id, rest := document.CutID(only)
	switch {
	case role == document.ID && !filled[0].Wide && (id != "" && rest == "" || numbering.MatchString(only)):
	case role != document.ID && (row.cell(t.id).Text != "" || role == document.Parents):
	case role == document.Text && !headline.MatchString(only):
	case document.IndexShall(only) >= 0:
	default:
		return document.Heading, only
	}
	return kind, ""
}

// headline matches a short line with a capital and no closing punctuation.
var headline = lazy.Regexp(`^(\d+(\.\d+)+\.? |\d+ )?\p{Lu}[^\n]{0,78}[^\n.:;,]$`)

func (t Table) column(i int) (string, document.Role) {
	if i < len(t.Names) && t.Names[i] != "" {
		return t.Names[i], t.roles[i]
	}
	return fmt.Sprintf("Column %d", i+1), ""
}

// stamp is what Doorstop's export puts after a link.
var stamp = lazy.Regexp(`:[\w=-]{32,}`)

// detailed matches a cell that says more than the method to which it is reduced.
var detailed = lazy.Regexp(`\d|(\S+\s+){3}\S`)

// fill stores a row's cells. A further row of one item adds only its own.
func (t Table) fill(item *document.Item, row Row, further bool, set *document.Set, problems *diag.List) {
	for _, c := range row.Cells {
		name, role := t.column(c.Column)
		if further && c.Continued {
			continue
		}
		if c.Broken != "" && role != "" {
			problems.Add(row.At, fmt.Sprintf("the cell under %q %s", name, c.Broken), "correct it in the spreadsheet, and save the file again")
		}
		if strings.TrimSpace(c.Struck) != "" {
			set.PartlyStruck(item.ID, row.At)
		}
		if role == document.Parents && strings.Contains(c.Text, ":") {
			c.Text = stamp.ReplaceAllString(c.Text, "")
		}
		item.SetField(role, name, c.Text, row.At)
		if role == "verification" && document.Translate("Verification", c.Text) != c.Text && detailed.MatchString(c.Text) &&
			!slices.ContainsFunc(item.Attributes, func(a document.Attribute) bool { return a.Value == strings.TrimSpace(c.Text) }) {
			item.SetField("", "Verification", c.Text, row.At)
		}
	}
}
