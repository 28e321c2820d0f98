package history

// @relation(TOR-REC-3, scope=file)

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/project"
)

// A directory tells who made commits.
type directory struct {
	repo    *gitrepo.Repo
	mailmap gitrepo.Mailmap
}

func (q Query) directory() (directory, error) {
	mailmap, err := gitrepo.MailmapOf(q.Repo, q.Commit)
	return directory{repo: q.Repo, mailmap: mailmap}, err
}

// A party is the author of a commit with its co-authors.
type party struct {
	project.Authorship
	// aliases are all their names and addresses, before and after .mailmap, so that it can join two people
	// but never part them. own holds those of the author.
	aliases, own []string
}

func (d directory) partyOf(commit string) (*party, error) {
	people, err := gitrepo.PeopleOf(d.repo, commit)
	if err != nil {
		return nil, err
	}
	author := d.mailmap.Proper(people.Author)
	p := &party{Authorship: project.Authorship{
		Name: author.Name, Email: author.Email, Time: people.Written, Commit: commit, Signed: people.Signed,
	}}
	committer := d.mailmap.Proper(people.Committer)
	if committer != author {
		p.Committer = committer.Name
	}
	p.own = d.aliasesOf(people.Author)
	p.aliases = p.own
	for _, other := range people.CoAuthors {
		p.aliases = slices.Concat(p.aliases, d.aliasesOf(other))
	}
	return p, nil
}

func (d directory) aliasesOf(stated gitrepo.Person) (aliases []string) {
	proper := d.mailmap.Proper(stated)
	for _, alias := range []string{stated.Name, stated.Email, proper.Name, proper.Email} {
		alias = strings.ToLower(project.Wording(alias))
		if alias != "" && !slices.Contains(aliases, alias) {
			aliases = append(aliases, alias)
		}
	}
	return aliases
}

// overlaps reports whether some name or address is in both parties.
func (p *party) overlaps(other *party) bool { return meet(p.aliases, other.aliases) }

// isLedBy reports whether both parties have the same author.
func (p *party) isLedBy(other *party) bool { return meet(p.own, other.own) }

func meet(a, b []string) bool {
	return slices.ContainsFunc(a, func(alias string) bool { return slices.Contains(b, alias) })
}
