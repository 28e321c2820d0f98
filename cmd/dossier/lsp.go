package main

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp"
)

func init() { commands = append(commands, lspCommand) }

func lspCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor by the Language Server Protocol",
		Long: `Lsp is started by an editor, and speaks with it on standard input and output.
It shows errors and findings as you type, in requirements, testlets and the
tags of code. It runs nothing and writes no file.`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().Bool("stdio", true, "use standard input and output, as it always does; some editors pass this")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		stream := struct {
			io.ReadCloser
			io.Writer
		}{os.Stdin, os.Stdout}
		err := lsp.Serve(cmd.Context(), stream, t.dir)
		if errors.Is(err, lsp.ErrAbruptExit) {
			return errFound // the protocol asks for the status 1
		}
		return err
	}
	return cmd
}
