package project

import "github.com/dossier/dossier/internal/diag"

// SigningSettings is the table [signing].
type SigningSettings struct{}

func (s *Settings) checkSigning(_ *diag.List) {}
