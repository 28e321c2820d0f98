package outdated

// @relation(TOR-RESULT-14, scope=file)

import (
	"crypto/sha256"
	"path"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/source"
)

// maxAbsence is over how many commits an earlier copy of a report is looked for.
const maxAbsence = 1000

// A report is a file of results or coverage that is being followed back.
type report struct {
	name string
	// path is its name in the commit that has been reached, if it is committed.
	path string
	// made is the time that it states, or zero.
	made time.Time
	// content gives the digest of what it says.
	content func() digest
	// absence counts the commits since the last that had it. If it is not 0, the report
	// has an origin already, and an earlier one is looked for.
	absence int
}

type digest [sha256.Size]byte

// contentOf leaves out the encoding, the ends of lines and all other space. It is zero
// for a file that cannot be read.
func contentOf(name string, read version) digest {
	data, err := read()
	if err != nil {
		return digest{}
	}
	text, err := source.Text(name, data)
	if err != nil {
		return sha256.Sum256(data)
	}
	return sha256.Sum256([]byte(strings.Map(dropSpace, text)))
}

func dropSpace(r rune) rune {
	if unicode.IsSpace(r) {
		return -1
	}
	return r
}

func committedReport(name string, made time.Time, tree source.Tree) report {
	read := func() ([]byte, error) { return tree.Read(name) }
	content := sync.OnceValue(func() digest { return contentOf(name, read) })
	return report{name: name, path: name, made: made, content: content}
}

func (r report) isAbsent() bool { return r.absence > 0 }

func (r report) saysTheSame(read version) bool {
	return read != nil && contentOf(r.name, read) == r.content()
}

// before returns the report as a parent of a commit has it, given the changes between
// them. It reports false if the parent does not have it.
func (r report) before(step gitrepo.Step, changes []gitrepo.Change) (report, bool) {
	if r.path == "" {
		return r, step.Time.After(r.made.Add(grace))
	}
	own, changed := changeOf(r.path, changes)
	switch {
	case !changed:
		return r, !r.isAbsent()
	case r.saysTheSame(versionOf(own.Old)):
		r.absence = 0
		return r, true
	case r.isAbsent():
		return r, false
	}
	for _, other := range changes {
		if !other.Old.Exists() || other.New.Exists() {
			continue
		}
		alike := !own.Old.Exists() && path.Ext(other.Path) == path.Ext(r.path)
		if other.Old.Hash() == own.New.Hash() || alike && r.saysTheSame(other.Old.Read) {
			r.path = other.Path
			return r, true
		}
	}
	return r, false
}

// mayReturn reports whether a report that the first parent lacks may be a copy of an
// earlier one. A run can give what an earlier run gave, so where another report has stood
// in its place, only the time that it states can tell.
func (r report) mayReturn(step gitrepo.Step) bool {
	if r.path == "" || r.absence >= maxAbsence {
		return false
	}
	if !r.made.IsZero() {
		return step.Time.After(r.made.Add(-grace))
	}
	own, _ := changeOf(r.path, step.Changes)
	return !own.Old.Exists()
}
