// Command dossier turns one git commit of a safety-critical project into a
// signed DO-178C review package. Run "dossier help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/model/diag"
)

// errFound ends a command that did its work and has printed something wrong.
var errFound = errors.New("problems were found")

// commands holds a constructor for each command, added by the command's file.
var commands []func(*terminal) *cobra.Command

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// After the first Ctrl-C, a second one ends the program at once.
	context.AfterFunc(ctx, stop)
	defer context.AfterFunc(ctx, exitAfterGrace)()

	t := newTerminal()
	err := rootCommand(t).ExecuteContext(ctx)
	if flushed := t.out.Flush(); flushed != nil && (err == nil || errors.Is(err, errFound)) {
		err = fmt.Errorf("cannot write the results: %w", flushed)
	}
	_, isList := errors.AsType[diag.List](err)
	problem, _ := errors.AsType[diag.Problem](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return 1
	case ctx.Err() != nil:
		t.notef("dossier: interrupted")
	case isList || problem.File != "":
		t.notef("%s", err)
	default:
		t.notef("dossier: %s", err)
	}
	return 2
}

// grace is how long a command has to tidy up once it is told to stop.
const grace = 10 * time.Second

// exitAfterGrace ends work that cannot be interrupted, such as one long operation of a script. That is as safe as
// a kill.
func exitAfterGrace() {
	time.Sleep(grace)
	fmt.Fprintln(os.Stderr, "dossier: interrupted")
	os.Exit(2)
}

func rootCommand(t *terminal) *cobra.Command {
	root := &cobra.Command{
		Use:   "dossier",
		Short: "Turn a git commit into a signed DO-178C review package",
		Long: `Dossier reads the requirements of one git commit, derives test cases, runs them
on the real software, and commits signed coverage and trace evidence to git.

Start with "dossier demo out", or with "dossier init" in your own repository.

Exit status: 0 nothing wrong, 1 done but something is wrong, 2 not done.`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVarP(&t.dir, "directory", "C", ".", "work as if started in `DIR`")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see \"%s --help\"", err, cmd.CommandPath())
	})
	for _, command := range commands {
		root.AddCommand(command(t))
	}
	root.Version = versionLine()
	root.SetVersionTemplate("{{.Version}}\n")
	root.Flags().Bool("version", false, "print dossier's version")
	// Left to itself it prints its help, which would end up in the shell's file.
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args, completion.RunE = nil, func(*cobra.Command, []string) error {
		return errors.New("completion takes one of bash, zsh, fish and powershell")
	}
	return root
}

// emptyFlag refuses a flag that was given with no value, as by an unset variable in a script.
func emptyFlag(name string) error {
	return fmt.Errorf("--%s is empty; give it a value, or leave it out", name)
}
