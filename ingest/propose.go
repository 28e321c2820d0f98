package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/ingest/internal/proposal"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// A Proposal is a dossier.toml for the files of a tree.
type Proposal struct {
	Settings string
	// Guesses says in sentences what was chosen and why, and what was left out.
	Guesses []string
}

// ProposalOptions say what the tree does not tell.
type ProposalOptions struct {
	Name string
	// Ignored are the files that no commit will hold.
	Ignored []string
	// Check, if not nil, takes the place of Load in trying the settings. Its tree has them as dossier.toml.
	Check func(source.Tree) error
}

// Propose looks at a tree and writes settings for a project of the given name.
// It fails if it finds no requirements.
func Propose(tree source.Tree, name string) (Proposal, error) {
	return ProposeWith(context.Background(), tree, ProposalOptions{Name: name})
}

// maxProposals bounds the attempts. Each is without the files that the one before could not read.
const maxProposals = 20

// ProposeWith is Propose with options. It returns only settings with which the project loads.
func ProposeWith(ctx context.Context, tree source.Tree, o ProposalOptions) (Proposal, error) {
	if o.Check == nil {
		o.Check = func(tree source.Tree) error {
			_, err := Load(ctx, tree, Options{})
			return err
		}
	}
	survey := proposal.New(tree, o.Ignored, parentsOf)
	var problems diag.List
	for range maxProposals {
		made := survey.Make()
		if len(made.Entries) == 0 {
			return Proposal{}, cmp.Or(problems.Err(), nothingToPropose(made.Remarks))
		}
		p := writeProposal(o.Name, made)
		err := o.Check(gitrepo.With(tree, project.SettingsFile, []byte(p.Settings)))
		if err == nil || ctx.Err() != nil {
			return p, ctx.Err()
		}
		var found diag.List
		found.Take(diag.Position{}, err)
		problems = append(problems, found...)
		if !survey.Refuse(found) {
			return Proposal{}, err
		}
	}
	return Proposal{}, problems.Err()
}

func nothingToPropose(remarks []string) error {
	const message = `no file here holds requirements; add an export, or Markdown with headings such as ` +
		`"### REQ-1: Title", and see how it is read with "dossier documents FILE"`
	return errors.New(strings.Join(slices.Insert(remarks, 0, message), "\n"))
}

func writeProposal(name string, made proposal.Proposal) Proposal {
	var b strings.Builder
	b.WriteString("# Settings of dossier, as \"dossier init\" guessed them. Check each against your plans.\n\n")
	fmt.Fprintf(&b, "[project]\nname = %s\n", tomlString(cmp.Or(name, "Project")))
	b.WriteString("software_level = \"A\"  # A to D; the strictest stands until you set yours\n")
	guesses := []string{"Software level A, the strictest: no file tells it."}
	for _, e := range made.Entries {
		guesses = append(guesses, e.Why)
		var entry strings.Builder
		writeEntry(&entry, e.Documents)
		b.WriteString("\n" + comment(e.Why) + strings.TrimPrefix(entry.String(), "\n"))
		var excluded []string
		for _, key := range slices.Sorted(maps.Keys(e.Exclude)) {
			excluded = append(excluded, key+" = "+tomlList(e.Exclude[key]))
		}
		if excluded != nil {
			fmt.Fprintf(&b, "exclude = { %s }\n", strings.Join(excluded, ", "))
		}
	}
	for _, table := range made.Tables {
		if table.Found() != "" {
			guesses = append(guesses, table.Found())
		}
		writeTable(&b, table)
	}
	for _, sentence := range made.ToMend {
		b.WriteString("\n" + comment(sentence))
	}
	return Proposal{Settings: b.String(), Guesses: slices.Concat(guesses, made.Remarks, made.ToMend)}
}

// writeTable writes as comments the keys for which no file was found, if they have an example.
func writeTable(b *strings.Builder, table proposal.Table) {
	switch {
	case table.Found() != "":
		fmt.Fprintf(b, "\n[%s]\n", table.Name)
	case table.Keys[0].Example != "":
		fmt.Fprintf(b, "\n# [%s]\n", table.Name)
	}
	for _, key := range table.Keys {
		if len(key.Globs) > 0 {
			fmt.Fprintf(b, "%s = %s\n", key.Name, tomlList(key.Globs))
		} else if key.Example != "" {
			fmt.Fprintf(b, "# %s = %s\n", key.Name, tomlList([]string{key.Example}))
		}
	}
	if len(table.Exclude) > 0 {
		fmt.Fprintf(b, "exclude = %s\n", tomlList(table.Exclude))
	}
}

// writeEntry writes the keys of [[documents]] that init and convert set.
func writeEntry(b *strings.Builder, e project.Documents) {
	fmt.Fprintf(b, "\n[[documents]]\nlevel = %q\npaths = %s\n", cmp.Or(e.Level, project.High), tomlList(e.Paths))
	if e.Tier != "" {
		fmt.Fprintf(b, "tier = %s\n", tomlString(e.Tier))
	}
	if len(e.ExcludePaths) > 0 {
		fmt.Fprintf(b, "exclude_paths = %s\n", tomlList(e.ExcludePaths))
	}
	if e.Templates {
		b.WriteString("templates = true\n")
	}
	if e.IDs != "" {
		fmt.Fprintf(b, "ids = %s\n", tomlString(e.IDs))
	}
	if len(e.Sheets) > 0 {
		fmt.Fprintf(b, "sheets = %s\n", tomlList(e.Sheets))
	}
	if len(e.Sections) > 0 {
		fmt.Fprintf(b, "sections = %s\n", tomlList(e.Sections))
	}
	if e.Encoding != "" {
		fmt.Fprintf(b, "encoding = %s\n", tomlString(e.Encoding))
	}
	if len(e.Columns) > 0 {
		var pairs []string
		for _, role := range slices.Sorted(maps.Keys(e.Columns)) {
			pairs = append(pairs, role+" = "+tomlString(e.Columns[role]))
		}
		fmt.Fprintf(b, "columns = { %s }\n", strings.Join(pairs, ", "))
	}
}

// tomlString quotes text, in single marks where that spares doubled backslashes.
func tomlString(text string) string {
	text = strings.ToValidUTF8(text, "?")
	isUnseen := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	if strings.Contains(text, `\`) && !strings.Contains(text, "'") && !strings.ContainsFunc(text, isUnseen) {
		return "'" + text + "'"
	}
	var b strings.Builder
	for _, r := range text {
		if r == '"' || r == '\\' {
			b.WriteString(`\` + string(r))
		} else if isUnseen(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}

func tomlList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = tomlString(text)
	}
	if line := "[" + strings.Join(quoted, ", ") + "]"; len(line) <= 90 {
		return line
	}
	lines := []string{" "}
	for _, text := range quoted {
		if last := lines[len(lines)-1]; last != " " && len(last)+len(text) > 98 {
			lines = append(lines, " ")
		}
		lines[len(lines)-1] += " " + text + ","
	}
	return "[\n" + strings.Join(lines, "\n") + "\n]"
}

// comment wraps a sentence into lines of TOML comment.
func comment(sentence string) string {
	var b strings.Builder
	width := 0
	for word := range strings.FieldsFuncSeq(strings.ToValidUTF8(sentence, "?"), func(r rune) bool { return r == ' ' || unicode.IsControl(r) }) {
		if width > 0 && width+len(word) > 88 {
			b.WriteByte('\n')
			width = 0
		}
		if width == 0 {
			b.WriteByte('#')
		}
		b.WriteString(" " + word)
		width += len(word) + 1
	}
	return b.String() + "\n"
}
