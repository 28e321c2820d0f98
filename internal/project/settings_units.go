package project

import "github.com/dossier/dossier/internal/diag"

// A Unit is one entry of [[units]].
type Unit struct {
	Name     string   `toml:"name"`
	Uses     []string `toml:"uses"`
	Services []string `toml:"services"`
}

func (s *Settings) checkUnits(_ *diag.List) {}
