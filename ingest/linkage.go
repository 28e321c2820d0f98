package ingest

import (
	"slices"

	"github.com/dossier/dossier/ingest/internal/code"
	"github.com/dossier/dossier/model/project"
)

// Linkage finds what the functions of the project's C sources call, read and write. It starts no compiler.
func Linkage(p *project.Project) *project.Linkage {
	listed := measuredProject(p, p.Inputs)
	slices.Sort(listed.Tests)
	return code.NewLibrary(otherVersion(p, "", nil)).Linkage(listed.Sources, listed.Tests)
}

// Definitions takes apart some of the project's files, and the headers that they include.
func Definitions(p *project.Project, listed []string) map[string]project.FileDefinitions {
	return code.NewLibrary(otherVersion(p, "", nil)).AllDefinitions(listed)
}
