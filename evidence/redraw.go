package evidence

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/dossier/dossier/evidence/internal/keys"
)

// Redraw renders contents as the package's builder would have, and names the
// files that the package does not hold as they come out, signatures aside. It
// sets the contents' Provenance and Signer. Only the release of dossier that
// built a package draws the same bytes.
func Redraw(ctx context.Context, p *Package, c Contents) (differing []string, err error) {
	in, err := inspect(filesShelf(p.Files))
	if err != nil {
		return nil, err
	}
	if err := in.damage(p.Name); err != nil {
		return nil, err
	}
	built := in.manifests[0]
	if c.Provenance, c.Signer = built.Build, nil; built.mark != nil {
		c.Signer = &Signer{key: &keys.Key{Chain: built.mark.Chain}, role: built.mark.Role}
	}
	drawn, _, err := Render(ctx, &c)
	if err != nil {
		return nil, err
	}
	for name, data := range drawn {
		d, err := openSignable(name, data, len(data), nil)
		if err != nil {
			return nil, err
		}
		stated := built.Content[name]
		if d == nil && !bytes.Equal(data, p.Files[name]) || d != nil && (d.content.SHA256 != stated.SHA256 || !maps.Equal(d.content.Parts, stated.Parts)) {
			differing = append(differing, name)
		}
	}
	for name := range built.Content {
		if drawn[name] == nil {
			differing = append(differing, name)
		}
	}
	slices.Sort(differing)
	return differing, nil
}
