package rules

// @relation(TOR-TRACE-18, scope=file)

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// AcceptedFile lies beside dossier.toml, and holds the baseline: the findings that a project means to work down.
// Unlike a waiver it closes none of them.
const AcceptedFile = "accepted-findings.toml"

var acceptedFindings = decisionFile{
	name:  AcceptedFile,
	table: "findings",
	about: `Open findings that "dossier audit" does not fail for. "dossier accept --prune" drops the mended ones.`,
}

// A Baseline says how the findings stand against those that were accepted.
type Baseline struct {
	// Open counts the accepted findings that are still raised, and Gone those that are not.
	Open int `json:"open"`
	Gone int `json:"gone"`
}

// An acceptance is a finding as the file has it. It has no line number, so that a finding may move.
type acceptance struct {
	Rule     project.Rule     `toml:"rule"`
	Severity project.Severity `toml:"severity"`
	Subject  string           `toml:"subject"`
	Related  string           `toml:"related,omitempty"`
	// Extent has a digest of each case or line that fell short.
	Extent []string `toml:"extent,omitempty"`
}

type acceptanceKey struct {
	rule             project.Rule
	subject, related string
}

type acceptances map[acceptanceKey][]acceptance

func (x acceptance) key() acceptanceKey { return acceptanceKey{x.Rule, x.Subject, x.Related} }

var lineNumber = lazy.Regexp(`(\blines? |:)\d+`)

func acceptanceOf(f *Finding) acceptance {
	x := acceptance{Rule: f.Rule, Severity: f.Severity, Subject: f.Subject, Related: f.Related}
	extent := f.extent
	if extent == "" && ruleNamed(f.Rule).remedy == "" {
		// Only their words tell apart the notices on one subject.
		extent = lineNumber.ReplaceAllString(f.Message, "")
	}
	for part := range strings.Lines(extent) {
		x.Extent = append(x.Extent, project.Digest(part)[:8])
	}
	slices.Sort(x.Extent)
	return x
}

// covers reports whether a finding is no worse than the accepted one of its key.
func (x acceptance) covers(now acceptance) bool {
	if now.Severity == project.Error && x.Severity != project.Error {
		return false
	}
	spare := map[string]int{}
	for _, part := range x.Extent {
		spare[part]++
	}
	for _, part := range now.Extent {
		spare[part]--
		if spare[part] < 0 {
			return false
		}
	}
	return true
}

func readAccepted(tree source.Tree, problems *diag.List) []acceptance {
	var file struct {
		Version  int          `toml:"version"`
		Findings []acceptance `toml:"findings"`
	}
	var own diag.List
	acceptedFindings.read(tree, &file, &file.Version, &own)
	for _, p := range own {
		if file.Version <= decisionsVersion {
			p.Remedy = `restore the file from git, or remove it and run "dossier accept"`
		}
		problems.Add(p.Position, p.Message, p.Remedy)
	}
	return file.Findings
}

// matchAccepted gives each accepted entry to at most one finding. It returns which findings have one, and the entries
// that are left.
func matchAccepted(entries []acceptance, findings []Finding) (accepted []bool, left acceptances) {
	left = acceptances{}
	for _, x := range entries {
		left[x.key()] = append(left[x.key()], x)
	}
	accepted = make([]bool, len(findings))
	for i := range findings {
		now := acceptanceOf(&findings[i])
		namesakes := left[now.key()]
		at := slices.IndexFunc(namesakes, func(x acceptance) bool { return x.covers(now) })
		if at >= 0 {
			accepted[i] = true
			left[now.key()] = slices.Delete(namesakes, at, at+1)
		}
	}
	return accepted, left
}

// takeWorsened removes from the entries that are left those whose findings are still raised, and returns them.
func takeWorsened(left acceptances, findings []Finding, accepted []bool) (worsened []acceptance) {
	for i, f := range findings {
		key := acceptanceKey{f.Rule, f.Subject, f.Related}
		if !accepted[i] && len(left[key]) > 0 {
			worsened = append(worsened, left[key][0])
			left[key] = left[key][1:]
		}
	}
	return worsened
}

// markAccepted marks the findings of the baseline. They stay among the open ones, and no objective counts them less.
func (a *auditor) markAccepted() {
	if len(a.accepted) == 0 {
		return
	}
	accepted, left := matchAccepted(a.accepted, a.report.Findings)
	worsened := takeWorsened(left, a.report.Findings, accepted)
	baseline := &Baseline{}
	for i := range accepted {
		a.report.Findings[i].Accepted = accepted[i]
		if accepted[i] {
			baseline.Open++
		}
	}
	baseline.Gone = len(a.accepted) - baseline.Open - len(worsened)
	a.report.Baseline = baseline
	if baseline.Open > 0 {
		a.notef("The baseline in %s accepts %d of the findings for the time being. They are open, not waived.",
			AcceptedFile, baseline.Open)
	}
}

// Accept returns the text of a baseline of all the findings in a report.
func Accept(report *Report) (string, error) {
	entries := make([]acceptance, len(report.Findings))
	for i := range report.Findings {
		entries[i] = acceptanceOf(&report.Findings[i])
	}
	return baselineText(entries)
}

// Prune returns the text of the project's baseline without what has been mended. It accepts nothing new.
func Prune(in Input, report *Report) (string, error) {
	var problems diag.List
	entries := readAccepted(in.Project.Tree, &problems)
	accepted, left := matchAccepted(entries, report.Findings)
	kept := takeWorsened(left, report.Findings, accepted)
	for i := range accepted {
		if accepted[i] {
			kept = append(kept, acceptanceOf(&report.Findings[i]))
		}
	}
	text, err := baselineText(kept)
	return text, cmp.Or(problems.Err(), err)
}

// baselineText has a line for each finding, sorted, so that a review sees what was added.
func baselineText(entries []acceptance) (string, error) {
	lines := make([]string, len(entries))
	for i, x := range entries {
		line, err := toml.Marshal(struct {
			X acceptance `toml:"x,inline"`
		}{x})
		if err != nil {
			return "", err
		}
		lines[i] = "  " + strings.TrimSpace(strings.TrimPrefix(string(line), "x = ")) + ",\n"
	}
	slices.Sort(lines)
	const form = "# %s\nversion = %d\nfindings = [\n%s]\n"
	return fmt.Sprintf(form, acceptedFindings.about, decisionsVersion, strings.Join(lines, "")), nil
}
