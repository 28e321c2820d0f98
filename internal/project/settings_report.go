package project

import "github.com/dossier/dossier/internal/diag"

// ReportSettings is the table [report].
type ReportSettings struct{}

func (s *Settings) checkReport(_ *diag.List) {}
