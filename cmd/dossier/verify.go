package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/internal/project"
)

func init() { commands = append(commands, verifyCommand) }

func verifyCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify DIR|REV",
		Short: "Check a package's files, signatures and signers",
		Long: `Verify checks the package in a folder, or the one stored for a source revision:
that no file was changed, removed or added, that every signature holds, and that
the signers are those whom you trust, in the roles that you need.

Trust comes from --trust, from --policy, or from the table [signing] of the
dossier.toml here; with none of them, from the system's roots. It never comes
from the package. An unsigned package does not verify.`,
		Example: `  dossier verify package --trust cert.pem
  dossier verify v1.0 --policy audit/policy.toml --recompute`,
	}
	trust := cmd.Flags().StringArray("trust", nil, "trust the signer or authority whose certificate is in `FILE` (repeatable)")
	trustStamps := cmd.Flags().StringArray("trust-timestamps", nil, "trust the time-stamping authority whose certificate is in `FILE` (repeatable)")
	policyFile := policyFlag(cmd)
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		at, err := findPackage(t, cmd, args)
		if err != nil {
			return err
		}
		policy, file, err := verifierPolicy(t, cmd, *policyFile, at)
		if err != nil {
			return err
		}
		if err := addTrust(t, policy, *trust, *trustStamps, *policyFile != ""); err != nil {
			return err
		}
		var v *evidence.Verification
		if at.repo == nil {
			v, err = evidence.VerifyFolder(at.name, policy)
		} else {
			v, err = evidence.Verify(at.repo, at.name, policy)
		}
		if err != nil {
			return at.explain(err)
		}
		verdict := verifyVerdict{Verification: v, policy: file, systemRoots: len(policy.Trust) == 0}
		if format.name == "json" {
			err = verdict.json(t)
		} else {
			verdict.print(t)
		}
		if err == nil && len(v.Faults) > 0 {
			return errFound
		}
		return err
	}
	return cmd
}

// A packagePlace is a folder or, with a repository, a source revision.
type packagePlace struct {
	name string
	repo *gitrepo.Repo
}

// findPackage reads the argument DIR|REV. A folder that holds a manifest comes
// first; one that does not yields to a revision of its name, such as "release".
func findPackage(t *terminal, cmd *cobra.Command, args []string) (packagePlace, error) {
	if len(args) != 1 || args[0] == "" {
		return packagePlace{}, fmt.Errorf("%s takes one package: its folder, or the revision that it was built from; see \"%s --help\"", cmd.Name(), cmd.CommandPath())
	}
	dir := t.path(args[0])
	if _, err := os.Lstat(filepath.Join(dir, evidence.ManifestFile)); err == nil {
		return packagePlace{name: dir}, nil
	}
	info, absent := os.Stat(dir)
	repo, err := gitrepo.Open(t.dir)
	if err == nil {
		if _, unresolved := repo.Resolve(args[0]); absent != nil || unresolved == nil {
			return packagePlace{args[0], repo}, nil
		}
	}
	switch {
	case absent == nil && info.IsDir():
		return packagePlace{name: dir}, nil
	case absent == nil:
		return packagePlace{}, fmt.Errorf("%s is a file; name the folder of the package", dir)
	case errors.Is(err, gitrepo.ErrNotRepository):
		return packagePlace{}, fmt.Errorf("there is no folder %s, and no git repository here; name a package's folder, or its repository with -C", dir)
	}
	return packagePlace{}, err
}

func (p packagePlace) explain(err error) error {
	if errors.Is(err, gitrepo.ErrUnknownRevision) {
		return fmt.Errorf("%s is no folder, revision or stored package; check its spelling, or fetch the tags and the branch %s", p.name, evidence.Branch)
	}
	return err
}

// holds reports whether a file lies in the package's folder.
func (p packagePlace) holds(file string) bool {
	folder, err := os.Stat(p.name)
	if p.repo != nil || err != nil {
		return false
	}
	dir, _ := filepath.Abs(filepath.Dir(file))
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		dir = target
	}
	for ; ; dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, folder) {
			return true
		} else if dir == filepath.Dir(dir) {
			return false
		}
	}
}

func policyFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("policy", "", "take trust and roles from the table [signing] of `FILE`, not of "+project.SettingsFile)
}

// verifierPolicy reads the named policy, else that of the project here, and says
// which file it was. With neither, it returns an empty policy and no file.
func verifierPolicy(t *terminal, cmd *cobra.Command, named string, at packagePlace) (*evidence.Policy, string, error) {
	file := t.path(named)
	if named == "" && cmd.Flags().Changed("policy") {
		return nil, "", errors.New("--policy is empty; give it a value, or leave it out")
	} else if named == "" {
		file = t.path(project.SettingsFile)
		if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) || at.holds(file) {
			return &evidence.Policy{}, "", nil
		}
	} else if at.holds(file) {
		return nil, "", fmt.Errorf("%s lies in the package, which cannot vouch for itself; name a policy of your own", file)
	}
	policy, err := evidence.ReadPolicy(file)
	switch {
	case err != nil || policy != nil:
		return policy, file, err
	case named != "":
		return nil, "", fmt.Errorf("%s has no table [signing], or an empty one; fill it in, or name another policy", file)
	}
	return &evidence.Policy{}, "", nil
}

// addTrust applies --trust and --trust-timestamps. They add to a policy that the
// verifier named. One that was merely found here may have come with a supplier's
// repository, so its roles are still needed, but it no longer vouches for anyone.
func addTrust(t *terminal, policy *evidence.Policy, signers, stampers []string, named bool) error {
	if slices.Contains(signers, "") || slices.Contains(stampers, "") {
		return errors.New("--trust or --trust-timestamps is empty; name a certificate's file")
	}
	if !named && len(signers) > 0 {
		policy.Trust = nil
	}
	if !named && len(signers)+len(stampers) > 0 {
		policy.TrustTimestamps = nil
	}
	for _, files := range [][]string{signers, stampers} {
		for i := range files {
			files[i] = t.path(files[i])
		}
	}
	forSigners, err := evidence.ReadCertificates(signers...)
	if err != nil {
		return err
	}
	forStampers, err := evidence.ReadCertificates(stampers...)
	policy.Trust, policy.TrustTimestamps = append(policy.Trust, forSigners...), append(policy.TrustTimestamps, forStampers...)
	return err
}

// A verifyVerdict is a verification with what the command knows besides.
type verifyVerdict struct {
	*evidence.Verification
	policy                  string
	systemRoots, recomputed bool
}

func (v verifyVerdict) json(t *terminal) error {
	return t.json(struct {
		Schema       int                  `json:"schema"`
		Verified     bool                 `json:"verified"`
		Intact       bool                 `json:"intact"`
		Recomputed   bool                 `json:"recomputed"`
		Package      string               `json:"package"`
		Project      string               `json:"project"`
		Commit       string               `json:"commit"`
		Tags         []string             `json:"tags"`
		Policy       string               `json:"policy"`
		Files        []string             `json:"files"`
		Signatures   []evidence.Signature `json:"signatures"`
		MissingRoles []string             `json:"missing_roles"`
		Independent  [][2]string          `json:"independent"`
		Faults       []evidence.Fault     `json:"faults"`
	}{
		schema, len(v.Faults) == 0, v.Intact, v.recomputed, v.Name, v.Provenance.Project, v.Provenance.Commit,
		append([]string{}, v.Provenance.Tags...), v.policy, append([]string{}, slices.Sorted(maps.Keys(v.Files))...),
		append([]evidence.Signature{}, v.Signatures...), append([]string{}, v.MissingRoles...),
		append([][2]string{}, v.Independent...), append([]evidence.Fault{}, v.Faults...),
	})
}

// unbroken keeps a package's own text from adding lines to the verdict.
func unbroken(s string) string { return strings.Join(strings.Fields(s), " ") }

func (v verifyVerdict) print(t *terminal) {
	const minute = "2006-01-02 15:04 UTC"
	rows := [][]string{{"Package", v.Name}}
	if p := v.Provenance; p.Commit != "" {
		commit := p.Commit
		if len(p.Tags) > 0 {
			commit += " (" + strings.Join(p.Tags, ", ") + ")"
		}
		rows = append(rows, []string{"Project", unbroken(p.Project)}, []string{"Commit", unbroken(commit)},
			[]string{"Built", unbroken(p.Time.In(time.UTC).Format(minute) + " by dossier " + p.Version)})
	}
	if v.Intact {
		rows = append(rows, []string{"Files", count(len(v.Files), "file") + ", none changed, removed or added"})
	}
	if v.policy != "" {
		rows = append(rows, []string{"Policy", v.policy})
	}
	if v.systemRoots {
		rows = append(rows, []string{"Trust", "the system's roots, since no certificate was named"})
	}
	for _, pair := range v.Independent {
		rows = append(rows, []string{"Independent", pair[0] + " and " + pair[1]})
	}
	t.table(rows)

	if rows = [][]string{{"Role", "Signer", "Certificate", "Signed", "Standing"}}; len(v.Signatures) > 0 {
		for _, s := range v.Signatures {
			standing, signed := "NOT TRUSTED", s.Time.Format(minute)
			if s.RoleConfirmed {
				standing = "trusted in this role"
			} else if s.Trusted {
				standing = "trusted; role as claimed"
			}
			if s.Timestamp != nil && s.Timestamp.Trusted {
				signed, standing = s.Timestamp.Time.Format(minute), standing+"; stamped by "+unbroken(s.Timestamp.Authority)
			} else if s.Timestamp != nil {
				standing += "; time stamp not trusted"
			}
			rows = append(rows, []string{s.Role, unbroken(s.Name), s.Fingerprint[:16], signed, standing})
		}
		t.printf("")
		t.table(rows)
	}
	t.printf("")
	for _, fault := range v.Faults {
		t.printf("%s [%s]", unbroken(fault.String()), fault.Kind)
	}
	switch {
	case len(v.Faults) > 0:
		t.printf("NOT VERIFIED: %s.", count(len(v.Faults), "fault"))
		if v.systemRoots && len(v.Signatures) > 0 && !v.Signatures[0].Trusted {
			t.notef("Get the signer's certificate by a way that you trust, and name it with --trust.")
		}
	case v.recomputed:
		t.printf("Verified: the package is as its signers left it, and its figures follow from the commit and the records.")
	default:
		t.printf("Verified: the package is as its signers left it.")
	}
}
