package pipeline

import (
	"strings"
	"testing"

	"github.com/dossier/dossier/model/kit"
)

func TestCaveatsOfACitation(t *testing.T) {
	for want, change := range map[string]func(*kit.Citation){
		"":                                        func(c *kit.Citation) { c.FMUHostSHA256 = "" },
		"it tested the program aa, and this":      func(c *kit.Citation) { c.ProgramSHA256 = "cc" },
		"dossier-fmu differ: it had bb":           func(c *kit.Citation) { c.FMUHostSHA256 = "cc" },
		"dossier-fmu differ: it had none":         func(c *kit.Citation) { c.Tested.Tools = nil },
		"1 of its 3 requirements failed (T-1)":    func(c *kit.Citation) { c.Outcome.Failed = []string{"T-1"} },
		"4 of its 6 requirements unknown (A, B, ": func(c *kit.Citation) { c.Outcome.Unknown = strings.Fields("A B C D") },
		"it has no requirements":                  func(c *kit.Citation) { c.Outcome.Verified = 0 },
		"the systems differ":                      func(c *kit.Citation) { c.System = "Other" },
		"the cases ran elsewhere":                 func(c *kit.Citation) { c.RanElsewhere = true },
		"it is unsigned":                          func(c *kit.Citation) { c.Signers = nil },
	} {
		c := &kit.Citation{
			Signers:       []string{"Build server"},
			Tested:        kit.Machine{Program: kit.Tool{SHA256: "aa"}, Tools: []kit.Tool{{Name: kit.FMUHost, SHA256: "bb"}}},
			Outcome:       kit.Outcome{Verified: 2},
			ProgramSHA256: "aa",
			FMUHostSHA256: "bb",
		}
		if sound := caveats(c); len(sound) != 0 {
			t.Fatalf("a sound citation has %q", sound)
		}
		change(c)
		got := caveats(c)
		if len(got) != min(len(want), 1) || want != "" && !strings.Contains(got[0], want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
