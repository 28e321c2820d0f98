package evidence

// @relation(TOR-SIGN-7, scope=file)

import (
	"bytes"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/evidence/internal/keys"
	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
)

// A Policy says whom a verifier trusts and which signatures they need. It never
// comes from a package. The zero Policy, like nil, needs no role and trusts the
// system's roots.
type Policy struct {
	// Trust holds the certificates of signers, or of authorities above them.
	// Every signer needs one. If there are none, the system's roots serve.
	Trust []*x509.Certificate
	// TrustTimestamps is the same for time-stamping authorities.
	TrustTimestamps []*x509.Certificate
	// Roles are by name, in lower case.
	Roles map[string]Role
}

// A Role is what a policy demands of those who sign under one name.
type Role struct {
	// Certificates are the holders', or those of authorities above them.
	Certificates []*x509.Certificate
	// IndependentOf lists the roles in which a holder must not have signed too.
	IndependentOf []string
	// Optional lets a package pass without a signature in this role.
	Optional bool
}

// ReadCertificates reads the certificates of files in PEM or DER.
func ReadCertificates(files ...string) ([]*x509.Certificate, error) {
	var all []*x509.Certificate
	var problems diag.List
	for _, file := range files {
		certificates, err := readCertificates(file)
		problems.Take(diag.Position{File: file}, err)
		all = append(all, certificates...)
	}
	return all, problems.Err()
}

// ReadPolicy reads the table [signing] of a TOML file, and the certificates
// that it names. Those of the roles are trusted too. It returns nil for a file
// without the table.
func ReadPolicy(file string) (*Policy, error) {
	data, err := readKeyFile(file)
	if err != nil {
		return nil, keyProblem(file, err)
	}
	settings, err := ingest.SigningPolicy(file, data)
	if settings == nil {
		return nil, err
	}
	var problems diag.List
	problems.Take(diag.Position{}, err)
	read := func(names []string) []*x509.Certificate {
		for i, name := range names {
			if !filepath.IsAbs(name) {
				names[i] = filepath.Join(filepath.Dir(file), name)
			}
		}
		certificates, err := ReadCertificates(names...)
		problems.Take(diag.Position{}, err)
		return certificates
	}
	p := &Policy{Trust: read(settings.Trust), TrustTimestamps: read(settings.TrustTimestamps), Roles: map[string]Role{}}
	for _, name := range slices.Sorted(maps.Keys(settings.Roles)) {
		table := settings.Roles[name]
		role := Role{Certificates: read(table.Certificates), Optional: table.Optional}
		for _, other := range table.IndependentOf {
			other, _ = project.RoleName(other)
			role.IndependentOf = append(role.IndependentOf, other)
		}
		name, _ = project.RoleName(name)
		p.Roles[name], p.Trust = role, append(p.Trust, role.Certificates...)
	}
	return p, problems.Err()
}

// vouch checks the way from chain[0] up to one of the anchors, or without any to
// one of the system's roots.
//
// @implements TOR-SIGN-4
func vouch(chain, anchors []*x509.Certificate, at time.Time, usage x509.ExtKeyUsage) error {
	options := x509.VerifyOptions{Intermediates: x509.NewCertPool(), CurrentTime: at, KeyUsages: []x509.ExtKeyUsage{usage}}
	for _, c := range chain[1:] {
		options.Intermediates.AddCert(c)
	}
	if len(anchors) > 0 {
		options.Roots = x509.NewCertPool()
		for _, c := range anchors {
			options.Roots.AddCert(c)
		}
	}
	ways, err := chain[0].Verify(options)
	_, unknown := errors.AsType[x509.UnknownAuthorityError](err)
	_, noRoots := errors.AsType[x509.SystemRootsError](err)
	switch {
	case unknown || noRoots:
		return errors.New("no trusted certificate vouches for it")
	case err != nil:
		return errors.New(strings.TrimPrefix(err.Error(), "x509: "))
	case usage == x509.ExtKeyUsageAny && !slices.ContainsFunc(ways, func(way []*x509.Certificate) bool {
		return !slices.ContainsFunc(way, func(c *x509.Certificate) bool { return !keys.ForDocuments(c) })
	}):
		return errors.New("its authority may not issue certificates for signing documents")
	}
	return nil
}

// holds reports whether a signer's certificate is one of the role's.
func (r Role) holds(mark keys.Mark, at time.Time) bool {
	return len(r.Certificates) > 0 && vouch(mark.Chain, r.Certificates, at, x509.ExtKeyUsageAny) == nil
}

// dependence says why two signatures break the policy, if they do.
//
// @implements TOR-SIGN-8
func (p *Policy) dependence(a, b keys.Mark) string {
	if !slices.Contains(p.Roles[a.Role].IndependentOf, b.Role) && !slices.Contains(p.Roles[b.Role].IndependentOf, a.Role) {
		return ""
	}
	// A person may hold several keys, so a shared name or address counts too.
	x, y := a.Chain[0], b.Chain[0]
	var shared string
	switch {
	case bytes.Equal(x.RawSubjectPublicKeyInfo, y.RawSubjectPublicKeyInfo):
		shared = "key"
	case strings.EqualFold(keys.Name(x), keys.Name(y)):
		shared = "name"
	case slices.ContainsFunc(keys.Addresses(x), func(address string) bool { return slices.Contains(keys.Addresses(y), address) }):
		shared = "mail address"
	default:
		return ""
	}
	return fmt.Sprintf("%s and %s must be independent, but %s and %s have the same %s", a.Role, b.Role, keys.Name(x), keys.Name(y), shared)
}

// admit says why a further signature is of no use, or would spoil the package.
func (p *Policy) admit(earlier []keys.Mark, next keys.Mark) error {
	if p == nil {
		p = &Policy{}
	}
	name := keys.Name(next.Chain[0])
	role, listed := p.Roles[next.Role]
	if !listed && len(p.Roles) > 0 {
		return fmt.Errorf("the policy has no role %s; choose one of %s", next.Role, strings.Join(slices.Sorted(maps.Keys(p.Roles)), ", "))
	} else if listed && !role.holds(next, next.Time) {
		return fmt.Errorf("the policy does not let %s sign as %s; use another key, or add the certificate to the role", name, next.Role)
	}
	for _, mark := range earlier {
		if mark.Role == next.Role && mark.Chain[0].Equal(next.Chain[0]) {
			return fmt.Errorf("%s has signed this package as %s already", name, next.Role)
		}
		if why := p.dependence(mark, next); why != "" {
			return fmt.Errorf("%s; have someone else sign", why)
		}
	}
	return nil
}
