package workspace

import (
	"testing"

	"github.com/dossier/dossier/model/project"
)

func TestADocumentHasItsEntryHoweverItsPathIsWritten(t *testing.T) {
	const file = "req/high.md"
	for pattern, names := range map[string]bool{
		"req/high.md":  true,
		"./req/*.md":   true,
		`req\high.md`:  true,
		"req/./*.md":   true,
		"req//high.md": true,
		"other/*.md":   false,
	} {
		s := &Snapshot{Project: &project.Project{
			Settings: &project.Settings{Documents: []project.Documents{{Paths: []string{pattern}}}},
			Inputs:   []project.Input{{Path: file, Kind: project.DocumentInput}},
		}}
		_, found := s.Entry(file)
		if found != names {
			t.Errorf("%s names %s: %t", pattern, file, found)
		}
	}
}
