package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/evidence"
)

func init() { commands = append(commands, signCommand) }

func signCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sign [DIR|REV] --role ROLE",
		Short: "Add your signature to a package",
		Long: `Sign adds a signature to the manifest, the PDFs and the workbook of a signed
package, and leaves the earlier signatures valid. The package of a revision, by
default HEAD, gets a new commit on the branch evidence. One in a folder is
changed in place.

Sign refuses a package that was changed after signing, and a signature that the
table [signing] does not allow. It does not judge the earlier signers: run
"dossier verify" first.`,
		Example: `  dossier sign v1.0 --role reviewer --key key.pem --cert cert.pem`,
	}
	flags := addSignerFlags(cmd)
	cmd.Flags().Lookup("role").DefValue = ""
	policyFile := policyFlag(cmd)
	out := cmd.Flags().String("out", "", "also write the signed package of a revision to `DIR`")
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("role") {
			return errors.New("a sign-off needs a role; add one, as in --role reviewer")
		}
		if len(args) == 0 {
			args = []string{"HEAD"}
		}
		at, err := findPackage(t, cmd, args)
		if err != nil {
			return err
		}
		var p *evidence.Package
		switch {
		case at.repo != nil:
			if p, err = evidence.Open(at.repo, at.name); err == nil {
				err = at.repo.CanUpdate(evidence.Branch)
			}
		case *out != "" || flags.sshKey != "":
			err = errors.New("a folder is signed in place, with no commit; leave out --out and --ssh-key, or name a revision")
		default:
			p, err = evidence.OpenFolder(at.name)
		}
		if err != nil {
			return at.explain(err)
		}
		policy, _, err := verifierPolicy(t, cmd, *policyFile, at)
		if err != nil {
			return err
		}
		signer, err := flags.signer(t)
		if err != nil {
			return err
		}
		files, err := evidence.SignOff(cmd.Context(), p.Files, signer, policy)
		if err != nil {
			return err
		}

		folder, receipt := t.path(*out), evidence.Receipt{}
		if at.repo == nil {
			folder = at.name
		} else if folder != "" {
			err = evidence.CanWriteSignOff(folder, files)
		}
		if err == nil && at.repo != nil {
			receipt, err = evidence.Store(cmd.Context(), at.repo, files, evidence.StoreOptions{Name: p.Name, Signer: signer})
		}
		if err == nil && folder != "" {
			if err = evidence.WriteFolder(folder, files); err != nil && at.repo != nil {
				t.notef("The sign-off is stored in commit %.12s of the branch %s.", receipt.Commit, evidence.Branch)
			}
		}
		if err != nil {
			return err
		}

		for _, warning := range evidence.SignOffWarnings(files, signer) {
			t.notef("warning: %s", warning)
		}
		if format.name == "json" {
			return t.json(struct {
				Schema         int    `json:"schema"`
				Package        string `json:"package"`
				Commit         string `json:"commit"`
				Role           string `json:"role"`
				Name           string `json:"name"`
				Fingerprint    string `json:"fingerprint"`
				EvidenceCommit string `json:"evidence_commit"`
				Folder         string `json:"folder"`
			}{schema, p.Name, p.Provenance.Commit, signer.Role(), signer.Name(), signer.Fingerprint(), receipt.Commit, folder})
		}
		t.printf("%s signed %s (%s, commit %.12s) as %s.", signer.Name(), p.Name, unbroken(p.Provenance.Project), p.Provenance.Commit, signer.Role())
		if receipt.Commit != "" {
			t.printf("Stored in commit %.12s of the branch %s.", receipt.Commit, evidence.Branch)
		}
		if *out != "" {
			t.printf("Written to %s.", folder)
		}
		return nil
	}
	return cmd
}
