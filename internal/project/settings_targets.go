package project

import "github.com/dossier/dossier/internal/diag"

// A Target is one table of [targets].
type Target struct {
	Build   []string `toml:"build"`
	Command []string `toml:"command"`
	Address string   `toml:"address"`
	FMU     string   `toml:"fmu"`
	Timeout string   `toml:"timeout"`
}

func (s *Settings) checkTargets(_ *diag.List) {}
