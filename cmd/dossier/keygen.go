package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/evidence"
)

func init() { commands = append(commands, keygenCommand) }

func keygenCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "keygen DIR",
		Short: "Make a trial key and its certificate",
		Long: `Keygen writes a key without a password to DIR/key.pem, and a self-signed
certificate to DIR/cert.pem. It never overwrites either.

Nobody vouches for such a key, so a verifier must name its certificate with
--trust. For a real release, use a key from your organisation's authority.`,
		Example: `  dossier keygen ~/keys/review --name "Review team"`,
	}
	name := cmd.Flags().String("name", "dossier trial key", "the holder's `NAME`, which every signature shows")
	algorithm := cmd.Flags().String("algorithm", string(evidence.RSA3072), "the `KIND` of key: rsa-3072 or p-256")
	format := formatFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return errors.New("keygen takes the folder to write to; run \"dossier keygen DIR\"")
		}
		files, err := evidence.GenerateKey(t.path(args[0]), evidence.KeyOptions{Name: *name, Algorithm: evidence.Algorithm(strings.ToLower(*algorithm))})
		if err != nil {
			return err
		}
		signer, err := evidence.NewSigner(files)
		if err != nil {
			return err
		}
		if format.name == "json" {
			return t.json(struct {
				Schema      int    `json:"schema"`
				Key         string `json:"key"`
				Certificate string `json:"certificate"`
				Name        string `json:"name"`
				Fingerprint string `json:"fingerprint"`
			}{schema, files.Key, files.Certificate, signer.Name(), signer.Fingerprint()})
		}
		t.table([][]string{
			{"Key", files.Key + " (keep it secret, and out of git)"},
			{"Certificate", files.Certificate + " (give it to those who verify)"},
			{"Name", signer.Name()},
			{"SHA-256", signer.Fingerprint()},
		})
		return nil
	}
	return cmd
}
