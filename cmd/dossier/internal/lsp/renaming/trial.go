package renaming

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/symbol"
	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/rules"
)

var (
	idForm   = lazy.Regexp(`^\pL[\pL\pN_.~-]*$`)
	nameForm = lazy.Regexp(`^[\pL_][\pL\pN_]*$`)
)

// Try audits the project as it would be with a new name, and fails unless it would mean what it does now. Its
// notes are sentences on what is left for the author to do.
func (p *Plan) Try(ctx context.Context, name string) (notes []string, err error) {
	err = p.checkFree(name)
	if err != nil {
		return nil, err
	}
	after, err := p.table.With(ctx, p.edited(name))
	if err != nil {
		return nil, err
	}
	comparisons := []func(*workspace.Snapshot, string) error{p.compareFindings, p.compareMeaning, p.compareRecords}
	for _, compare := range comparisons {
		err = compare(after, name)
		if err != nil {
			return nil, err
		}
	}
	lapsing := inForce(p.table.Snapshot) - inForce(after)
	if lapsing > 0 {
		notes = append(notes,
			fmt.Sprintf("Records are not rewritten, so %d of their entries will no longer count.", lapsing))
	}
	lapsing = count(after, "lapsed-waiver") - count(p.table.Snapshot, "lapsed-waiver")
	if lapsing > 0 {
		notes = append(notes, fmt.Sprintf("Of the waivers, %d will lapse with the text of their subjects.", lapsing))
	}
	return append(notes, p.noteOnTarget()...), nil
}

func (p *Plan) checkFree(name string) error {
	t := p.table
	switch {
	case p.Kind == symbol.Requirement && !idForm.MatchString(name):
		return fmt.Errorf("%q is no ID; write one such as HLR-12", name)
	case p.Kind == symbol.Parameter && !nameForm.MatchString(name):
		return fmt.Errorf("%q is no name; write it in letters, digits and underscores", name)
	case t.Requirement(name) != nil:
		return fmt.Errorf("%s is the ID of the requirement at %s", name, t.Requirement(name).Position)
	}
	for _, other := range t.Named(name) {
		areApart := other.Kind == symbol.Parameter && other.Service != nil &&
			p.Service != nil && other.Service != p.Service
		if !areApart {
			return fmt.Errorf("%s already has the %s %s", other.Definition.ID, other.Kind, name)
		}
	}
	for _, file := range t.Project.Tree.Paths() {
		// What was said of another requirement of that ID would pass to this one.
		isStatement := project.IsRecord(file) || rules.IsDecision(file) || t.Kind(file) == project.ResultsInput
		isProgram := t.Kind(file) == project.ScriptInput || t.Kind(file) == project.TestletInput
		hasOld := slices.ContainsFunc(p.Mentions, func(m symbol.Mention) bool { return m.Text.Path == file })
		matters := p.Kind == symbol.Requirement && isStatement || p.Kind == symbol.Parameter && isProgram && hasOld
		if matters && holds(t.Text(file), name, p.Lexeme()) {
			return fmt.Errorf("%s already has %s; choose a name that was never used", file, name)
		}
	}
	return nil
}

// ofWholeness are the rules that would show a place that was missed, or a name that is read in another way. The
// empty one stands for errors.
var ofWholeness = []project.Rule{
	"", "duplicate-id", "dangling-link", "orphan", "childless", "unimplemented", "untraced-code", "untraced-test",
	"unselected-requirement", "malformed-id", "malformed-tag", "unresolved-relation", "unmatched-relation",
	"unmatched-entry", "unmatched-problem", "unused-confirmation", "nearly-template", "undefined-value",
	"undefined-function", "unbound-phrase", "unused-binding",
}

func count(s *workspace.Snapshot, rule project.Rule) (n int) {
	for _, list := range s.Diagnostics {
		for _, d := range list {
			if d.Rule == rule {
				n++
			}
		}
	}
	return n
}

func (p *Plan) compareFindings(after *workspace.Snapshot, name string) error {
	type key struct {
		rule project.Rule
		path string
		line int
	}
	known := map[key]int{}
	for file, list := range p.table.Diagnostics {
		for _, d := range list {
			known[key{d.Rule, file, p.table.Text(file).LineOf(d.Start)}]++
		}
	}
	unveiled := map[[2]string]bool{}
	for _, list := range after.Diagnostics {
		for _, d := range list {
			if d.Rule == "lapsed-waiver" {
				unveiled[[2]string{d.Related, d.Subject}] = true
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(after.Diagnostics)) {
		for _, d := range after.Diagnostics[file] {
			k := key{d.Rule, file, after.Text(file).LineOf(d.Start)}
			known[k]--
			if known[k] < 0 && slices.Contains(ofWholeness, d.Rule) && !unveiled[[2]string{string(d.Rule), d.Subject}] {
				return fmt.Errorf("as %s it would bring about %s:%d: %s", name, file, k.line, d.Message)
			}
		}
	}
	return nil
}

func (p *Plan) compareMeaning(after *workspace.Snapshot, name string) error {
	old, renamed := p.table.Project, after.Project
	if len(old.Requirements) != len(renamed.Requirements) {
		return fmt.Errorf("with %s another number of requirements would be read", name)
	}
	for i, r := range old.Requirements {
		id, now := r.ID, renamed.Requirements[i]
		if p.Kind == symbol.Requirement && id == p.Word {
			id = name
		}
		if now.ID != id {
			return fmt.Errorf("the ID at %s would be %s; it may come from the name of the file", r.Position, now.ID)
		}
		if now.Template != r.Template || variables(now) != variables(r) {
			return fmt.Errorf("with %s the text of %s would mean something else", name, r.ID)
		}
	}
	if len(old.Spec.Parameters) != len(renamed.Spec.Parameters) {
		return fmt.Errorf("with %s there would be another number of parameters", name)
	}
	return nil
}

// variables gives the roles of what a requirement speaks of, in which a name that has become a phrase shows.
func variables(r *project.Requirement) string {
	if r.Behaviour == nil {
		return ""
	}
	var roles []byte
	for _, v := range r.Behaviour.Variables() {
		roles = append(roles, byte(v.Role))
	}
	return string(roles)
}

// compareRecords lets no rename shed a rejection, a failure or a link that awaits review, or bring a pass into force.
func (p *Plan) compareRecords(after *workspace.Snapshot, _ string) error {
	if count(after, rules.SuspectLink) < count(p.table.Snapshot, rules.SuspectLink) {
		return errors.New(`a suspect link would no longer show; review it, and run "dossier confirm" first`)
	}
	type place struct{ record, subject string }
	before := map[place]*project.Entry{}
	for _, e := range entries(p.table.Snapshot) {
		before[place{e.Record.ID, e.Subject}] = e
	}
	for _, e := range entries(after) {
		earlier := before[place{e.Record.ID, e.Subject}]
		switch {
		case earlier != nil && earlier.Objects() && !e.Objects():
			return fmt.Errorf("%s has %s %s, which would then no longer count; answer that first",
				e.Record.File, e.Record.Result(), e.Subject)
		case counts(e) && (earlier == nil || !counts(earlier)):
			return fmt.Errorf("%s would come into force for %s", e.Record.File, e.Subject)
		}
	}
	return nil
}

func entries(s *workspace.Snapshot) (all []*project.Entry) {
	for _, r := range s.Project.Records {
		all = append(all, r.Entries...)
	}
	return all
}

// counts reports whether an entry is a pass in force, or will be once it is committed.
func counts(e *project.Entry) bool { return e.Credits() || e.State == project.Uncommitted }

func inForce(s *workspace.Snapshot) int {
	return len(slices.DeleteFunc(entries(s), func(e *project.Entry) bool { return !counts(e) }))
}

// ofTargets are the extensions of the files by which a target or a recording may know a parameter.
var ofTargets = []string{
	".c", ".h", ".cc", ".cpp", ".hpp", ".adb", ".ads", ".py", ".rs", ".go", ".java", ".xml", ".csv",
}

// noteOnTarget names the code that has the old name, which is also the key of the parameter in the protocol.
func (p *Plan) noteOnTarget() []string {
	if p.Kind != symbol.Parameter {
		return nil
	}
	files := strings.Join(p.codeWithName(), ", ")
	const redraft = `run "dossier interface" and "dossier harness".`
	isUnit := p.table.Project.Settings.C.Stated()
	switch {
	case isUnit && files != "":
		return []string{fmt.Sprintf("Code is not changed, and no case runs until it has the new name: "+
			"rename %s in %s, and then %s", p.Word, files, redraft)}
	case isUnit:
		return []string{"Once the code has the new name too, " + redraft}
	case files != "":
		return []string{fmt.Sprintf("Code is not changed, and the target must know the new name: see %s in %s.",
			p.Word, files)}
	}
	return nil
}

// codeWithName lists the first few files of a target that have the old name, without a harness that dossier writes.
func (p *Plan) codeWithName() (files []string) {
	const most = 5
	unit := p.table.Project.Settings.C
	for _, file := range p.table.Project.Tree.Paths() {
		isOfTarget := slices.Contains(ofTargets, path.Ext(file)) && p.table.Kind(file) != project.DocumentInput
		isHarness := unit.Stated() && path.Dir(file) == path.Clean(unit.Harness)
		if len(files) < most && isOfTarget && !isHarness && holds(p.table.Text(file), p.Word, p.Lexeme()) {
			files = append(files, file)
		}
	}
	return files
}
