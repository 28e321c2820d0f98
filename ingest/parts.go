package ingest

import (
	"github.com/dossier/dossier/ingest/internal/code"
	"github.com/dossier/dossier/model/project"
)

// IsCode reports whether a path is in one of the languages whose functions are read.
func IsCode(path string) bool { return code.IsCode(path) }

// A PartsReader takes apart some version of a file.
type PartsReader func(path string, data []byte) project.FileParts

// Parts takes apart some of the project's files, and the headers that they
// include, to tell what depends on what. It also returns a reader for other versions.
func Parts(p *project.Project, listed []string) (map[string]project.FileParts, PartsReader) {
	library := code.NewLibrary(otherVersion(p, "", nil))
	return library.AllParts(listed), library.Parts
}
