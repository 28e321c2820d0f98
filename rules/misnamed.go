package rules

// @relation(TOR-REC-14, scope=file)

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// A filing is a kind of file that is read only in its folder, and only with its ending.
type filing struct {
	what, folder, suffix string
	// line is a pattern for a line that every such file has.
	line string
}

var filings = []filing{
	{what: "record", folder: project.RecordsFolder, suffix: project.RecordSuffix, line: `subjects\s*=\s*\[`},
	justifications.filing("justification"),
	waivers.filing("waiver"),
	confirmations.filing("confirmation"),
}

func (d decisionFile) filing(what string) filing {
	return filing{what: what, folder: d.folder, suffix: d.suffix, line: `\[\[` + d.table + `\]\]`}
}

// bulky are the endings of recordings, shards and minutes, which may lie in the same folders. They are not opened.
var bulky = []string{".csv", ".tsv", ".jsonl", ".pdf", ".png", ".jpg", ".docx", ".xlsx", ".zip"}

// misnamedFiles keeps a rejection from being lost with the name of its file.
func (a *auditor) misnamedFiles() {
	tree := a.Project.Tree
	for _, file := range tree.Paths() {
		for _, f := range filings {
			if f.isRead(file) || !f.resembles(tree, file) {
				continue
			}
			a.raise(Finding{
				Subject:  file,
				Position: diag.Position{File: file},
				Message:  fmt.Sprintf("%s looks like a %s, and is not read", file, f.what),
				Remedy:   fmt.Sprintf("name it %s/NAME%s, or remove it", f.folder, f.suffix),
			})
			break
		}
	}
}

func (f filing) isRead(file string) bool {
	folder, _, _ := strings.Cut(file, "/")
	return folder == f.folder && strings.HasSuffix(file, f.suffix)
}

// resembles goes by the ending anywhere in the project, and within the folder also by the name and the content.
func (f filing) resembles(tree source.Tree, file string) bool {
	folder, name, _ := strings.Cut(file, "/")
	if !strings.EqualFold(folder, f.folder) {
		ending := file[max(len(file)-len(f.suffix), 0):]
		return strings.EqualFold(ending, f.suffix) && !inInnerProject(tree, file)
	}
	name = strings.ToLower(name)
	if strings.Contains(name, f.suffix) {
		return true
	}
	if slices.Contains(bulky, path.Ext(name)) {
		return false
	}
	// What cannot be read, or is no text, holds no such line.
	data, _ := tree.Read(file)
	text, _ := source.Text(file, data)
	return regexp.MustCompile(`(?m)^\s*` + f.line).MatchString(text)
}

// inInnerProject reports whether a folder on the way to a file has settings of its own.
func inInnerProject(tree source.Tree, file string) bool {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		_, found := slices.BinarySearch(tree.Paths(), path.Join(folder, project.SettingsFile))
		if found {
			return true
		}
	}
	return false
}
