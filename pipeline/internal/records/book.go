package records

// @relation(TOR-REC-2, TOR-REC-9, scope=file)

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// A Book holds a project's records beside what they are about.
type Book struct {
	*catalogue
	Records []*project.Record
	// checklists holds the digest of each, by name.
	checklists map[string]string
	// evidence holds the digest of each file that has been read.
	evidence map[string]string
	// These three are nil until they are asked for. definitions holds data requirements by the name that they define.
	code        *implementation
	allCode     []Item
	definitions map[string][]*subject
}

// InUse reports whether a project has records, or settings for them.
func InUse(p *project.Project) bool {
	reviews := p.Settings.Reviews
	return len(reviews.Required)+len(reviews.Checklists) > 0 || slices.ContainsFunc(p.Tree.Paths(), project.IsRecord)
}

// Read reads a project's records, and finds the entries that have lapsed.
func Read(p *project.Project) (*Book, error) {
	b := &Book{catalogue: newCatalogue(p), checklists: map[string]string{}, evidence: map[string]string{}}
	var problems diag.List
	b.applySettings(&problems)
	b.readChecklists(&problems)
	for _, file := range p.Tree.Paths() {
		if !project.IsRecord(file) {
			continue
		}
		r, err := readRecord(p, file)
		problems.Take(diag.Position{File: file}, err)
		if err == nil {
			b.Records = append(b.Records, r)
			b.hold(r)
		}
	}
	return b, problems.Err()
}

func readRecord(p *project.Project, file string) (*project.Record, error) {
	data, err := ingest.ReadAs(p, project.RecordInput, file)
	if err != nil {
		return nil, err
	}
	return Parse(file, data)
}

func (b *Book) readChecklists(problems *diag.List) {
	settings := b.project.Settings
	for _, name := range slices.Sorted(maps.Keys(settings.Reviews.Checklists)) {
		checklist := settings.Reviews.Checklists[name]
		// The objectives count, or a review could come to bear on one of which nobody thought.
		texts := slices.Sorted(slices.Values(checklist.Objectives))
		for _, item := range checklist.Items {
			texts = append(texts, project.Wording(item))
		}
		if checklist.File != "" {
			at := settings.At("reviews.checklists." + name + ".file")
			data, err := ingest.ReadAs(b.project, project.ChecklistInput, path.Clean(checklist.File))
			if errors.Is(err, fs.ErrNotExist) {
				problems.Add(at, "there is no file "+checklist.File, "correct the path, or commit the file")
			} else {
				problems.Take(at, err)
			}
			texts = append(texts, fileDigest(data))
		}
		b.checklists[name] = digest(texts...)
	}
}

// Restore takes back a failure that only history holds, as far as it is still about what the project has.
func (b *Book) Restore(r *project.Record) {
	b.hold(r)
	r.Entries = slices.DeleteFunc(r.Entries, func(e *project.Entry) bool { return e.State != project.InForce })
	if len(r.Entries) > 0 {
		b.Records = append(b.Records, r)
	}
}

// hold holds each entry of a record against the project.
func (b *Book) hold(r *project.Record) {
	lost := b.lostGround(r)
	for _, e := range r.Entries {
		s := b.named(e.Subject)
		if s == nil || r.Kind == project.Verification && s.requirements == nil {
			e.State, e.Reason = project.Unused, "the project has no such subject"
			continue
		}
		e.Class, e.Objectives = s.Class, b.objectives(r, s)
		change := b.change(e, s)
		// A failure is not mended by losing its evidence.
		if change == "" && r.Passed {
			change = lost
		}
		if change != "" && e.State == project.InForce {
			e.State, e.Reason = project.Lapsed, change
		}
	}
}

// change words what has become of the subject of an entry, or is empty.
func (b *Book) change(e *project.Entry, s *subject) string {
	if e.Record.Kind == project.Verification {
		switch {
		case e.Digest != b.demandOf(s):
			return "the requirement has changed, or a definition that it uses"
		case e.Code != b.codeOf(s.Name):
			return "its code has changed"
		}
		return ""
	}
	now, err := b.digestOf(s)
	switch {
	case err != nil:
		return "it cannot be read: " + err.Error()
	case now != e.Digest:
		return "it has changed"
	}
	return ""
}

// lostGround words what has become of the checklist or the evidence of a record, or is empty.
func (b *Book) lostGround(r *project.Record) (lost string) {
	if r.Checklist != "" && b.checklists[r.Checklist] != r.ChecklistDigest {
		lost = "the checklist " + r.Checklist + " has changed"
	}
	for i, file := range r.Evidence {
		now, err := b.evidenceDigest(file.Path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			lost = "its evidence " + file.Path + " is missing"
		case err != nil:
			lost = "its evidence cannot be read: " + err.Error()
		case now != file.SHA256:
			lost = "its evidence " + file.Path + " has changed"
		default:
			r.Evidence[i].Stored = copyName(file)
		}
	}
	return lost
}

// copyName is the path of a copy of evidence, in a package or in the folder of records.
func copyName(file project.Evidence) string {
	prefix := file.SHA256[:12] + "-"
	return "evidence/" + prefix + Portable(strings.TrimPrefix(path.Base(file.Path), prefix))
}

func (b *Book) evidenceDigest(file string) (string, error) {
	if b.evidence[file] != "" {
		return b.evidence[file], nil
	}
	if _, exists := slices.BinarySearch(b.project.Tree.Paths(), file); !exists {
		return "", fs.ErrNotExist
	}
	data, err := ingest.ReadAs(b.project, project.EvidenceInput, file)
	if err != nil {
		return "", err
	}
	b.evidence[file] = fileDigest(data)
	return b.evidence[file], nil
}

func (b *Book) objectives(r *project.Record, s *subject) []string {
	if r.Kind == project.Verification {
		requirement := s.requirements[0]
		return []string{project.Compliance(requirement.Level, requirement.Robustness)}
	}
	return b.project.Settings.ReviewObjectives(r.Checklist, s.Class)
}
