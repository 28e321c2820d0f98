package project

import "github.com/dossier/dossier/internal/diag"

// Documents is one entry of [[documents]].
type Documents struct {
	Level Level    `toml:"level"`
	Paths []string `toml:"paths"`
	// Templates demands that each requirement fits a template or opts out.
	Templates bool `toml:"templates"`
	// IDs is a regular expression that narrows what counts as an ID.
	IDs string `toml:"ids"`
}

func (s *Settings) checkDocuments(_ *diag.List) {}
