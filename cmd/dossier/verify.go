package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/pipeline"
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
from the package. An unsigned package does not verify.

Where --recompute needs another release of dossier, the exit status is 2, and
the output names that release.`,
		Example: `  dossier verify package --trust cert.pem
  dossier verify v1.0 --policy audit/policy.toml --recompute`,
	}
	trust := cmd.Flags().StringArray("trust", nil, "trust the signer or authority whose certificate is in `FILE` (repeatable)")
	trustStamps := cmd.Flags().StringArray("trust-timestamps", nil, "trust the time-stamping authority whose certificate is in `FILE` (repeatable)")
	policyFile := policyFlag(cmd)
	recompute := cmd.Flags().Bool("recompute", false, "also derive the figures again from the source commit and the stored records")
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
		if *recompute && v.Intact {
			verdict.recomputation, err = recomputeFigures(cmd.Context(), t, v)
			if err != nil {
				return err
			}
		}
		if format.name == "json" {
			err = verdict.json(t)
		} else {
			verdict.print(t)
		}
		if err == nil && len(v.Faults) > 0 {
			return errFound
		}
		if err == nil && verdict.obstacle() != "" {
			return errors.New("the figures were not recomputed: " + verdict.obstacle())
		}
		return err
	}
	return cmd
}

// recomputeFigures adds a fault for each figure that does not follow from the
// package's source commit and records.
func recomputeFigures(ctx context.Context, t *terminal, v *evidence.Verification) (*pipeline.Recomputation, error) {
	repo, err := gitrepo.Open(t.dir)
	if errors.Is(err, gitrepo.ErrNotRepository) {
		return nil, errors.New("--recompute needs the source commit, and there is no git repository here; " +
			"name the project's folder with -C")
	} else if err != nil {
		return nil, err
	}
	if repo.Prefix() != v.Provenance.Folder {
		return nil, fmt.Errorf("the package is of the project in the repository's folder %q; name that folder with -C",
			cmp.Or(v.Provenance.Folder, "."))
	}
	r, err := pipeline.Recompute(ctx, repo, &v.Package)
	if err != nil {
		return nil, err
	}
	for _, fault := range r.Faults {
		v.Faults = append(v.Faults, evidence.Fault{Kind: evidence.WrongFigure, Message: fault})
	}
	return r, nil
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
	info, absent := os.Stat(dir)
	repo, err := gitrepo.Open(t.dir)
	isRevision := false
	if err == nil {
		_, unresolved := repo.Resolve(args[0])
		isRevision = unresolved == nil
	}
	if _, err := os.Lstat(filepath.Join(dir, evidence.ManifestFile)); err == nil {
		if isRevision {
			t.notef("note: %s is both a folder and a revision, and stands for the folder; for the stored package, write refs/tags/%[1]s or the commit's hash", args[0])
		}
		return packagePlace{name: dir}, nil
	}
	if err == nil && (isRevision || absent != nil) {
		return packagePlace{args[0], repo}, nil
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
		return nil, "", emptyFlag("policy")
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
