package gitrepo

import (
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/dossier/dossier/internal/lazy"
)

// A Person is a name and a mail address, as a commit states them.
type Person struct{ Name, Email string }

// People are those whom a commit names.
type People struct {
	Author, Committer Person
	// CoAuthors come from the message's Co-authored-by lines.
	CoAuthors []Person
	// Written is the author's date, in UTC. A rebase keeps it.
	Written time.Time
	// Signed says that the commit carries a signature. It is not checked.
	Signed bool
}

var coAuthor = lazy.Regexp(`(?im)^[ \t]*co-authored-by[ \t]*:([^<\n]*)(?:<([^>\n]*)>)?`)

// PeopleOf reads whom a commit names.
func PeopleOf(r *Repo, hash string) (People, error) {
	c, err := r.commit(plumbing.NewHash(hash))
	if err != nil {
		return People{}, err
	}
	people := People{
		Author:    Person{Name: c.Author.Name, Email: c.Author.Email},
		Committer: Person{Name: c.Committer.Name, Email: c.Committer.Email},
		Written:   c.Author.When.UTC(),
		Signed:    c.PGPSignature != "",
	}
	for _, match := range coAuthor.FindAllStringSubmatch(c.Message, -1) {
		person := Person{Name: strings.TrimSpace(match[1]), Email: strings.TrimSpace(match[2])}
		people.CoAuthors = append(people.CoAuthors, person)
	}
	return people, nil
}

// A Mailmap gives people their proper names and addresses, as gitmailmap(5) describes. Its keys are in lower
// case, and one without a name stands for any name.
type Mailmap map[Person]Person

var mailmapLine = lazy.Regexp(`(?m)^([^#<\n][^<\n]*|)<([^>\n]*)>(?:([^<\n]*)<([^>\n]*)>)?`)

// MailmapOf reads the file .mailmap at the top of a commit, if it has one.
func MailmapOf(r *Repo, c Commit) (Mailmap, error) {
	commit, err := r.commit(plumbing.NewHash(c.Hash))
	if err != nil {
		return nil, err
	}
	top := node{mode: filemode.Dir, id: commit.TreeHash, repo: r.repository, top: commit.TreeHash}
	file, err := top.find(".mailmap")
	if err == nil && !file.isFile() {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	data, err := file.blob(".mailmap").Read()
	return parseMailmap(string(data)), err
}

func parseMailmap(text string) Mailmap {
	m := Mailmap{}
	for _, match := range mailmapLine.FindAllStringSubmatch(strings.TrimPrefix(text, "\ufeff"), -1) {
		proper := Person{Name: strings.TrimSpace(match[1]), Email: match[2]}
		stated := Person{Name: strings.TrimSpace(match[3]), Email: match[4]}
		if stated.Email == "" {
			stated, proper.Email = Person{Email: proper.Email}, ""
		}
		m[stated.folded()] = m[stated.folded()].with(proper)
	}
	return m
}

// Proper is what the map makes of a person.
func (m Mailmap) Proper(p Person) Person {
	proper, known := m[p.folded()]
	if !known {
		proper = m[Person{Email: p.Email}.folded()]
	}
	return p.with(proper)
}

func (p Person) folded() Person {
	return Person{Name: strings.ToLower(p.Name), Email: strings.ToLower(p.Email)}
}

// with takes over what another has.
func (p Person) with(other Person) Person {
	if other.Name != "" {
		p.Name = other.Name
	}
	if other.Email != "" {
		p.Email = other.Email
	}
	return p
}
