package project

import "github.com/dossier/dossier/internal/diag"

// SignalTarget holds the keys of a target that is a model or a recording.
type SignalTarget struct {
	FMU string `toml:"fmu"`
}

// kinds lists the keys that are set, among those that say what the target is.
func (t SignalTarget) kinds() []string {
	if t.FMU != "" {
		return []string{"fmu"}
	}
	return nil
}

// SignalUnit holds the keys of a unit that concern signals.
type SignalUnit struct {
	// Channels are those that the unit drives.
	Channels []string `toml:"channels"`
}

// checkSignals is called once, after the checks of the targets.
func (s *Settings) checkSignals(_ *diag.List) {}
