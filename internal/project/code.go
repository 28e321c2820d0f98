package project

import "github.com/dossier/dossier/internal/diag"

// Code is what the files of [code] hold.
type Code struct {
	// Functions are those of the sources and Tests those of the tests, tagged or
	// not, by file and line.
	Functions, Tests []*Function
}

// A Function is a function of the user's code, with the tags that belong to it.
type Function struct {
	Name string `json:"name"`
	diag.Position
	EndLine int   `json:"end_line"`
	Tags    []Tag `json:"tags,omitempty"`
}

// Subject names the function in findings and matrices.
func (f *Function) Subject() string { return f.File + ":" + f.Name }

// A Tag is one requirement ID in a comment.
type Tag struct {
	ID   string `json:"id"`
	Line int    `json:"line"`
}
