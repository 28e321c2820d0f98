package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/pipeline"
)

func init() { commands = append(commands, initCommand) }

func initCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a dossier.toml for the files found here",
		Long: `Init looks for requirements, code and test results, writes a commented
dossier.toml and says what it guessed. It tries the settings first, so the
audit accepts them. It never overwrites a dossier.toml.`,
		Args: cobra.NoArgs,
	}
	form := formatFlag(cmd)
	dryRun := cmd.Flags().Bool("dry-run", false, "print the settings and write nothing")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		file := t.path(project.SettingsFile)
		if _, err := os.Lstat(file); err == nil && !*dryRun {
			return diag.Problem{Position: diag.Position{File: project.SettingsFile}, Message: "this file exists, and init never overwrites it",
				Remedy: `edit it, or see a fresh proposal with "dossier init --dry-run"`}
		}
		s, err := pipeline.Open(t.dir, "")
		if err != nil {
			return err
		}
		dir, err := filepath.Abs(t.dir)
		if err != nil {
			return err
		}
		proposal, err := pipeline.Propose(cmd.Context(), s, filepath.Base(dir))
		if err == nil && !*dryRun {
			err = createFile(file, []byte(proposal.Settings))
		}
		switch {
		case err != nil:
			return err
		case form.name == "json":
			return t.json(struct {
				Schema   int      `json:"schema"`
				Settings string   `json:"settings"`
				Guesses  []string `json:"guesses"`
			}{schema, proposal.Settings, proposal.Guesses})
		case *dryRun:
			_, _ = t.out.WriteString(printable(proposal.Settings))
			return nil
		}
		t.printf("Wrote %s. Check these guesses:", project.SettingsFile)
		for _, guess := range proposal.Guesses {
			t.printf("- %s", guess)
		}
		t.printf("\nNext: \"dossier documents\" shows what is read, and \"dossier audit\" the gaps.")
		return nil
	}
	return cmd
}

// createFile writes a file that does not exist yet, whole or not at all.
func createFile(name string, data []byte) error {
	if err := gitrepo.CheckOutside(name); err != nil {
		return err
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return diag.Problem{Message: name + " exists, and is not overwritten", Remedy: "remove it, or choose another place"}
	} else if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(name)
	}
	return err
}
