package sections

// @relation(TOR-PACKAGE-2, TOR-PACKAGE-3, scope=file)

import (
	"fmt"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/kit"
)

// citationNote says in a sentence how far the cited run of the qualification kit speaks for this package.
func (x *index) citationNote() []report.Block {
	c := x.Citation
	if c == nil {
		return nil
	}
	if len(c.Caveats) > 0 {
		return []report.Block{prose(fmt.Sprintf("%s The cited run of dossier's qualification kit falls short: %s.",
			report.Doubtful.Symbol(), strings.Join(c.Caveats, "; ")))}
	}
	return []report.Block{prose(fmt.Sprintf(
		"The cited run of dossier's qualification kit verified all its %d requirements on the program that made this package.",
		c.Outcome.Total()))}
}

func (x *index) citation() []*report.Section {
	c := x.Citation
	if c == nil {
		return nil
	}
	signers := status(report.Bad, report.UnsignedMark).Spans()
	if len(c.Signers) > 0 {
		signers = report.Plain(strings.Join(c.Signers, "\n"))
	}
	blocks := append(x.citationNote(),
		facts(
			fact("Its manifest's SHA-256", code(c.ManifestSHA256)),
			fact("Run", moment(c.Time)),
			fact("Signed by", signers),
			fact("Verified", plain(fmt.Sprintf("%d of %s", c.Outcome.Verified, count(c.Outcome.Total(), "requirement")))),
			fact("Failed", joined(c.Outcome.Failed)),
			fact("Unknown", joined(c.Outcome.Unknown)),
			fact("System then", plain(c.Tested.System)),
			fact("System now", plain(c.System)),
			fact("Compiler", plain(c.Tested.Tool(kit.Compiler).Version)),
			fact("Program tested", programVersion(c.Tested.Program)),
			fact("Its SHA-256", code(c.Tested.Program.SHA256)),
			fact("This program's SHA-256", code(c.ProgramSHA256)),
			fact("dossier-fmu then", code(c.Tested.Tool(kit.FMUHost).SHA256)),
			fact("dossier-fmu now", code(c.FMUHostSHA256)),
		),
		prose(notAQualification+" The build checked that the run's package is as its signers left it, "+
			`but not who they are: "dossier verify" does that.`))
	return []*report.Section{part("qualification", "The cited run of the qualification kit", blocks...)}
}
