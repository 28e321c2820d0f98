package project

import "github.com/dossier/dossier/model/diag"

// Code is what the files of [code] hold.
type Code struct {
	// Functions are those of the sources and Tests those of the tests, tagged or
	// not, by file and line.
	Functions, Tests []*Function
	// Support is the rest of the functions of the tests: set-ups, stubs, helpers and runners.
	// Their tags verify nothing.
	Support []*Function
}

// A Function is a function of the user's code, with the tags that belong to it.
type Function struct {
	// Name has its class, package or suite before it, as the language writes it:
	// "Queue::push", "Queue.push". Overloads share one.
	Name string `json:"name"`
	diag.Position
	EndLine int   `json:"end_line"`
	Tags    []Tag `json:"tags,omitempty"`
	// Aliases are the names that other branches of an #if give the same body, or the one by which results
	// know a testscript.
	Aliases []string `json:"aliases,omitempty"`
	// Labels are the names under which a test is registered with its framework.
	Labels []string `json:"-"`
	// Heirs are the classes that inherit a test.
	Heirs []string `json:"-"`
	// Titled says that a test is named by a sentence, and that its runner may list its sections in its place.
	Titled bool `json:"-"`
	// Helpers are the tagged support functions that a test runs. Its failure counts against their requirements.
	Helpers []*Function `json:"-"`
	// FileLevel marks the entry, named FileLevelName, for those tags of a file
	// that belong to no function, such as one on a table or a macro.
	FileLevel bool `json:"file_level,omitempty"`
	// Excluded is the reason that a comment "lobster-exclude:" gives why it need name no requirement.
	Excluded string `json:"excluded,omitempty"`
}

// FileLevelName is the name of a file-level entry.
const FileLevelName = "(file)"

// Subject names the function in findings and matrices.
func (f *Function) Subject() string { return f.File + ":" + f.Name }

// A Tag is one requirement ID in a comment, or given to the function from outside the code.
type Tag struct {
	ID   string `json:"id"`
	Line int    `json:"line"`
	// On holds the declarations that the tags of a file-level entry for this ID stand on.
	On *Spans `json:"-"`
	// File is the mapping file or the document that has the line. It is empty for a comment.
	File string `json:"file,omitempty"`
	// As is the type of a tag of OpenFastTrace, such as "utest", and Revision that which it names.
	// Both are set only where the requirement is an Artifact.
	As       string `json:"as,omitempty"`
	Revision int    `json:"revision,omitempty"`
}

// A Span is some lines of a file, both ends included. The zero Span stands for the whole file.
type Span struct{ Line, EndLine int }

// Spans are several of one file.
type Spans []Span

// Pieces returns what a link between the function and a requirement is about: the function itself or, for a
// file-level entry, each declaration that is tagged with that ID.
func (f *Function) Pieces(id string) (pieces []*Function) {
	for _, tag := range f.Tags {
		if tag.ID != id || tag.On == nil {
			continue
		}
		for _, on := range *tag.On {
			if on.Line == 0 {
				pieces = append(pieces, f)
				continue
			}
			at := diag.Position{File: f.File, Line: on.Line}
			pieces = append(pieces, &Function{Name: f.Name, Position: at, EndLine: on.EndLine})
		}
	}
	if pieces == nil {
		return []*Function{f}
	}
	return pieces
}

// A Part is a function, or all that a file holds beside its functions, with the
// names by which it depends on other parts.
type Part struct {
	// Name is the function's, or FileLevelName.
	Name string
	// Digest identifies its code, whatever its comments and layout.
	Digest string
	// Defines are the names that it gives a meaning or a value, and Uses all that it has.
	Defines, Uses []string
	// Sets are the names to which a function may give a value, whoever defines them.
	Sets []string
}

// FileParts is a file of code, taken apart.
type FileParts struct {
	// Parts starts with the part outside functions. Namesakes are one part.
	Parts []Part
	// Includes are files of the project.
	Includes []string
	// Lines is a digest of the lines on which its code stands.
	Lines string
}
