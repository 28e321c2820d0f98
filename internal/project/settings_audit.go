package project

import "github.com/dossier/dossier/internal/diag"

// AuditSettings is the table [audit].
type AuditSettings struct{}

func (s *Settings) checkAudit(_ *diag.List) {}
