package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
	"github.com/dossier/dossier/pipeline"
	"github.com/dossier/dossier/pipeline/jsondoc"
)

func init() { commands = append(commands, reviewCommand) }

func reviewCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review SUBJECT...",
		Short: "Record that requirements, code, tests or files were reviewed",
		Long: `Write a record that each SUBJECT has itself been reviewed, as it is on disk. A
SUBJECT is an ID, a file:function, a file, a folder, a pattern, or one of the
words requirements, system, high, low, code and tests. Commit the record under
your own name: git then says who made it. It lapses when its subject changes.`,
		Example: `  dossier review HLR-7 src/buffer.c:send
  dossier review 'LLR-*' --checklist design
  dossier review src/buffer.c --reject --comment "send ignores the time-out"
  dossier review --all --pending`,
	}
	stated := pipeline.Statement{Kind: project.Review}
	all := cmd.Flags().Bool("all", false, "review every requirement, and all else that [reviews] requires")
	reject := cmd.Flags().Bool("reject", false, "record that the subjects are not acceptable")
	write := statementFlags(cmd, t, &stated)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *all == (len(args) > 0) {
			return errors.New("name what you have reviewed, or give --all")
		}
		stated.Subjects, stated.Passed = args, !*reject
		return write(cmd.Context())
	}
	return cmd
}

// statementFlags adds the flags that review and record share. It returns the function that writes the records.
func statementFlags(cmd *cobra.Command, t *terminal, stated *pipeline.Statement) func(context.Context) error {
	flags := cmd.Flags()
	flags.StringVar(&stated.Checklist, "checklist", "", "the `NAME` of the checklist that was used")
	flags.StringVar(&stated.Comment, "comment", "", "what you have to say, as `TEXT`")
	flags.BoolVar(&stated.Pending, "pending", false, "leave out what has a pass in force already")
	evidence := flags.StringArray("evidence", nil, "the `FILE` on which the record rests; may be repeated")
	form := formatFlag(cmd)
	return func(ctx context.Context) error {
		if err := t.readEvidence(*evidence, stated); err != nil {
			return err
		}
		s, err := pipeline.Open(t.dir, "")
		if err != nil {
			return err
		}
		defer s.Close()
		draft, err := pipeline.DraftRecords(ctx, s, *stated)
		if err != nil {
			return err
		}
		for _, f := range draft.Files {
			if err := placeFile(t.path(f.Path), f.Data); err != nil {
				return err
			}
		}
		return printDraft(t, form, draft, stated.Evidence)
	}
}

// readEvidence sorts the files into those of the project and those outside it.
func (t *terminal) readEvidence(patterns []string, stated *pipeline.Statement) error {
	paths, err := t.expand("--evidence", patterns)
	if err != nil {
		return err
	}
	root := realPath(t.path("."))
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() || info.Size() > source.MaxFileSize {
			return fmt.Errorf("%s is not a plain file of at most %d MiB; name a summary of it", path, source.MaxFileSize>>20)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		name, err := filepath.Rel(root, realPath(path))
		if err == nil && filepath.IsLocal(name) {
			stated.Evidence = append(stated.Evidence, ingest.File{Path: filepath.ToSlash(name), Data: data})
		} else {
			stated.Outside = append(stated.Outside, ingest.File{Path: filepath.Base(path), Data: data})
		}
	}
	return nil
}

// realPath is absolute, and has no links if the file exists.
func realPath(path string) string {
	absolute, _ := filepath.Abs(path)
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return absolute
	}
	return resolved
}

func printDraft(t *terminal, form *format, draft *pipeline.Draft, evidence []ingest.File) error {
	for _, note := range draft.Notes {
		t.notef("note: %s", note)
	}
	if form.name == "json" {
		return t.json(jsondoc.Records{Schema: schema, Records: append([]*project.Record{}, draft.Records...)})
	}
	if len(draft.Records) == 0 {
		t.printf("Nothing is left to record.")
		return nil
	}
	for _, r := range draft.Records {
		what := r.Entries[0].Subject
		if len(r.Entries) > 1 {
			what = count(len(r.Entries), "subject")
		}
		if r.Method != "" {
			what += " by " + string(r.Method)
		}
		if r.Checklist != "" {
			what += " against the checklist " + r.Checklist
		}
		t.printf("%s %s", r.Result(), what)
	}
	t.printf("Commit under your own name, to make this count:")
	for _, f := range slices.Concat(evidence, draft.Files) {
		t.printf("  %s", f.Path)
	}
	return nil
}
