package main

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dossier/dossier/evidence"
)

// The variables that hold passwords. A flag would show in the list of processes.
const (
	keyPasswordVariable = "DOSSIER_KEY_PASSWORD"
	sshPasswordVariable = "DOSSIER_SSH_KEY_PASSWORD"
)

// signerFlags are the flags of the commands that sign.
type signerFlags struct {
	cmd                                               *cobra.Command
	key, cert, command, role, timestampServer, sshKey string
}

// addSignerFlags adds the flags that name a signer.
func addSignerFlags(cmd *cobra.Command) *signerFlags {
	f := &signerFlags{cmd: cmd}
	flags := cmd.Flags()
	flags.StringVar(&f.key, "key", "", "sign with the key in `FILE` (PEM or PKCS#12); a password comes from "+keyPasswordVariable+" or a prompt")
	flags.StringVar(&f.cert, "cert", "", "the signer's certificate, then its issuers', in `FILE`")
	flags.StringVar(&f.command, "sign-command", "", "sign with a key on a token: `COMMAND` reads a message and writes its SHA-256 signature")
	flags.StringVar(&f.role, "role", evidence.DefaultRole, "sign in this `ROLE`")
	flags.StringVar(&f.timestampServer, "timestamp-server", "", "have the signatures stamped by the RFC 3161 server at `URL`")
	flags.StringVar(&f.sshKey, "ssh-key", "", "sign the commit with the SSH key in `FILE`")
	return f
}

// signedBy words how a package is signed. The signer may be nil.
func signedBy(signer *evidence.Signer) string {
	if signer == nil {
		return "UNSIGNED (sign it with --key and --cert)"
	}
	return "signed by " + signer.Name()
}

// signer loads the key that the flags name. Without any of them it returns nil,
// which stands for an unsigned package.
func (f *signerFlags) signer(t *terminal) (*evidence.Signer, error) {
	// An unset variable in a script must not turn a signed build into an unsigned one.
	used := ""
	for _, name := range []string{"key", "cert", "sign-command", "role", "timestamp-server", "ssh-key"} {
		if flag := f.cmd.Flags().Lookup(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return nil, emptyFlag(name)
		} else if flag.Changed {
			used = name
		}
	}
	if used == "" {
		return nil, nil
	} else if f.key == "" && f.command == "" {
		return nil, fmt.Errorf("--%s needs a key to sign with; add --key or --sign-command", used)
	}
	o := evidence.SignerOptions{Key: t.path(f.key), Certificate: t.path(f.cert), Dir: t.dir, Role: f.role,
		TimestampURL: f.timestampServer, SSHKey: t.path(f.sshKey)}
	if f.command != "" {
		words := csv.NewReader(strings.NewReader(strings.ReplaceAll(f.command, "\n", " ")))
		words.Comma = ' '
		argv, err := words.Read()
		if err != nil {
			return nil, errors.New("--sign-command has a misplaced quotation mark; put double quotes around a whole word")
		}
		o.Command = slices.DeleteFunc(argv, func(word string) bool { return word == "" })
	}
	o.Password = func(file string) (string, error) {
		if file == o.Key {
			return askPassword(f.cmd.Context(), file, keyPasswordVariable)
		}
		return askPassword(f.cmd.Context(), file, sshPasswordVariable)
	}
	// The software under test and its build inherit the environment.
	defer os.Unsetenv(keyPasswordVariable)
	defer os.Unsetenv(sshPasswordVariable)
	return evidence.NewSigner(o)
}

func askPassword(ctx context.Context, file, variable string) (string, error) {
	if password, set := os.LookupEnv(variable); set {
		return password, nil
	}
	input := int(os.Stdin.Fd())
	state, err := term.GetState(input)
	if err != nil {
		return "", fmt.Errorf("the key has a password; put it in %s, or run on a terminal", variable)
	}
	fmt.Fprintf(os.Stderr, "Password for %s: ", printable(file))
	defer fmt.Fprintln(os.Stderr)
	var password []byte
	typed := make(chan error, 1)
	go func() {
		var err error
		password, err = term.ReadPassword(input)
		typed <- err
	}()
	select {
	case err := <-typed:
		return string(password), err
	case <-ctx.Done():
		return "", errors.Join(ctx.Err(), term.Restore(input, state))
	}
}
