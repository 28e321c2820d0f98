package pipeline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/pipeline/jsondoc"
	"github.com/dossier/dossier/rules"
)

// History returns the coverage of the stored releases, in the order of their source commits. The notes name the
// packages that could not be read.
func History(repo *evidence.Repo) (releases []coverage.Milestone, notes []string, err error) {
	entries, err := evidence.Stored(repo)
	if err != nil {
		return nil, nil, err
	}
	releases, notes = milestonesOf(repo, entries, storedMilestone)
	return releases, notes, nil
}

// historyBefore is History of the releases that lead up to a commit.
func historyBefore(repo *evidence.Repo, c evidence.Commit) (releases []coverage.Milestone, notes []string, err error) {
	entries, err := evidence.Stored(repo)
	if err != nil {
		return nil, nil, err
	}
	releases, notes = milestonesOf(repo, ancestorsOf(repo, c, entries), statedMilestone)
	return releases, notes, nil
}

func milestonesOf(
	repo *evidence.Repo, entries []evidence.Entry, read func(*evidence.Repo, evidence.Entry) (coverage.Milestone, error),
) (releases []coverage.Milestone, notes []string) {
	releases = []coverage.Milestone{}
	for _, e := range entries {
		m, err := read(repo, e)
		if err != nil {
			notes = append(notes, fmt.Sprintf("the stored package %s is left out of the history: %v", e.Name, err))
			continue
		}
		commit, err := gitrepo.ResolveUntagged(repo, m.Commit)
		if err == nil {
			m.Time = commit.Time
		}
		releases = append(releases, m)
	}
	slices.SortStableFunc(releases, func(a, b coverage.Milestone) int { return a.Time.Compare(b.Time) })
	return releases, notes
}

func milestone(name string, from evidence.Provenance, s coverage.Summary, audit *rules.Report) coverage.Milestone {
	m := coverage.Milestone{
		Name:            name,
		Commit:          from.Commit,
		Time:            from.Time,
		Verified:        s.Requirements.Verified.Tally(),
		ConditionsShown: s.ConditionsShown.Tally(),
		Errors:          audit.Count(project.Error),
		Rules:           coverage.CurrentEdition,
		StandIn:         s.StandIn,
	}
	for _, n := range s.Statuses {
		m.Requirements += n
	}
	return m
}

func storedMilestone(repo *evidence.Repo, e evidence.Entry) (coverage.Milestone, error) {
	if e.Err != nil {
		return coverage.Milestone{}, e.Err
	}
	p, err := evidence.Open(repo, e.Name)
	if err != nil {
		return coverage.Milestone{}, err
	}
	covered, errCoverage := readData[struct{ Summary coverage.Summary }](p.Files, coverageFile)
	audited, errAudit := readData[rules.Report](p.Files, auditFile)
	edition, errEdition := editionOf(p)
	m := milestone(e.Name, p.Provenance, covered.Summary, &audited)
	m.Rules = edition
	return m, cmp.Or(errCoverage, errAudit, errEdition)
}

// statedMilestone is storedMilestone at a cost that does not grow with the package: it takes the line with which
// the package's own history ends. Recompute checks that line as it does the other figures.
func statedMilestone(repo *evidence.Repo, e evidence.Entry) (coverage.Milestone, error) {
	p, err := e.Open(historyFile, rulesFile)
	if err != nil {
		return coverage.Milestone{}, err
	}
	history, errHistory := readData[jsondoc.History](p.Files, historyFile)
	edition, errEdition := editionOf(p)
	if cmp.Or(errHistory, errEdition) != nil || edition != coverage.CurrentEdition || len(history.Releases) == 0 {
		return storedMilestone(repo, e)
	}
	m := history.Releases[len(history.Releases)-1]
	if m.Commit != p.Provenance.Commit || m.Rules != edition {
		return storedMilestone(repo, e)
	}
	m.Name, m.Time = e.Name, p.Provenance.Time
	return m, nil
}

// ancestorsOf keeps the packages of a commit's ancestors, the farthest first.
func ancestorsOf(repo *evidence.Repo, c evidence.Commit, entries []evidence.Entry) (kept []evidence.Entry) {
	wanted := map[string][]evidence.Entry{}
	for _, e := range entries {
		if e.Provenance.Commit != c.Hash && e.Err == nil {
			wanted[e.Provenance.Commit] = append(wanted[e.Provenance.Commit], e)
		}
	}
	seen := map[string]bool{}
	for queue := slices.Clone(c.Parents); len(queue) > 0 && len(wanted) > 0; queue = queue[1:] {
		hash := queue[0]
		if seen[hash] {
			continue
		}
		seen[hash] = true
		kept = append(kept, wanted[hash]...)
		delete(wanted, hash)
		ancestor, _ := gitrepo.ResolveUntagged(repo, hash) // a shallow clone ends here
		queue = append(queue, ancestor.Parents...)
	}
	slices.Reverse(kept)
	return kept
}
