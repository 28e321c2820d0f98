package main

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/internal/pipeline"
)

func init() { commands = append(commands, versionCommand) }

func versionCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Print dossier's version", Args: cobra.NoArgs}
	form := formatFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		about := struct {
			Schema   int    `json:"schema"`
			Version  string `json:"version"`
			Go       string `json:"go"`
			Platform string `json:"platform"`
		}{schema, pipeline.Version(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
		if form.name == "json" {
			return t.json(about)
		}
		t.printf("dossier %s (%s, %s)", about.Version, about.Go, about.Platform)
		return nil
	}
	return cmd
}
