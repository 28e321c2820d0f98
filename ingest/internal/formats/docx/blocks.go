package docx

// @relation(TOR-READ-7, scope=file)

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/internal/xmlscan"
	"github.com/dossier/dossier/model/diag"
)

// A block is a paragraph, as it reads with all tracked changes accepted, or a table.
type block struct {
	at diag.Position
	// text is what stands, and whole has the struck-out words too.
	text, whole string
	// style is the name of the paragraph's style, and styleID its identifier.
	style, styleID string
	// heading is the level from 1, or 0.
	heading int
	listing
	pictured bool
	// rows is set for a table.
	rows [][]cell
}

type cell struct {
	column, span int
	// continued marks a cell that is merged with the one above.
	continued bool
	blocks    []block
}

// line gives a paragraph as Markdown.
func (b block) line() string {
	if b.label == "" || b.text == "" {
		return b.text
	}
	label := "-"
	if n, err := strconv.Atoi(strings.Trim(b.label, "().")); err == nil {
		label = fmt.Sprintf("%d.", n)
	} else if b.label != "-" {
		label += " " + b.label
	}
	return strings.Repeat("   ", b.depth) + label + " " + b.text
}

// A flattener turns the XML of a document's body into blocks.
type flattener struct {
	sheet
	in         document.Input
	set        *document.Set
	paragraphs int
}

func (f *flattener) at() diag.Position {
	return diag.Position{File: f.in.Path, Line: f.paragraphs, Place: fmt.Sprintf("paragraph %d", f.paragraphs)}
}

// A flow is the blocks of a body or a cell.
type flow struct {
	blocks []block
	// joined is set after a paragraph whose mark is deleted, to the first of those that run together.
	joined *xmlscan.Node
}

func (f *flattener) add(to *flow, n *xmlscan.Node) {
	switch n.Name() {
	case "p":
		f.addParagraph(to, n)
	case "tbl":
		f.endJoin(to)
		b := block{at: f.at()}
		f.rows(&b, n)
		if len(b.rows) > 0 {
			to.blocks = append(to.blocks, b)
		}
	case "altChunk":
		f.set.Warn(document.UnreadContent, "", f.at(), "the document embeds another, which is not read", "open it in Word and save it, which merges the two")
	case "del", "moveFrom", "Fallback", "sdtPr", "tcPr":
	default:
		for _, child := range n.Elements() {
			f.add(to, child)
		}
	}
}

// addParagraph counts a paragraph in its list only if its mark stays, since the mark holds the number and the style.
func (f *flattener) addParagraph(to *flow, p *xmlscan.Node) {
	b, first := f.paragraph(p), to.joined
	if first != nil {
		start := to.blocks[len(to.blocks)-1]
		to.blocks = to.blocks[:len(to.blocks)-1]
		b.at, b.text, b.whole = start.at, start.text+b.text, start.whole+b.whole
		b.pictured = b.pictured || start.pictured
	}
	to.joined = nil
	switch {
	case markDeleted(p) && b.whole == "":
		return
	case markDeleted(p):
		to.joined = cmp.Or(first, p)
	default:
		b.listing = f.number(p)
		if first != nil && f.placeInList(first) != f.placeInList(p) {
			f.set.Warn(document.MalformedID, "", b.at,
				"a tracked deletion joins "+document.Excerpt(b.text)+" to a paragraph that is numbered otherwise, "+
					"whose numbering it is read with", "accept or reject the change, and check the numbers after it")
		}
	}
	to.blocks = append(to.blocks, b)
}

// endJoin keeps the mark of a paragraph that has no other after it to join.
//
// @implements TOR-READ-9
func (f *flattener) endJoin(to *flow) {
	if to.joined != nil {
		to.blocks[len(to.blocks)-1].listing = f.number(to.joined)
		to.joined = nil
	}
}

func markDeleted(p *xmlscan.Node) bool {
	return p.Find("pPr", "rPr", "del") != nil || p.Find("pPr", "rPr", "moveFrom") != nil
}

// rows finds the rows and cells of a table, through any content controls.
func (f *flattener) rows(table *block, n *xmlscan.Node) {
	for _, child := range n.Elements() {
		switch last := len(table.rows) - 1; {
		case child.Name() == "tr" && child.Find("trPr", "del") != nil:
			f.set.Skip(f.at(), "table row "+document.Excerpt(child.Text()), "it is a tracked deletion")
		case child.Name() == "tr":
			table.rows = append(table.rows, nil)
			if skipped := integer(child.Find("trPr", "gridBefore")); skipped > 0 {
				table.rows[last+1] = []cell{{span: min(skipped, maxSpan)}}
			}
			f.rows(table, child)
		case child.Name() == "tc" && last >= 0:
			var inside flow
			f.add(&inside, child)
			f.endJoin(&inside)
			merge := child.Find("tcPr", "vMerge")
			c := cell{span: min(max(integer(child.Find("tcPr", "gridSpan")), 1), maxSpan), continued: merge != nil && merge.Attribute("val") != "restart", blocks: inside.blocks}
			if row := table.rows[last]; len(row) > 0 {
				c.column = row[len(row)-1].column + row[len(row)-1].span
			}
			table.rows[last] = append(table.rows[last], c)
		default:
			f.rows(table, child)
		}
	}
}

// maxSpan is the number of columns that a table in Word can have.
const maxSpan = 63

func (f *flattener) paragraph(p *xmlscan.Node) block {
	f.paragraphs++
	b := block{at: f.at(), styleID: p.Find("pPr", "pStyle").Attribute("val")}
	b.style = cmp.Or(f.styles[b.styleID].Find("name").Attribute("val"), b.styleID)
	if outline := f.property(p, "outlineLvl"); outline != nil && integer(outline) < levels {
		b.heading = max(integer(outline), 0) + 1
	} else if n, ok := strings.CutPrefix(document.Fold(b.style), "heading"); ok {
		b.heading, _ = strconv.Atoi(n)
	}
	r := runs{flattener: f, paragraph: p, block: &b}
	r.walk(p, nil)
	b.text, b.whole = r.kept.String(), r.whole.String()
	for _, part := range []struct{ text, what, why string }{
		{r.deleted.String(), "text", "it is a tracked deletion"},
		{r.hidden.String(), "text", "it is hidden"},
	} {
		if strings.TrimSpace(part.text) != "" {
			f.set.Skip(b.at, part.what+" "+document.Excerpt(part.text), part.why)
		}
	}
	f.set.Outside(b.at, r.hidden.String())
	return b
}

// runs gathers the text of one paragraph.
type runs struct {
	*flattener
	paragraph                    *xmlscan.Node
	block                        *block
	kept, whole, hidden, deleted strings.Builder
	raised, lifted               bool
}

func (r *runs) walk(n, run *xmlscan.Node) {
	for _, child := range n.Elements() {
		switch child.Name() {
		case "pPr", "rPr", "sdtPr", "Fallback", "instrText", "rt":
		case "del", "moveFrom":
			r.deleted.WriteString(child.Text())
		case "r":
			r.walk(child, child)
		case "t":
			r.write(run, r.shown(run, child.Text()))
		case "tab", "ptab":
			r.write(run, "\t")
		case "br", "cr":
			r.write(run, "\n")
		case "noBreakHyphen":
			r.write(run, "-")
		case "sym":
			r.write(run, r.sign(child))
		case "oMath":
			// The letters of a formula without its layout could mislead.
			r.block.pictured = true
			r.write(run, "[formula "+strings.Join(strings.Fields(child.Text()), " ")+"]")
		case "drawing", "pict", "object":
			r.block.pictured = true
			r.set.Pass(r.block.at, "picture", boxed(child), "pictures and text boxes are not read")
		default:
			r.walk(child, run)
		}
	}
}

func (r *runs) write(run *xmlscan.Node, text string) {
	raised := run.Find("rPr", "vertAlign").Attribute("val") == "superscript"
	// Some programs raise a power by hand. Whole words are raised for looks.
	if before := r.whole.String(); integer(run.Find("rPr", "position")) > 0 && before != "" && !strings.HasSuffix(before, " ") {
		_, err := strconv.Atoi(strings.TrimSpace(text))
		raised = raised || err == nil && !r.lifted
	}
	r.lifted = integer(run.Find("rPr", "position")) > 0
	if raised && !r.raised {
		text = "^" + text
	}
	r.raised = raised
	if r.on(r.paragraph, run, "vanish") {
		r.hidden.WriteString(text)
		return
	}
	// RequisitePro puts a requirement's ID before it as hidden text.
	if r.whole.Len() == 0 {
		if id, rest := document.CutID(strings.TrimSpace(r.hidden.String())); id != "" && rest == "" {
			text = id + "\t" + text
			r.hidden.Reset()
		}
	}
	switch {
	case r.on(r.paragraph, run, "strike") || r.on(r.paragraph, run, "dstrike"):
		r.whole.WriteString(text)
	default:
		r.whole.WriteString(text)
		r.kept.WriteString(text)
	}
}

// shown gives typed text as it looks in the fonts of its run, of which one serves ASCII and one the rest.
func (r *runs) shown(run *xmlscan.Node, text string) string {
	ascii, other := r.font(r.paragraph, run, "ascii"), r.font(r.paragraph, run, "hAnsi")
	if !document.IsPictorial(ascii) && !document.IsPictorial(other) {
		return text
	}
	var b strings.Builder
	for _, c := range text {
		font := cmp.Or(other, ascii)
		if c < 0x80 || c >= 0xf000 && document.IsPictorial(ascii) {
			font = ascii
		}
		b.WriteString(r.inFont(font, string(c)))
	}
	return b.String()
}

// sign reads a character that was inserted by its code.
func (r *runs) sign(n *xmlscan.Node) string {
	font := n.Attribute("font")
	code, _ := strconv.ParseUint(n.Attribute("char"), 16, 16)
	if !document.IsPictorial(font) && code >= 0xf000 {
		r.block.pictured = true
		return fmt.Sprintf("[%s %X]", font, code)
	}
	return r.inFont(font, string(rune(code)))
}

// @implements TOR-READ-8
func (r *runs) inFont(font, text string) string {
	shown, known := document.Shown(font, text)
	r.block.pictured = r.block.pictured || !known
	return shown
}

// boxed returns the words inside an element, a paragraph to a line.
func boxed(n *xmlscan.Node) string {
	var b strings.Builder
	var walk func(*xmlscan.Node)
	walk = func(n *xmlscan.Node) {
		if n.Name() == "t" {
			b.WriteString(n.Text())
		} else if !slices.Contains([]string{"Fallback", "moveFrom"}, n.Name()) {
			for child := range n.Children {
				walk(child)
			}
		}
		if n.Name() == "p" {
			b.WriteByte('\n')
		}
	}
	walk(n)
	return b.String()
}
