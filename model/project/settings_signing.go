package project

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/model/diag"
)

// SigningSettings is the table [signing]: a verifier's policy. Its paths are
// files of certificates, relative to the file that holds the table.
type SigningSettings struct {
	// Trust vouches for signers in any role that Roles does not list.
	Trust []string `toml:"trust"`
	// TrustTimestamps vouches for time-stamping authorities.
	TrustTimestamps []string        `toml:"trust_timestamps"`
	Roles           map[string]Role `toml:"roles"`
}

// A Role is a table [signing.roles.NAME].
type Role struct {
	// Certificates are the holders' own, or those of an authority that issues
	// to holders only.
	Certificates []string `toml:"certificates"`
	// IndependentOf lists the roles in which a holder must not have signed too.
	IndependentOf []string `toml:"independent_of"`
	// Optional lets a package pass without a signature in this role.
	Optional bool `toml:"optional"`
}

// RoleRule says what RoleName accepts.
const RoleRule = `use up to 64 letters, digits, spaces, "-" and "_"`

var rolePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\pL\pN]([\pL\pM\pN _-]{0,62}[\pL\pM\pN])?$`)
})

// RoleName returns the form in which a role is compared and stored.
func RoleName(name string) (role string, ok bool) {
	role = strings.ToLower(name)
	return role, rolePattern().MatchString(role)
}

func (s *Settings) checkSigning(problems *diag.List) { s.Signing.Check(s.At, problems) }

// Check reports what is wrong with the table, which may stand in a file of its
// own. It does not open the certificates: only a verifier needs them.
func (s SigningSettings) Check(at func(key string) diag.Position, problems *diag.List) {
	names := slices.Sorted(maps.Keys(s.Roles))
	known := map[string]bool{}
	for _, name := range names {
		role, ok := RoleName(name)
		key := "signing.roles." + name
		switch {
		case !ok:
			problems.Add(at(key), fmt.Sprintf("%q cannot be a role", name), RoleRule)
		case known[role]:
			problems.Add(at(key), fmt.Sprintf("the role %q is listed twice", role), "join the two tables")
		case len(s.Roles[name].Certificates) == 0:
			problems.Add(at(key), fmt.Sprintf("nobody may sign as %s", role),
				`list the holders: certificates = ["certs/NAME.pem"]`)
		}
		known[role] = true
	}
	for _, name := range names {
		for _, other := range s.Roles[name].IndependentOf {
			if role, _ := RoleName(other); !known[role] || strings.EqualFold(other, name) {
				problems.Add(at("signing.roles."+name+".independent_of"),
					fmt.Sprintf("%q is not another role of [signing.roles]", other),
					"correct the name, or add a table for that role")
			}
		}
	}
}
