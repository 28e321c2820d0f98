package main

import (
	"github.com/spf13/cobra"

	"github.com/dossier/dossier/execute"
)

// runFlags adds the flags that "run" and "build" share.
func runFlags(cmd *cobra.Command, t *terminal) *execute.Options {
	o := &execute.Options{
		Progress: t.progress("running cases"),
		Say:      func(sentence string) { t.notef("%s", sentence) },
	}
	cmd.Flags().StringVar(&o.Target, "target", "", "run on the target `NAME`, where there are several")
	cmd.Flags().IntVarP(&o.Jobs, "jobs", "j", 0, "run `N` copies of the target at once")
	cmd.Flags().BoolVar(&o.KeepGoing, "keep-going", false, "run blocked cases too, for diagnosis and without credit")
	return o
}
