package main

import (
	"bytes"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/harness"
	"github.com/dossier/dossier/pipeline"
)

func init() { commands = append(commands, interfaceCommand) }

func interfaceCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "interface",
		Short: "Draft the data requirements of a C unit from its headers and sources",
		Long: `Interface reads the headers and sources of [c] with your compiler's flags, and
writes their types, constants, variables, functions and stubs to interface.md.
Review that file and commit it. It names whatever it cannot draft.

Run it again when the code's interface changes. It keeps the IDs, your
attributes, and the ranges, directions and lengths that you have narrowed.`,
		Example: "  dossier interface\n  dossier interface --check",
		Args:    cobra.NoArgs,
	}
	form := formatFlag(cmd)
	check := cmd.Flags().Bool("check", false, "write nothing, and exit 1 if the requirements differ from the code")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		s, err := pipeline.Open(t.dir, "")
		if err != nil {
			return err
		}
		draft, err := harness.DraftInterface(cmd.Context(), s.Tree, t.path("."))
		if err != nil {
			return err
		}
		status, err := storeInterface(t.path(draft.Path), draft.Data, *check)
		if err != nil {
			return err
		}
		if err := printInterface(t, form, draft, status, *check); err != nil {
			return err
		}
		if len(draft.Elsewhere) > 0 || *check && (status != fileUnchanged || draft.Unlisted != nil) {
			return errFound
		}
		return nil
	}
	return cmd
}

func storeInterface(path string, data []byte, onlyCheck bool) (fileStatus, error) {
	old, err := os.ReadFile(path)
	found, done := fileOutdated, fileWritten
	switch {
	case errors.Is(err, os.ErrNotExist):
		found, done = fileMissing, fileDrafted
	case err != nil:
		return "", err
	case bytes.Equal(old, data):
		return fileUnchanged, nil
	}
	if onlyCheck {
		return found, nil
	}
	return done, placeFile(path, data)
}

func printInterface(t *terminal, form *format, draft *harness.Interface, status fileStatus, onlyCheck bool) error {
	if draft.Unlisted != nil {
		defer t.notef("warning: %s", draft.Unlisted.Error())
	}
	differences := slices.Concat(draft.Differences, draft.Elsewhere)
	if form.name == "json" {
		orEmpty := func(remarks []harness.Remark) []harness.Remark { return append([]harness.Remark{}, remarks...) }
		return t.json(struct {
			Schema      int              `json:"schema"`
			Path        string           `json:"path"`
			Status      fileStatus       `json:"status"`
			Differences []harness.Remark `json:"differences"`
			Omitted     []harness.Remark `json:"omitted"`
			Renamed     []harness.Remark `json:"renamed"`
		}{schema, draft.Path, status, orEmpty(differences), orEmpty(draft.Omitted), orEmpty(draft.Renamed)})
	}
	if status == fileMissing || status == fileDrafted {
		differences = draft.Elsewhere
	}
	if !onlyCheck {
		for _, o := range draft.Omitted {
			t.printf("%s: %s is not drafted: %s", o.Position, o.Name, o.Message)
		}
		differences = slices.Concat(draft.Renamed, differences)
	}
	for _, d := range differences {
		t.printf("%s: %s: %s", d.Position, d.Name, d.Message)
	}
	t.printf("%s  %s", status, draft.Path)
	switch status {
	case fileDrafted, fileWritten:
		t.printf("\nReview it, narrow what C leaves too wide, and run \"dossier harness\".")
	case fileMissing, fileOutdated:
		t.printf("\nCorrect the code, or run \"dossier interface\" and review what it changes.")
	}
	if len(draft.Elsewhere) > 0 {
		t.printf("Only %s is ever rewritten: correct the other documents by hand.", draft.Path)
	}
	return nil
}
