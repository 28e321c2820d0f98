package evidence

// @relation(TOR-SIGN-1, scope=file)

import (
	"crypto/x509"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/dossier/dossier/evidence/internal/keys"
)

// A FaultKind names a reason for which a package does not verify.
type FaultKind string

// The kinds of fault.
const (
	ChangedFile     FaultKind = "changed-file"
	MissingFile     FaultKind = "missing-file"
	AddedFile       FaultKind = "added-file"
	BadSignature    FaultKind = "bad-signature"
	WrongCommit     FaultKind = "wrong-commit"
	Unsigned        FaultKind = "unsigned"
	UntrustedSigner FaultKind = "untrusted-signer"
	WrongRole       FaultKind = "wrong-role"
	MissingRole     FaultKind = "missing-role"
	NotIndependent  FaultKind = "not-independent"
	// WrongFigure is for callers that derive a package's figures again.
	WrongFigure FaultKind = "wrong-figure"
)

// A Fault is one reason for which a package does not verify.
type Fault struct {
	Kind FaultKind `json:"kind"`
	// File is empty where the fault is not one file's.
	File    string `json:"file"`
	Message string `json:"message"`
}

func (f Fault) String() string {
	if f.File == "" {
		return f.Message
	}
	return f.File + ": " + f.Message
}

// A Signature is one signer's, on the manifest and in every PDF and workbook.
type Signature struct {
	Role        string `json:"role"`
	Name        string `json:"name"`
	Fingerprint string `json:"fingerprint"`
	// Time is the signer's own word.
	Time time.Time `json:"time"`
	// Trusted says that the policy vouches for the signer. RoleConfirmed says that
	// it lists them for the role, which else is only their claim.
	Trusted       bool       `json:"trusted"`
	RoleConfirmed bool       `json:"role_confirmed"`
	Timestamp     *Timestamp `json:"timestamp,omitempty"`
}

// A Timestamp is an authority's word on when a signature existed. One that is
// not trusted counts for nothing.
type Timestamp struct {
	Time      time.Time `json:"time"`
	Authority string    `json:"authority"`
	Trusted   bool      `json:"trusted"`
}

// A Verification is the verdict on a package: it holds if there are no faults.
type Verification struct {
	// Package has a Provenance only if the manifests could be read, and of its
	// Files those that were there.
	Package
	// Intact says that the files are as the signers left them, whoever they are.
	Intact bool
	// Signatures are in order of signing.
	Signatures []Signature
	// MissingRoles are those that the policy needs and no holder has signed.
	MissingRoles []string
	// Independent lists the pairs of roles that must be and are independent.
	Independent [][2]string
	Faults      []Fault
}

// VerifyFolder checks the package in a folder: its files, every signature, and
// its signers against the policy. An error means that it could not look.
func VerifyFolder(dir string, policy *Policy) (*Verification, error) {
	s, err := folderShelf(dir)
	if err != nil {
		return nil, err
	}
	return verifyShelf(dir, s, policy, time.Now())
}

// Verify is VerifyFolder for the stored package of a source revision, and also
// checks that it was built from that revision.
//
// @implements TOR-SIGN-9
func Verify(repo *Repo, rev string, policy *Policy) (*Verification, error) {
	found, err := locate(repo, rev)
	if err != nil {
		return nil, err
	}
	v, err := verifyShelf(found.name, found.shelf, policy, time.Now())
	if err == nil && (v.Intact || v.Provenance.Commit != "") {
		if why := found.misplaced(v.Provenance); why != "" {
			v.Faults = append(v.Faults, Fault{WrongCommit, ManifestFile, why})
		}
	}
	return v, err
}

// @implements TOR-SIGN-5
func verifyShelf(name string, s shelf, policy *Policy, now time.Time) (*Verification, error) {
	in, err := inspect(s)
	if err != nil {
		return nil, err
	}
	in.checkDocuments()
	v := &Verification{Package: Package{Name: name, Files: in.files}, Intact: len(in.faults) == 0, Faults: in.faults}
	if len(in.manifests) == 0 {
		return v, nil
	}
	v.Provenance = in.newest().Build
	if policy == nil {
		policy = &Policy{}
	}
	if in.newest().mark == nil {
		v.fault(Unsigned, "the package is UNSIGNED, so anyone may have made it")
	} else {
		for _, m := range in.manifests {
			v.judgeSigner(m, policy, now)
		}
	}
	v.judgeRoles(in.marks(), policy)
	return v, nil
}

func (v *Verification) fault(kind FaultKind, format string, args ...any) {
	v.Faults = append(v.Faults, Fault{Kind: kind, Message: fmt.Sprintf(format, args...)})
}

// @implements TOR-SIGN-4
func (v *Verification) judgeSigner(m *manifest, policy *Policy, now time.Time) {
	mark, leaf := *m.mark, m.mark.Chain[0]
	s := Signature{Role: mark.Role, Name: keys.Name(leaf), Fingerprint: keys.Fingerprint(leaf), Time: mark.Time}
	// Whoever holds an expired key can claim any date. So a certificate must be
	// valid now, unless a trusted stamp shows that the signature is older.
	at := now
	if m.stamp != nil {
		trusted := vouch(m.stamp.Chain, policy.TrustTimestamps, m.stamp.Time, x509.ExtKeyUsageTimeStamping) == nil
		s.Timestamp = &Timestamp{m.stamp.Time, keys.Name(m.stamp.Chain[0]), trusted}
		if trusted {
			at = m.stamp.Time
		}
	}
	err := keys.MaySign(leaf, mark.Time)
	if err == nil {
		if err = keys.MaySign(leaf, at); err != nil && at.After(leaf.NotAfter) {
			err = fmt.Errorf("%w, and no trusted time stamp shows that the signature is older", err)
		}
	}
	if err == nil {
		err = vouch(mark.Chain, policy.Trust, at, x509.ExtKeyUsageAny)
	}
	role, listed := policy.Roles[mark.Role]
	s.Trusted = err == nil
	s.RoleConfirmed = s.Trusted && role.holds(mark, at)
	if err != nil {
		v.fault(UntrustedSigner, "the signature of %s as %s is not trusted: %s", s.Name, s.Role, err)
	} else if listed && !s.RoleConfirmed {
		v.fault(WrongRole, "%s signed as %s, which the policy does not let them", s.Name, s.Role)
	}
	v.Signatures = append(v.Signatures, s)
}

// @implements TOR-SIGN-7
func (v *Verification) judgeRoles(marks []keys.Mark, policy *Policy) {
	signed := func(role string) bool {
		return slices.ContainsFunc(v.Signatures, func(s Signature) bool { return s.Role == role && s.RoleConfirmed })
	}
	broken := map[[2]string]bool{}
	pair := func(a, b string) [2]string { return [2]string{min(a, b), max(a, b)} }
	for i, later := range marks {
		for _, earlier := range marks[:i] {
			if why := policy.dependence(earlier, later); why != "" {
				v.fault(NotIndependent, "%s", why)
				broken[pair(earlier.Role, later.Role)] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(policy.Roles)) {
		role := policy.Roles[name]
		if !signed(name) && !role.Optional {
			v.MissingRoles = append(v.MissingRoles, name)
			v.fault(MissingRole, "no holder of the role %s has signed", name)
		}
		for _, other := range role.IndependentOf {
			if p := pair(name, other); signed(name) && signed(other) && !broken[p] && !slices.Contains(v.Independent, p) {
				v.Independent = append(v.Independent, p)
			}
		}
	}
	slices.SortFunc(v.Independent, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
}
