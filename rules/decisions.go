package rules

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// The files beside dossier.toml in which people record their decisions.
const (
	WaiversFile       = "waivers.toml"
	ConfirmationsFile = "confirmations.toml"
)

// IsDecision reports whether a path is that of waivers, confirmations, accepted findings or a justification.
// None of them can change a result.
func IsDecision(path string) bool {
	return waivers.holds(path) || confirmations.holds(path) || justifications.holds(path) || path == AcceptedFile
}

// decisionsVersion is the format of these files.
const decisionsVersion = 1

// A decisionFile holds waivers, confirmations or a justification, as entries that each start with [[table]].
type decisionFile struct {
	name, table, about string
	// folder has further files of the same kind, whose names end in suffix.
	folder, suffix string
}

var conflictMarker = lazy.Regexp(`(?m)^<{7} `)

// text returns the file, or the head of a new one.
func (d decisionFile) text(tree source.Tree) (string, error) {
	data, err := tree.Read(d.name)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Sprintf("# %s\nversion = %d\n", d.about, decisionsVersion), nil
	}
	if err != nil {
		return "", err
	}
	return source.Text(d.name, data)
}

// read decodes the file into a struct whose field Version it checks, and returns
// the line on which each entry starts.
func (d decisionFile) read(tree source.Tree, into any, version *int, problems *diag.List) (lines []int) {
	at := diag.Position{File: d.name, Line: 1}
	text, err := d.text(tree)
	if err != nil {
		problems.Take(at, err)
		return nil
	}
	if conflict := conflictMarker.FindStringIndex(text); conflict != nil {
		at.Line += strings.Count(text[:conflict[0]], "\n")
		remedy := "keep the entries of both sides"
		if d.name == WaiversFile || d.name == ConfirmationsFile {
			remedy += "; with separate_files = true under [audit], new ones do not conflict"
		}
		problems.Add(at, "a merge has left a conflict here", remedy)
		return nil
	}
	*version = decisionsVersion
	err = toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into)
	if *version != decisionsVersion {
		problems.Add(at, fmt.Sprintf("the file has format version %d", *version), "install a dossier that reads it")
	} else if err != nil {
		d.explain(err, problems)
	}
	header := regexp.MustCompile(`^\s*\[\[\s*` + d.table + `\s*\]\]`)
	for i, line := range strings.Split(text, "\n") {
		if header.MatchString(line) {
			lines = append(lines, i+1)
		}
	}
	return lines
}

// explain words an error of the decoder as problems.
func (d decisionFile) explain(err error, problems *diag.List) {
	at := diag.Position{File: d.name, Line: 1}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, e := range unknown.Errors {
			at.Line, at.Column = e.Position()
			problems.Add(at, "the key "+strings.Join(e.Key(), ".")+" is unknown",
				"correct it; each entry starts with [["+d.table+"]]")
		}
		return
	}
	if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		at.Line, at.Column = e.Position()
	}
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if strings.HasPrefix(message, "cannot ") {
		message = "this key has the wrong kind of value"
	}
	problems.Add(at, message, "write version = 1, and each entry as [["+d.table+`]] and lines of key = "text"`)
}

func (d decisionFile) position(lines []int, entry int) diag.Position {
	if entry < len(lines) {
		return diag.Position{File: d.name, Line: lines[entry], Column: 1}
	}
	return diag.Position{File: d.name, Line: 1, Column: 1}
}

// entry writes one entry, to be added at the end of the file. Each line ends in a mark of the whole entry. In a
// merge git writes the lines that both sides share only once, which would tear the entries apart.
func (d decisionFile) entry(value any) (string, error) {
	body, err := toml.Marshal(value)
	mark := fmt.Sprintf(" # %.8s\n", project.Digest(string(body)))
	return "\n" + strings.ReplaceAll("[["+d.table+"]]\n"+string(body), "\n", mark), err
}

var entryMark = lazy.Regexp(`\]\] # [0-9a-f]{8}$`)

// marked tells the lines of the file on which an entry starts that a command has written.
func (d decisionFile) marked(tree source.Tree) map[int]bool {
	text, _ := d.text(tree) // read has reported any fault
	marked := map[int]bool{}
	for i, line := range strings.Split(text, "\n") {
		if entryMark.MatchString(line) {
			marked[i+1] = true
		}
	}
	return marked
}
