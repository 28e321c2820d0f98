// Package report is the one model of a document that the PDF, the workbook and
// the HTML all render, so that they cannot disagree.
//
// Long parts are iterators, which make their rows as they are asked for and
// may be run any number of times.
package report

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/drawing"
)

// A Document is a cover and its sections. The first section is the summary,
// which stands before the table of contents.
type Document struct {
	Cover
	Sections []*Section
	// Holds, if set, says which anchors a PDF has. A link to any other is printed as plain text.
	Holds func(Anchor) bool
	// Entries are the items that have a page of their own in HTML.
	Entries iter.Seq[Entry]
}

// A Cover says what a document is, and how its pages look.
type Cover struct {
	Title, Project string
	// Reference is the document's number and revision, and Source its commit,
	// both as they stand on every page.
	Reference, Source string
	// Marking is the user's notice for every page, such as "Company confidential".
	Marking  string
	Unsigned bool
	// Builder heads the approval block of a PDF, and is nil if nobody signs.
	Builder *Approval
	Facts   Facts
	// Notice closes the cover.
	Notice string
	// Tool is the program and version that made the document, at Time.
	Tool string
	Time time.Time
	// Logo is a PNG image, or nil.
	Logo  []byte
	Paper Paper
	// Fallback draws in a PDF what the built-in typefaces cannot. It may be nil.
	Fallback *drawing.Typeface
}

// Footer says on each printed page which document, of which commit, it belongs to.
func (c *Cover) Footer() string {
	if c.Reference == "" {
		return c.Source
	}
	return c.Reference + " · " + c.Source
}

// An Approval is a signer in a role. Fingerprint is the SHA-256 digest of the certificate.
type Approval struct{ Name, Role, Fingerprint string }

// UnsignedMark stands on every page of a document that nobody signs.
const UnsignedMark = "UNSIGNED"

// A Paper is a size of page.
type Paper int

// The sizes of page.
const (
	A4 Paper = iota
	Letter
)

// An Anchor names a section or an entry, for links: "requirement/HM-12".
type Anchor string

// A Section is a chapter or, within one, a part. Parts have no parts.
type Section struct {
	Anchor Anchor
	// Number is set by Document.Number. A section that only one form has is left without.
	Number string
	Title  string
	// Sheet is where the workbook stacks a chapter's text and short tables. By
	// default that is a sheet with the chapter's title.
	Sheet  string
	Blocks []Block
	Parts  []*Section
}

// Heading returns the number and the title.
func (s *Section) Heading() string { return strings.TrimPrefix(s.Number+" "+s.Title, " ") }

// Number numbers the sections and their parts, after a prefix.
func (d *Document) Number(prefix string) {
	for i, section := range d.Sections {
		section.Number = prefix + strconv.Itoa(i+1)
		for j, part := range section.Parts {
			part.Number = section.Number + "." + strconv.Itoa(j+1)
		}
	}
}

// An Entry is one requirement, case, function, unit or model with all that is
// known of it. Up and Down lead to its neighbours in the trace.
type Entry struct {
	Anchor Anchor
	// Kind is what a reader calls it: "High-level requirement".
	Kind, Name, Title string
	Status            Status
	Unit              string
	Up, Down          []Anchor
	// Aliases are the names of its parts, by which it is found too.
	Aliases []string
	// Blocks stand beside the thread, and Details below both.
	Blocks, Details []Block
}

// A Medium is a form of the document. Media combine with |.
type Medium int

// The media.
const (
	PDF Medium = 1 << iota
	Workbook
	HTML
)

// A Block is a Heading, Paragraph, Facts, Tiles, Figures, Picture, *Table, Excerpt or Only.
type Block interface{ block() }

func (Heading) block()   {}
func (Paragraph) block() {}
func (Facts) block()     {}
func (Tiles) block()     {}
func (Figures) block()   {}
func (Picture) block()   {}
func (*Table) block()    {}
func (Excerpt) block()   {}
func (Only) block()      {}

// A Heading opens a few blocks, and is not in the table of contents.
type Heading struct {
	Text   string
	Anchor Anchor
	// Status, if it has a word, stands beside the text.
	Status Status
	// Keep is how much of what follows, in points, belongs on the same page.
	Keep float64
}

// A Paragraph is running text. With a tone it is set off in that tone's colour.
type Paragraph struct {
	Text Text
	Tone Tone
}

// Facts are named values, one below the other.
type Facts []Fact

// A Fact is one named value.
type Fact struct {
	Name  string
	Value Cell
}

// Tiles are a few headline numbers, side by side.
type Tiles []Tile

// A Tile is one headline number.
type Tile struct {
	Label string
	Count int
	Tone  Tone
	Link  Anchor
}

// Figures are a bar chart of shares, each with its numerator and denominator.
type Figures []Figure

// A Figure is one bar.
type Figure struct {
	Label string
	Share Share
	Link  Anchor
	// Caveats says that the share is not the whole account.
	Caveats bool
}

// Tone is that of the share, but never Good with caveats.
func (f Figure) Tone() Tone {
	if f.Caveats && f.Share.Tone() == Good {
		return Doubtful
	}
	return f.Share.Tone()
}

// Bar is the colour of the figure's bar.
func (f Figure) Bar() drawing.Colour {
	if f.Tone() != f.Share.Tone() {
		return f.Tone().Fill()
	}
	return f.Share.Bar()
}

// Percent marks a share with caveats, for where colour cannot.
func (f Figure) Percent() string {
	if f.Caveats {
		return Doubtful.Symbol() + " " + f.Share.Percent()
	}
	return f.Share.Percent()
}

// A Picture is a drawing with its caption. The workbook leaves it out, so what
// it shows should also stand in a table.
type Picture struct {
	Caption string
	Drawing *drawing.Drawing
	// Plot, if set, returns what a screen adds to a picture of signals.
	Plot func() Plot
}

// A Plot is the values behind a picture of signals over time.
type Plot struct {
	// Narrow is the same picture for a small window.
	Narrow *drawing.Drawing `json:"-"`
	// Axes says where time starts and ends, in the picture and in the narrow one.
	Axes [2]Axis `json:"axes"`
	// Step is the time between samples, in seconds.
	Step    float64 `json:"step"`
	Samples int     `json:"samples"`
	Curves  []Curve `json:"curves"`
}

// An Axis is the stretch of a picture's width that time takes.
type Axis struct {
	Left  float64 `json:"left"`
	Right float64 `json:"right"`
}

// A Curve has a value for each of its samples, which holds until the next. A
// thinned one has lost those between.
type Curve struct {
	Name    string   `json:"name"`
	Samples []int    `json:"samples"`
	Values  []string `json:"values"`
	Thinned bool     `json:"thinned"`
}

// An Excerpt shows in HTML the listing that is among the details of another
// entry, which is so stored once.
type Excerpt struct {
	Of   Span
	Note string
	Open bool
	// Ran and Skipped are lines of the listing. If there are any, a column headed
	// By tells them apart.
	By           string
	Ran, Skipped []int
}

// Only holds blocks that are for some media alone.
type Only struct {
	Media  Medium
	Blocks iter.Seq[Block]
}

// For returns blocks that are for some media alone.
func For(media Medium, blocks ...Block) Only { return Only{media, slices.Values(blocks)} }

// In returns the blocks that a medium shows, with no Only among them.
func In(medium Medium, blocks []Block) iter.Seq[Block] {
	return func(yield func(Block) bool) { visit(medium, slices.Values(blocks), yield) }
}

func visit(medium Medium, blocks iter.Seq[Block], yield func(Block) bool) bool {
	for block := range blocks {
		only, isOnly := block.(Only)
		if !isOnly && !yield(block) || isOnly && only.Media&medium != 0 && !visit(medium, only.Blocks, yield) {
			return false
		}
	}
	return true
}
