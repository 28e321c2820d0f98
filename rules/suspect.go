package rules

// @relation(TOR-TRACE-12, scope=file)

import (
	"fmt"
	"strings"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
	"github.com/dossier/dossier/trace"
)

var confirmations = decisionFile{
	name:  ConfirmationsFile,
	table: "confirmed",
	about: "Links that were reviewed against the wording of the parent that the digest names.",

	folder: "confirmations",
	suffix: ".confirmation.toml",
}

// A confirmation says that a link was reviewed against one wording of its parent.
type confirmation struct {
	Child  string `toml:"child"`
	Parent string `toml:"parent"`
	Digest string `toml:"digest"`
}

func confirmationOf(child string, parent *trace.Node) confirmation {
	return confirmation{Child: child, Parent: parent.ID, Digest: project.Digest(parent.Text)}
}

// A Confirmation is an entry of the confirmations' file.
type Confirmation struct {
	Child  string `json:"child"`
	Parent string `json:"parent"`
	// Digest identifies the wording of the parent that was reviewed.
	Digest string `json:"digest"`
	diag.Position
	// State is Lapsed once the parent has another wording, and Unused if one of the two is gone.
	State WaiverState `json:"state"`
	Grant
}

func (c *Confirmation) entry() confirmation {
	return confirmation{Child: c.Child, Parent: c.Parent, Digest: c.Digest}
}

func readConfirmations(tree source.Tree, problems *diag.List) []*Confirmation {
	all := readConfirmationsOf(confirmations, tree, problems)
	for _, file := range confirmations.apart(tree) {
		all = append(all, readConfirmationsOf(file, tree, problems)...)
	}
	return all
}

func readConfirmationsOf(d decisionFile, tree source.Tree, problems *diag.List) (all []*Confirmation) {
	var file struct {
		Version   int            `toml:"version"`
		Confirmed []confirmation `toml:"confirmed"`
	}
	lines := d.read(tree, &file, &file.Version, problems)
	for i, c := range file.Confirmed {
		at := d.position(lines, i)
		all = append(all, &Confirmation{Child: c.Child, Parent: c.Parent, Digest: c.Digest, Position: at})
		if c.Child == "" || c.Parent == "" || c.Digest == "" {
			problems.Add(at, "the entry lacks its child, parent or digest", `remove it, and run "dossier confirm"`)
		}
	}
	return all
}

// @implements TOR-TRACE-13
func confirmedLinks(all []*Confirmation) map[confirmation]bool {
	confirmed := map[confirmation]bool{}
	for _, c := range all {
		confirmed[c.entry()] = true
	}
	return confirmed
}

// judgeConfirmations sets the state of each confirmation, and raises those that name nothing.
func (a *auditor) judgeConfirmations() {
	for _, c := range a.report.Confirmations {
		parent := a.Graph.Requirement(c.Parent)
		absent := ""
		switch {
		case parent == nil:
			absent = c.Parent
		case a.subjects.named(c.Child) == "":
			absent = c.Child
		case c.entry() == confirmationOf(c.Child, parent):
			c.State = InForce
		default:
			c.State = Lapsed
		}
		if absent != "" {
			c.State = Unused
			a.raiseAs(unusedConfirmation, Finding{
				Subject: c.Child, Related: c.Parent, Position: c.Position,
				Message: fmt.Sprintf("the link from %s to %s is confirmed, but there is no %s", c.Child, c.Parent, absent),
			})
		}
	}
}

// @implements TOR-TRACE-13, TOR-TRACE-14
func (a *auditor) suspectLinks() {
	if a.History.RewordedLinks == nil {
		a.notef("Suspect links were not looked for: the project has no commit.")
		return
	}
	links, notes, err := a.History.RewordedLinks(a.ctx)
	if err != nil {
		a.err = fmt.Errorf("cannot look for suspect links: %w", err)
		return
	}
	a.report.Notes = append(a.report.Notes, notes...)
	for _, link := range links {
		if len(a.confirmed) > 0 && a.confirmed[confirmationOf(link.Child, link.Parent)] {
			continue
		}
		if statesRevision(link.Child, link.Parent) {
			continue
		}
		f := Finding{Subject: link.Child, Related: link.Parent.ID, Position: link.Position}
		f.Message = fmt.Sprintf("%s was reworded after %s was last changed, in %.12s",
			link.Parent.ID, link.Child, link.Commit)
		switch link.Kind {
		case ChildRequirement:
			f.Objective = upwards(a.Graph.Requirement(link.Child).Level)
		case ChildFunction:
			f.Objective = "A-5.5"
		default:
			f.Objective = testCoverage(link.Parent.Level)
		}
		a.raise(f)
	}
}

// Confirm returns the text of the confirmations' file with an entry for each of
// the findings, which are of the rule SuspectLink.
//
// @implements TOR-TRACE-13
func Confirm(in Input, findings []Finding) (string, error) {
	var problems diag.List
	confirmed := confirmedLinks(readConfirmations(in.Project.Tree, &problems))
	text, err := confirmations.text(in.Project.Tree)
	if err != nil || len(problems) > 0 {
		return "", problems.Err()
	}
	entries, err := confirmationEntries(in, findings, confirmed)
	return strings.TrimRight(text, "\n") + "\n" + entries, err
}

// confirmationEntries writes an entry for each link that is not yet confirmed.
func confirmationEntries(in Input, findings []Finding, confirmed map[confirmation]bool) (string, error) {
	var b strings.Builder
	for _, f := range findings {
		c := confirmationOf(f.Subject, in.Graph.Requirement(f.Related))
		if confirmed[c] {
			continue
		}
		confirmed[c] = true
		entry, err := confirmations.entry(c)
		if err != nil {
			return "", err
		}
		b.WriteString(entry)
	}
	return b.String(), nil
}
