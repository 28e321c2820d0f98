package docx

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/ingest/internal/formats/grid"
)

// table reads a table with a header of column names, or with such names down
// its left side. Any other is searched for IDs like the body.
func (r *reader) table(t block) {
	rows := gridRows(t)
	for _, candidate := range [][]grid.Row{transposed(rows), rows} {
		if table, ok := grid.Find(candidate, r.in.Entry.Columns); ok && (grid.Demands(candidate) || r.hasKnownID(t)) && table.Plain() {
			r.close()
			first := len(r.set.Items)
			table.Read(r.in, r.outline.Path(), &r.set, &r.problems)
			if len(r.set.Items) > first {
				r.warnPictures(t, r.set.Items[first:])
			}
			return
		}
	}
	if !r.hasKnownID(t) {
		if d := r.open; d != nil && d.unfinished() {
			for _, row := range rows {
				r.take("| "+strings.Join(strings.Fields(row.Text()), " ")+" |", block{at: row.At})
			}
			return
		}
		r.close()
		if len(rows) > 0 {
			r.set.Skip(rows[0].At, "table "+document.Excerpt(rows[0].Text()), "it holds no requirement's ID")
		}
		for _, row := range rows {
			r.set.Outside(row.At, row.Text())
		}
		return
	}
	r.close()
	var names []string
	for i, row := range t.rows {
		if !r.hasKnownID(block{rows: t.rows[i : i+1]}) && i == 0 && len(rows) > 0 {
			names = rows[0].Names()
		}
		r.row(row, names)
	}
}

func (r *reader) hasKnownID(t block) bool {
	return slices.ContainsFunc(paragraphs([]block{t}, nil), func(b block) bool {
		id, _ := r.opening(b)
		return id != ""
	})
}

// warnPictures warns of each item in whose rows a picture stands.
func (r *reader) warnPictures(t block, items []document.Item) {
	for _, row := range t.rows {
		for _, c := range row {
			for _, b := range c.blocks {
				if b.pictured {
					i, _ := slices.BinarySearchFunc(items, b.at.Line+1, func(item document.Item, line int) int { return item.Position.Line - line })
					r.set.Pictured(items[max(i-1, 0)].ID, b.at)
				}
			}
		}
	}
}

// row reads a row in which a cell may open a requirement. The cells after it
// are its text, if it has none yet, or else attributes named by the header.
func (r *reader) row(cells []cell, names []string) {
	roles := document.Roles(names, r.in.Entry.Columns)
	for _, c := range cells {
		d, text := r.open, cellText(c).Text
		named := c.column < len(names) && names[c.column] != ""
		opens := slices.ContainsFunc(paragraphs(c.blocks, nil), func(b block) bool {
			id, rest := r.opening(b)
			return id != "" && document.IndexShall(rest) >= 0
		})
		switch _, _, isField := r.field(text); {
		case d == nil || opens:
			r.close()
			r.flow(c.blocks, true)
		case len(d.lines) == 0 && document.IndexShall(text) >= 0 || isField:
			r.flow(c.blocks, true)
		case named && roles[c.column] != document.ID && roles[c.column] != document.Text:
			d.SetField(roles[c.column], names[c.column], text, d.Position)
			r.set.Outside(d.Position, text)
		case len(d.lines) == 0:
			r.take(text, block{at: d.Position})
		case text != "":
			r.set.Pass(d.Position, "cell", text, "its column has no name")
		}
	}
	r.close()
}

func cellText(c cell) grid.Cell {
	var lines, struck []string
	for _, b := range paragraphs(c.blocks, nil) {
		if b.text != b.whole {
			struck = append(struck, b.whole)
		}
		if b.text = strings.TrimSpace(b.text); b.text != "" {
			lines = append(lines, b.line())
		}
	}
	// A cell may hold nothing but the ID that a list gives it.
	if len(lines)+len(struck) == 0 && len(c.blocks) > 0 && c.blocks[0].label != "-" {
		lines = []string{strings.Trim(c.blocks[0].label, "[].")}
	}
	return grid.Cell{Column: c.column, Wide: c.span > 1, Text: hyphens.Replace(strings.Join(lines, "\n")), Struck: strings.Join(struck, "\n")}
}

func gridRows(t block) (rows []grid.Row) {
	above := map[int]grid.Cell{}
	for _, cells := range t.rows {
		row := grid.Row{At: t.at}
		for _, c := range slices.Backward(cells) {
			if len(c.blocks) > 0 {
				row.At = c.blocks[0].at
			}
		}
		for _, c := range cells {
			g := cellText(c)
			if c.continued && g.Text == "" {
				g = above[c.column]
				g.Continued = true
			}
			if above[c.column] = g; g.Text+g.Struck != "" {
				row.Cells = append(row.Cells, g)
			}
		}
		if len(row.Cells) > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

// transposed turns a table of names and values, which states one requirement,
// into a header and a row. It returns nil for any other table.
func transposed(rows []grid.Row) []grid.Row {
	if len(rows) < 2 {
		return nil
	}
	names, values := grid.Row{At: rows[0].At}, grid.Row{At: rows[0].At}
	seen := map[string]bool{}
	for i, row := range rows {
		name := grid.Cell{Column: i, Text: strings.TrimSuffix(row.Cells[0].Text, ":")}
		if len(row.Cells) > 2 || seen[name.Text] || document.IndexShall(name.Text) >= 0 {
			return nil
		}
		names.Cells, seen[name.Text] = append(names.Cells, name), true
		if len(row.Cells) == 2 {
			value := row.Cells[1]
			value.Column, value.Wide = i, false
			values.Cells = append(values.Cells, value)
		}
	}
	return []grid.Row{names, values}
}
