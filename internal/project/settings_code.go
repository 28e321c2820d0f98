package project

import "github.com/dossier/dossier/internal/diag"

// CodeSettings is the table [code].
type CodeSettings struct {
	Sources []string `toml:"sources"`
	Tests   []string `toml:"tests"`
}

// ResultsSettings is the table [results].
type ResultsSettings struct {
	JUnit    []string `toml:"junit"`
	Coverage []string `toml:"coverage"`
}

func (s *Settings) checkCode(_ *diag.List) {}
