package main

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/evidence"
)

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
