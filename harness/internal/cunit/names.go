package cunit

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
)

// reserved are the words that a template would not take for a name.
var reserved = []string{"and", "or", "of", "is", "shall", "then", "mod", "rem"}

// usable adds an underscore to a word of the templates.
func usable(name string) string {
	if slices.Contains(reserved, strings.ToLower(name)) || name == "RETURN" || name == "NULL" {
		return name + "_"
	}
	return name
}

// oneWord turns a spelling such as "unsigned int" into the name of a type.
func oneWord(spelling string) string {
	if slices.Contains([]string{"type", "parameter", "service", "stub"}, strings.ToLower(spelling)) {
		return spelling + "_"
	}
	return usable(strings.ReplaceAll(spelling, " ", "_"))
}

// A Renaming is a name of C that the requirements spell otherwise.
type Renaming struct {
	C, Name string
	At      diag.Position
}

// Renamings leaves out the types whose spelling is more than a name.
func (u *Unit) Renamings() []Renaming {
	var all []Renaming
	note := func(c, name string, at diag.Position) {
		if c != name {
			all = append(all, Renaming{C: c, Name: name, At: at})
		}
	}
	for _, t := range u.Types {
		if t.Name == t.C+"_" {
			note(t.C, t.Name, t.At)
		}
		for _, l := range t.Literals {
			note(l.C, l.Name, t.At)
		}
		for _, f := range t.Fields {
			note(f.C, f.Name, t.At)
		}
	}
	for _, c := range u.Constants {
		note(c.C, c.Name, c.At)
	}
	for _, g := range u.Globals {
		note(g.C, g.Name, g.At)
	}
	for _, f := range slices.Concat(u.Functions, u.Stubs) {
		note(f.C, f.Name, f.At)
		for _, p := range f.Parameters {
			note(p.C, p.Name, f.At)
		}
	}
	return all
}

var notInName = lazy.Regexp(`^\d|\W`)

// nameOf puts the file before a static name that the unit has twice.
func (r *reader) nameOf(s *symbol) string {
	if !s.static || r.namesakes[s.name] < 2 {
		return usable(s.name)
	}
	source := s.in.command.Source
	stem := strings.TrimSuffix(path.Base(source), path.Ext(source))
	sameStem := slices.ContainsFunc(r.options.Sources, func(other string) bool {
		return other != source && path.Base(other) == path.Base(source)
	})
	if sameStem {
		stem = strings.TrimSuffix(source, path.Ext(source))
	}
	return notInName.ReplaceAllString(stem, "_") + "_" + s.name
}
