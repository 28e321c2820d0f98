// Package kit describes a run of the qualification kit, and another package's citation of one.
//
// Start at Run, which is data/qualification.json in the package of "dossier qualify".
package kit

import (
	"time"

	"github.com/dossier/dossier/model/record"
)

// A ToolName is what a case says that it needs.
type ToolName string

// The tools.
const (
	Git      ToolName = "git"
	Compiler ToolName = "cc"
	// Coverage is the compiler's gcov or llvm-cov, and its library that counts.
	Coverage ToolName = "coverage"
	FMUHost  ToolName = "dossier-fmu"
)

// A Tool is a program on the machine where the kit ran. What is not known of it is empty.
type Tool struct {
	Name    ToolName `json:"name"`
	Path    string   `json:"path"`
	Version string   `json:"version"`
	SHA256  string   `json:"sha256"`
	// Missing says why the tool cannot serve, and what to do. It is empty if it can.
	Missing string `json:"missing,omitempty"`
}

// A Machine is the program under test and what surrounds it.
type Machine struct {
	Program Tool `json:"program"`
	// Runner is the dossier that holds the kit, and ran it.
	Runner Tool `json:"runner"`
	// System names the operating system and the processor.
	System string `json:"system"`
	Tools  []Tool `json:"tools"`
}

// Tool returns the tool of a name. One that is not listed is missing.
func (m *Machine) Tool(name ToolName) Tool {
	for _, tool := range m.Tools {
		if tool.Name == name {
			return tool
		}
	}
	return Tool{Name: name, Missing: "it was not looked for"}
}

// A Kind says what a case gives the program.
type Kind string

// The kinds of case.
const (
	// Pass is sound input, which the program must accept.
	Pass Kind = "pass"
	// Defect is input with a seeded defect, which the program must catch.
	Defect Kind = "defect"
)

// A Case is one script of the kit.
type Case struct {
	// Name is AREA/NAME.
	Name         string     `json:"name"`
	Title        string     `json:"title"`
	Requirements []string   `json:"requirements"`
	Kind         Kind       `json:"kind"`
	Needs        []ToolName `json:"needs"`
}

// ScriptFile is the path of the case's script, in the kit and in its package.
func (c Case) ScriptFile() string { return "cases/" + c.Name + ".txtar" }

// LogFile is the path of the case's log. One that did not start has none.
func (c Case) LogFile() string { return "logs/" + c.Name + ".log" }

// A Result is what came of a case: passed, failed or unknown.
type Result struct {
	Case
	Verdict record.Verdict `json:"verdict"`
	// Reason is empty for a case that passed.
	Reason string `json:"reason,omitempty"`
}

// RunFile is the path of a Run in the commit that is made of it.
const RunFile = "run.json"

// A Run is what came of running the kit.
type Run struct {
	Machine
	Cases []Result `json:"cases"`
	// Files are the kit's and the logs, by path.
	Files map[string][]byte `json:"-"`
}

// An Outcome sorts the kit's requirements. Unknown are all that are neither verified nor failed.
type Outcome struct {
	Verified int      `json:"verified"`
	Failed   []string `json:"failed"`
	Unknown  []string `json:"unknown"`
}

// Total is the number of requirements.
func (o Outcome) Total() int { return o.Verified + len(o.Failed) + len(o.Unknown) }

// Complete reports whether there are requirements, and each is verified.
func (o Outcome) Complete() bool { return o.Verified > 0 && o.Verified == o.Total() }

// A Citation is what a build records of the package of a run.
type Citation struct {
	// ManifestSHA256 is the digest of that package's manifest, which holds the digests of its other files.
	ManifestSHA256 string    `json:"manifest_sha256"`
	Time           time.Time `json:"time"`
	// Signers are as the package names them. A build checks their signatures, but not whether they are trusted.
	Signers []string `json:"signers"`
	Tested  Machine  `json:"tested"`
	Outcome Outcome  `json:"outcome"`
	// ProgramSHA256 and FMUHostSHA256 are the digests of the programs that made the citing package.
	ProgramSHA256 string `json:"program_sha256"`
	FMUHostSHA256 string `json:"fmu_host_sha256"`
	// System is the one on which they made it, and RanElsewhere says that they took its records from other runs.
	System       string `json:"system"`
	RanElsewhere bool   `json:"ran_elsewhere"`
	// Caveats are the reasons for which the run does not speak for those programs in full.
	Caveats []string `json:"caveats"`
}
