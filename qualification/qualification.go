// Package qualification holds the kit that "dossier qualify" runs: the tool operational requirements, their cases,
// the conditions of use, the known limits and the outline of a plan.
//
// Call Kit for the files.
package qualification

import (
	"embed"
	"io/fs"
)

//go:embed *.md requirements cases fixtures
var files embed.FS

// Kit returns the kit's files as they stand in this folder.
func Kit() fs.FS { return files }
