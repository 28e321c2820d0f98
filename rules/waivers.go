package rules

// @relation(TOR-TRACE-15, scope=file)

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

var waivers = decisionFile{
	name:  WaiversFile,
	table: "waiver",
	about: "Findings that the project accepts, each for a reason. A waiver lapses when its subject changes.",

	folder: "waivers",
	suffix: ".waiver.toml",
}

// A Resolution says why code is not covered.
type Resolution string

// resolutions lists the four that DO-178C knows.
var resolutions = []Resolution{"missing test", "missing requirement", "dead code", "deactivated code"}

// plain gives a resolution in the spelling of the lists.
func (r Resolution) plain() Resolution {
	plain := Resolution(strings.ReplaceAll(strings.ToLower(string(r)), "-", " "))
	switch plain {
	case "extraneous code", "dead or extraneous code":
		return "dead code"
	case "compiler artifact":
		return "compiler artefact"
	}
	return plain
}

// A WaiverState says whether a waiver, a confirmation or a justification has any effect.
type WaiverState string

// The states of a waiver.
const (
	InForce WaiverState = "in force"
	Lapsed  WaiverState = "lapsed"
	Unused  WaiverState = "unused"
)

// A Waiver accepts the findings of one rule on one subject. It changes no
// coverage: what is waived is not verified.
type Waiver struct {
	Rule          project.Rule `json:"rule" toml:"rule"`
	Subject       string       `json:"subject" toml:"subject"`
	Reason        string       `json:"reason" toml:"reason"`
	Resolution    Resolution   `json:"resolution,omitempty" toml:"resolution,omitempty"`
	ProblemReport string       `json:"problem_report,omitempty" toml:"problem_report,omitempty"`
	// Digest identifies the subject as it was when the waiver was granted.
	Digest string `json:"digest" toml:"digest"`

	diag.Position `toml:"-"`
	State         WaiverState `json:"state" toml:"-"`
	Findings      []Finding   `json:"findings" toml:"-"`
	Grant         `toml:"-"`
}

type waiverKey struct {
	rule    project.Rule
	subject string
}

func (w *Waiver) key() waiverKey { return waiverKey{rule: w.Rule, subject: w.Subject} }

func (f *Finding) waiverKey() waiverKey { return waiverKey{rule: f.Rule, subject: f.Subject} }

func readWaivers(tree source.Tree, problems *diag.List) []*Waiver {
	all := readWaiversOf(waivers, tree, problems)
	for _, file := range waivers.apart(tree) {
		all = append(all, readWaiversOf(file, tree, problems)...)
	}
	return all
}

// @implements TOR-INPUT-6
func readWaiversOf(d decisionFile, tree source.Tree, problems *diag.List) []*Waiver {
	var file struct {
		Version int       `toml:"version"`
		Waiver  []*Waiver `toml:"waiver"`
	}
	lines := d.read(tree, &file, &file.Version, problems)
	seen, marked := map[waiverKey]int{}, d.marked(tree)
	for i, w := range file.Waiver {
		w.Position = d.position(lines, i)
		w.Findings = []Finding{}
		w.check(problems)
		// A merge leaves two where both branches waived a finding, and that must not stop the audit.
		if line, twice := seen[w.key()]; twice && !marked[line] && !marked[w.Line] {
			problems.Add(w.Position, fmt.Sprintf("%s on %s is already waived in line %d", w.Rule, w.Subject, line),
				"remove one of the two")
		}
		seen[w.key()] = w.Line
	}
	return append([]*Waiver{}, file.Waiver...)
}

// @implements TOR-INPUT-6
func (w *Waiver) check(problems *diag.List) {
	checkRuleName(w.Rule, w.Position, problems)
	w.Resolution = w.Resolution.plain()
	switch {
	case w.Subject == "":
		problems.Add(w.Position, "the waiver has no subject", "give the ID or the file:function of the finding")
	case strings.TrimSpace(w.Reason) == "":
		problems.Add(w.Position, "the waiver has no reason", "say why the finding is acceptable")
	case w.Rule == lapsedWaiver || w.Rule == unusedWaiver:
		problems.Add(w.Position, "a finding about a waiver cannot be waived", "renew or remove that waiver")
	case w.Rule == unexplainedFailure:
		problems.Add(w.Position, "a finding about a waiver cannot be waived", "name a problem report in that waiver")
	case w.Rule == uncoveredCode && !slices.Contains(resolutions, w.Resolution):
		problems.Add(w.Position, "a waiver of uncovered code needs a resolution",
			fmt.Sprintf("give one of %q", resolutions))
	case w.Rule != uncoveredCode && w.Resolution != "":
		problems.Add(w.Position, "only uncovered code has a resolution", "leave it out")
	}
}

// waived is the digest of what a waiver accepts: the subject and, for failures and
// code that falls short or has changed, which cases and lines. A later failure is not the one
// waived, nor is a later problem report.
//
// @implements TOR-TRACE-16
func (s *subjects) waived(subject string, findings []Finding) string {
	var parts []string
	for _, f := range findings {
		switch f.Rule {
		case failedTest, uncoveredCode, unmeasuredCode, staleResult:
			parts = append(parts, strings.Split(f.Related+"\n"+f.extent, "\n")...)
		case openProblem:
			parts = append(parts, f.Related)
		}
	}
	if parts == nil {
		return s.digest(subject)
	}
	slices.Sort(parts)
	return project.Digest(s.digest(subject) + " " + strings.Join(parts, " "))
}

// applyWaivers moves the findings that a waiver in force covers to that waiver, and raises the other waivers.
//
// @implements TOR-TRACE-16
func (a *auditor) applyWaivers() {
	raised := map[waiverKey][]Finding{}
	for _, f := range a.report.Findings {
		raised[f.waiverKey()] = append(raised[f.waiverKey()], f)
	}
	inForce, digests := map[waiverKey]*Waiver{}, map[waiverKey]string{}
	for _, w := range a.report.Waivers {
		findings := raised[w.key()]
		digests[w.key()] = a.subjects.waived(w.Subject, findings)
		if findings != nil && w.Digest == digests[w.key()] && inForce[w.key()] == nil {
			w.State = InForce
			w.Findings = findings
			inForce[w.key()] = w
		}
	}
	for _, w := range a.report.Waivers {
		if w.State != InForce {
			a.raiseWaiver(w, raised[w.key()], digests[w.key()], inForce[w.key()])
		}
		a.checkProblemOf(w)
	}
	a.report.Findings = slices.DeleteFunc(a.report.Findings, func(f Finding) bool {
		return inForce[f.waiverKey()] != nil
	})
}

// raiseWaiver sets the state of a waiver that is not in force, given the findings of its rule on its subject,
// their digest, and another waiver of them that is in force, if there is one.
//
// @implements TOR-TRACE-16
func (a *auditor) raiseWaiver(w *Waiver, findings []Finding, digest string, other *Waiver) {
	ofCode := w.Rule == uncoveredCode || w.Rule == unmeasuredCode
	f := Finding{Subject: w.Subject, Related: string(w.Rule), Position: w.Position}
	switch {
	case findings == nil && ofCode && len(a.Coverage.Code) == 0:
		w.State = Unused // nothing was measured, so nothing is known of it
	case findings == nil:
		w.State = Unused
		f.Message = fmt.Sprintf("there is no finding %s on %s", w.Rule, w.Subject)
		a.raiseAs(unusedWaiver, f)
	case other != nil:
		w.State = Unused
		f.Message = fmt.Sprintf("%s on %s is also waived in line %d", w.Rule, w.Subject, other.Line)
		if other.File != w.File {
			f.Message += " of " + other.File
		}
		a.raiseAs(unusedWaiver, f)
	case w.Digest == "":
		w.State = Lapsed
		f.Message = fmt.Sprintf("the waiver of %s does not say for which text of %s it holds", w.Rule, w.Subject)
		f.Remedy = fmt.Sprintf("add digest = %q", digest)
		a.raiseAs(lapsedWaiver, f)
	default:
		w.State = Lapsed
		f.Message = fmt.Sprintf("%s, or how far it falls short, has changed since its %s was waived", w.Subject, w.Rule)
		a.raiseAs(lapsedWaiver, f)
	}
}

// Waive returns the text of the waivers' file with a waiver of a finding in the
// report. One that is there for the same finding is renewed in its place, and
// keeps what the new one leaves empty. The file may have changed since the report was made.
func Waive(in Input, report *Report, w Waiver) (string, error) {
	var problems diag.List
	written := readWaiversOf(waivers, in.Project.Tree, &problems)
	text, err := waivers.text(in.Project.Tree)
	if err != nil || len(problems) > 0 {
		return "", problems.Err()
	}
	w.inherit(written)
	entry, err := waiverEntry(in, report, w)
	if err != nil {
		return "", err
	}
	lines, place := linesWithout(text, written, w.key())
	if place < 0 {
		lines = append(lines, entry)
	} else {
		lines[place] = entry[1:]
	}
	return strings.Join(lines, ""), nil
}

// linesWithout empties the lines of a file that hold the waivers of one finding, and gives the first, or -1.
func linesWithout(text string, written []*Waiver, key waiverKey) (lines []string, place int) {
	lines = strings.SplitAfter(strings.TrimRight(text, "\n")+"\n", "\n")
	place = -1
	for _, old := range slices.Backward(written) {
		if old.key() == key {
			place = old.Line - 1
			clear(lines[place:entryEnd(lines, old, written)])
		}
	}
	return lines, place
}

// inherit fills what a waiver leaves empty from the earlier ones of the same finding.
func (w *Waiver) inherit(earlier []*Waiver) {
	for _, old := range slices.Backward(earlier) {
		if old.key() == w.key() {
			w.Reason = cmp.Or(w.Reason, old.Reason)
			w.Resolution = cmp.Or(w.Resolution, old.Resolution)
			w.ProblemReport = cmp.Or(w.ProblemReport, old.ProblemReport)
		}
	}
}

// waiverEntry writes the waiver of a finding in the report.
func waiverEntry(in Input, report *Report, w Waiver) (string, error) {
	var problems diag.List
	w.inherit(report.Waivers)
	covered, subjects := report.findingsOn(w.key())
	w.check(&problems)
	if len(problems) == 0 && len(covered) == 0 {
		const remedy = `take rule and subject from "dossier audit --format json"`
		problems.Add(diag.Position{}, fmt.Sprintf("there is no finding %s on %s", w.Rule, w.Subject),
			diag.Suggest(w.Subject, slices.Values(subjects), remedy))
	}
	if len(problems) > 0 {
		return "", problems[0]
	}
	w.Digest = newSubjects(in).waived(w.Subject, covered)
	return waivers.entry(w)
}

// findingsOn returns the findings of a rule on a subject, waived or not, and the subjects of that rule's open ones.
func (r *Report) findingsOn(key waiverKey) (findings []Finding, subjects []string) {
	for _, f := range r.Findings {
		if f.Rule == key.rule {
			subjects = append(subjects, f.Subject)
		}
		if f.waiverKey() == key {
			findings = append(findings, f)
		}
	}
	for _, w := range r.Waivers {
		if w.key() == key {
			findings = append(findings, w.Findings...)
		}
	}
	return findings, subjects
}

// entryEnd finds the line after a waiver's last key, so that the comments before
// the next one stay.
func entryEnd(lines []string, w *Waiver, all []*Waiver) int {
	end := len(lines)
	if i := slices.Index(all, w); i+1 < len(all) {
		end = all[i+1].Line - 1
	}
	for end > w.Line && isBlankOrComment(lines[end-1]) {
		end--
	}
	return end
}

func isBlankOrComment(line string) bool {
	text := strings.TrimSpace(line)
	return text == "" || strings.HasPrefix(text, "#")
}
