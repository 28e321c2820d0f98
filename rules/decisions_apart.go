package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// Entries at the end of one file conflict when two branches are merged, so each may have a file of its own in
// a folder. The one file and the folder are always both read.

// A Filed is the text of a file that holds decisions.
type Filed struct{ Path, Text string }

// holds reports whether a path is the one file, or a file of the folder.
func (d decisionFile) holds(path string) bool {
	return path == d.name || strings.HasPrefix(path, d.folder+"/") && strings.HasSuffix(path, d.suffix)
}

// in gives the same kind of file under another path.
func (d decisionFile) in(path string) decisionFile {
	d.name = path
	return d
}

// apart lists the files of the folder.
func (d decisionFile) apart(tree source.Tree) (files []decisionFile) {
	paths := tree.Paths()
	first, _ := slices.BinarySearch(paths, d.folder+"/")
	for _, path := range paths[first:] {
		if !strings.HasPrefix(path, d.folder+"/") {
			break
		}
		if d.holds(path) {
			files = append(files, d.in(path))
		}
	}
	return files
}

var unportable = lazy.Regexp(`[^A-Za-z0-9_]+`)

// file gives entries a file of the folder, whose name tells its content from any other. Two such files have hardly
// a line in common, or git would take a renewal for a renaming, and two of those conflict.
func (d decisionFile) file(about, entries string) Filed {
	text := fmt.Sprintf("version = %d\n%s", decisionsVersion, entries)
	name := strings.Trim(unportable.ReplaceAllString(about, "-"), "-")
	return Filed{Path: fmt.Sprintf("%s/%.60s-%.10s%s", d.folder, name, project.Digest(text), d.suffix), Text: text}
}

// WaiveApart is Waive with a new file for the waiver. Those that it renews are left to Withdraw.
func WaiveApart(in Input, report *Report, w Waiver) (Filed, error) {
	entry, err := waiverEntry(in, report, w)
	return waivers.file(string(w.Rule)+"-"+w.Subject, entry), err
}

// ConfirmApart is Confirm with a new file for the entries.
func ConfirmApart(in Input, findings []Finding) (Filed, error) {
	entries, err := confirmationEntries(in, findings, map[confirmation]bool{})
	var about string
	for _, f := range findings {
		about = cmp.Or(about, f.Related)
	}
	return confirmations.file(about, entries), err
}

// Renewed lists the files that have a waiver of the same finding as w.
func (r *Report) Renewed(w Waiver) (files []string) {
	for _, old := range r.Waivers {
		if old.key() == w.key() && !slices.Contains(files, old.File) {
			files = append(files, old.File)
		}
	}
	return files
}

// Withdraw returns a file of waivers without those of the same finding as w. Nothing is left of a file of the
// folder that has no other.
func Withdraw(f Filed, w Waiver) (string, error) {
	var problems diag.List
	written := readWaiversOf(waivers.in(f.Path), source.Memory{f.Path: f.Text}, &problems)
	if len(problems) > 0 {
		return "", problems.Err()
	}
	isOther := func(old *Waiver) bool { return old.key() != w.key() }
	if f.Path != WaiversFile && !slices.ContainsFunc(written, isOther) {
		return "", nil
	}
	text, err := source.Text(f.Path, []byte(f.Text))
	lines, _ := linesWithout(text, written, w.key())
	return strings.Join(lines, ""), err
}
