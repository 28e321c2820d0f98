package sections

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/trace"
)

func (x *index) environment() *report.Section {
	section := part("environment", "Test environment")
	section.Parts = append(x.stubs(), x.citation()...)
	run := x.Run
	if run == nil {
		section.Blocks = absent("No target was run for this package. Imported results do not say what they were run on.")
		return section
	}
	digest := plain("unknown: the target is not a file on the host")
	if run.Identity.SHA256 != "" {
		digest = code(run.Identity.SHA256)
	}
	digestOf := "Executable"
	switch x.Graph.StandIn {
	case trace.Model:
		digestOf = "Model"
	case trace.Recordings:
		digestOf, digest = "Recordings", report.Link("in the configuration index", "configuration")
	}
	serial := x.Project.Settings.Targets[run.Target].Serial
	section.Blocks = []report.Block{facts(
		fact("Target", plain(run.Target)),
		fact("It names itself", plain(identity(run.Identity))),
		fact("Platform, as it says", plain(run.Identity.Platform)),
		fact("Emulated by", plain(emulator(run.Command))),
		fact("Not the executable", plain(prefixed("The cases ran on ", string(x.Graph.StandIn)))),
		fact(digestOf+" SHA-256", digest),
		fact("Built by", commandLine(run.Build)),
		fact("Flashed by", flashedBy(serial)),
		fact("Reached by", reachedBy(run.Command, serial)),
		fact("Host", plain(run.Host)),
		fact("Run started", moment(run.Started)),
		fact("Strength of cases", report.Plain(itoa(x.Project.Settings.Tests.Strength))),
		fact("Test tool", plain("dossier "+x.Version)),
	)}
	return section
}

// emulator names the program of a command, if that is QEMU. Others cannot be told by their names.
func emulator(command []string) string {
	if len(command) == 0 || !strings.HasPrefix(path.Base(command[0]), "qemu-") {
		return ""
	}
	return path.Base(command[0]) + ", so the cases did not run on the target computer"
}

func flashedBy(serial *project.Serial) report.Cell {
	switch {
	case serial == nil:
		return nil
	case len(serial.Flash) == 0:
		return plain("not by this run, so nothing shows which executable the board held")
	}
	return commandLine(serial.Flash)
}

func reachedBy(command []string, serial *project.Serial) report.Cell {
	if serial == nil {
		return commandLine(command)
	}
	return plain("the serial port " + serial.Port + ", at " + strconv.Itoa(serial.BaudRate()) + " baud")
}

// commandLine quotes the arguments that could be taken for several.
func commandLine(arguments []string) report.Cell {
	words := slices.Clone(arguments)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n\"") {
			words[i] = strconv.Quote(word)
		}
	}
	return code(strings.Join(words, " "))
}
