package formats

// @relation(TOR-READ-19, scope=file)

import (
	"path"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/ingest/internal/formats/doorstop"
)

// warnOfEmpty reports each file from which no entry reads anything, as after an export that failed.
func warnOfEmpty(files []*file) {
	settled := map[string]bool{}
	for _, f := range files {
		yields := len(f.Items) + len(f.Links) + len(f.Includes) + len(f.Variables)
		if yields > 0 || f.err != nil || isAuxiliary(f) {
			settled[f.in.Path] = true
		}
	}
	for _, f := range files {
		if !settled[f.in.Path] {
			settled[f.in.Path] = true
			f.Warn(document.EmptyDocument, "", f.in.At(0), f.in.Path+" yields no requirement",
				`export it again, or leave it out of [[documents]]; "dossier documents --all" lists what was passed over`)
		}
	}
}

// isAuxiliary reports whether a file is not meant to hold requirements: a grammar, a leftover of an editor,
// or Doorstop's settings or inactive item.
func isAuxiliary(f *file) bool {
	name := strings.ToLower(path.Base(f.in.Path))
	format, _ := Of(name)
	inDoorstop := format.Name == "Doorstop" || doorstop.IsMarkdownItem(f.in.Data)
	return isLeftover(name) || inDoorstop && len(f.Skipped) > 0 ||
		strings.HasSuffix(name, ".sgra") || strings.HasSuffix(name, ".gra.md")
}

// isLeftover reports whether Office or macOS put a file beside a document.
func isLeftover(name string) bool {
	return strings.HasPrefix(path.Base(name), "~$") || strings.HasPrefix(path.Base(name), "._")
}
