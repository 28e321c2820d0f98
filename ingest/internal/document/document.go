// Package document is what every reader of requirements yields, whatever the
// format of its file.
package document

import (
	"github.com/dossier/dossier/internal/diag"
	"github.com/dossier/dossier/internal/project"
)

// A Set is the content of the files of one entry of [[documents]].
type Set struct {
	Items   []Item
	Skipped []project.Skipped
	Notices []project.Notice
	// Links and Handles pass from a reader to package formats, which turns them
	// into attributes once all files are read.
	Links []Link
	// Handles maps a tool's internal identifiers to the IDs that users know.
	Handles map[string]string
}

// A Link is a relation that stands apart from the item it belongs to, perhaps
// in another file. Child and Parent are IDs, or keys of some Set's Handles.
type Link struct {
	Child, Parent string
	// Key is the attribute that the child gets: Parents, or the name of a
	// relation that is not a trace.
	Key      string
	Position diag.Position
}

// An Item is a requirement as written, before its attributes and its template
// are understood.
type Item struct {
	ID, Title string
	Position  diag.Position
	// Section holds the headings above the item, outermost first.
	Section []string
	// Attributes use the keys of the Markdown form, in any letter case. The
	// value of "Parents" is a list separated by commas, semicolons or line
	// breaks, and the key may repeat.
	Attributes []Attribute
	// Text is the wording as Markdown: a list has one item a line, with a bullet
	// or a number, indented where it is nested.
	Text string
	// TextAt is where Text starts. If Verbatim is set, Text stands in the file
	// as it is, so that a place in the text is a line and column of the file.
	TextAt   diag.Position
	Verbatim bool
}

// An Attribute is a key and its value.
type Attribute struct {
	Key, Value string
	Position   diag.Position
}
