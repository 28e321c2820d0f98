// Package record describes test cases and what happened when they ran. Its
// JSON form is stored in packages, so keys are added and never changed.
//
// Call execute.Campaign.Run for a Run, or decode data/run.json of a package into one.
// Record.Credited says whether a record earns coverage.
package record

import (
	"time"

	"github.com/dossier/dossier/model/diag"
)

// A Verdict is the result of a case or of one check.
type Verdict string

// The five verdicts.
const (
	// Passed: every expected result was checked and held.
	Passed Verdict = "passed"
	// Failed: an expected result did not hold.
	Failed Verdict = "failed"
	// Unknown: nothing failed, but something could not be set up or checked.
	Unknown Verdict = "unknown"
	// Blocked: a unit that the case stands on has not passed.
	Blocked Verdict = "blocked"
	// Error: the target crashed, hung or broke the protocol, or a set-up failed.
	Error Verdict = "error"
)

// A Kind is the language in which a case is specified.
type Kind string

// The kinds of case.
const (
	Generated Kind = "generated"
	Scripted  Kind = "script"
	Testlet   Kind = "testlet"
	Dialogue  Kind = "state machine"
)

// Word gives the manual's word for the kind. JSON keeps the released one for a dialogue.
func (k Kind) Word() string {
	if k == Dialogue {
		return "dialogue"
	}
	return string(k)
}

// A Case is what is known of a test case without running it.
type Case struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	Unit string `json:"unit"`
	// Requirements are those that apply to the case: sorted, and never nil.
	Requirements []string `json:"requirements"`
	// Procedure names what carries the case out: a model, a test of a script, a
	// testlet or a dialogue.
	Procedure string `json:"procedure"`
	diag.Position
	Purpose    string `json:"purpose,omitempty"`
	Robustness bool   `json:"robustness,omitempty"`
	// NoCredit, if set, says why the case earns no coverage when it passes.
	NoCredit string `json:"no_credit,omitempty"`
	// Aside, if set, says why a case that could not be carried out counts neither
	// for its requirements nor against them. Only a run sets it, on an Unknown.
	Aside  string  `json:"aside,omitempty"`
	Inputs []Input `json:"inputs,omitempty"`
}

// An Input is a value that a case gives to a parameter, worded for a reader.
type Input struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Unit is the physical unit of the value, if it has one.
	Unit string `json:"physical_unit,omitempty"`
}

// A Record is a case and what happened when it ran. Its Requirements are those
// that turned out to apply, which for a testlet only the run can tell.
type Record struct {
	Case
	Verdict Verdict `json:"verdict"`
	// Reason says in one sentence why the verdict is not Passed.
	Reason string `json:"reason,omitempty"`
	// Diagnosis is how a Blocked case came out when it was run all the same.
	Diagnosis Verdict `json:"diagnosis,omitempty"`
	Setup     []Step  `json:"setup,omitempty"`
	Steps     []Step  `json:"steps,omitempty"`
	Checks    []Check `json:"checks,omitempty"`
	// Relied lists the services of lower units that the case called, sorted.
	Relied []string `json:"relied_on,omitempty"`
	// Called lists all the services of the target that it called, in its set-up too, sorted.
	Called []string `json:"called,omitempty"`
	// Log holds the target's own output.
	Log    []string `json:"log,omitempty"`
	Target Identity `json:"target"`
	// Observations serve the condition coverage of monitored requirements.
	Observations []Observation `json:"observations,omitempty"`
	Signals      *Signals      `json:"signals,omitempty"`
	// Demands says what the case could show of each thing that its requirements demand.
	Demands []Demand `json:"demands,omitempty"`
	// Stimulus and Edges are set for generated sequences.
	Stimulus *Stimulus `json:"stimulus,omitempty"`
	Edges    []Edge    `json:"edges,omitempty"`
	// Inapplicable is set for sequences that the target cannot run at all, as one that does not
	// step cannot. A Run has only the ID of such a record.
	Inapplicable bool `json:"inapplicable,omitempty"`
}

// Credited reports whether the record counts towards coverage.
func (r *Record) Credited() bool { return r.Verdict == Passed && r.NoCredit == "" }

// A Step is one thing done to the target, with the steps that it expanded to.
type Step struct {
	Text  string `json:"text"`
	Steps []Step `json:"steps,omitempty"`
}

// A Check compares one expected result with the actual one.
type Check struct {
	Requirement string  `json:"requirement,omitempty"`
	Subject     string  `json:"subject"`
	Expected    string  `json:"expected"`
	Actual      string  `json:"actual"`
	Verdict     Verdict `json:"verdict"`
}

// A Demand is one thing that a requirement asks of the software: an action of its
// template, or a check that a testlet makes for it. A requirement is verified only
// if each demand that any of its cases lists is shown by a case that passed.
type Demand struct {
	Requirement string `json:"requirement"`
	// Name is the same in every case that speaks of this demand.
	Name string `json:"name"`
	// Shown is set if software that ignores the demand would have failed the case.
	Shown bool `json:"shown"`
	// Lack says why the demand is not shown, and ends in the remedy.
	Lack string `json:"lack,omitempty"`
	// Excused is set for a demand about a value of an output, if the case found the software to
	// have that value, but never where the requirement applies. It then need not be shown.
	Excused bool `json:"excused,omitempty"`
}

// An Observation is one distinct state of a requirement's conditions that a
// monitor saw.
type Observation struct {
	Requirement string `json:"requirement"`
	// Truth has an entry for each numbered condition.
	Truth   []bool `json:"truth"`
	Applied bool   `json:"applied"`
	// Expected words all the results that were demanded, and found to hold, at
	// that moment. It is empty if no requirement demanded any.
	Expected string `json:"expected"`
}

// An Identity says which software a record is about.
type Identity struct {
	// Name and Version come from the target's reply to hello.
	Name    string `json:"name"`
	Version string `json:"version"`
	// Platform is what the target says that it runs on, if it does: "PowerPC, 32-bit, big-endian".
	Platform string `json:"platform,omitempty"`
	// SHA256 is the digest of the executable. A target behind TCP has none.
	SHA256 string `json:"sha256,omitempty"`
}

// A Run is one execution of a project's cases.
type Run struct {
	// Target is the key under [targets], and Command its command, address or serial port.
	Target   string    `json:"target"`
	Command  []string  `json:"command,omitempty"`
	Build    []string  `json:"build,omitempty"`
	Identity Identity  `json:"identity"`
	Started  time.Time `json:"started"`
	// Host is the operating system and architecture.
	Host string `json:"host"`
	// Units are in the order of testing.
	Units []Unit `json:"units"`
	// Records are sorted by ID.
	Records []*Record `json:"records"`
	// Inapplicable has the sorted IDs of the sequences that this target cannot run. They have no
	// record, and their requirements have other cases.
	Inapplicable []string `json:"inapplicable,omitempty"`

	// Files holds the digests of the files that Command names as arguments, such
	// as an interpreter's script.
	Files []Digest `json:"files,omitempty"`
	// Against is the key of the target that this one was compared with, and
	// AgainstSHA256 the digest of its executable.
	Against       string `json:"against,omitempty"`
	AgainstSHA256 string `json:"against_sha256,omitempty"`
	RealTime      bool   `json:"real_time,omitempty"`
	// Partial marks a shard or a choice of cases. Its verdicts do not yet follow
	// from all the units below, so it is no evidence.
	Partial bool `json:"partial,omitempty"`
	// Log is what the target wrote as it first started.
	Log []string `json:"log,omitempty"`
	// Notes are sentences about the run as a whole that a reader should see.
	Notes []string `json:"notes,omitempty"`
	// Coverage holds what the target's coverage command yielded, unparsed.
	Coverage []CoverageFile `json:"-"`
	// StimulusOnly says that Coverage has only what the stimuli of credited cases ran.
	StimulusOnly bool `json:"stimulus_only,omitempty"`
	// Reach is known only where that is so.
	Reach Reach `json:"reach,omitempty"`
	// Together gives, by the name of a Pair, the first credited case of a requirement that ran it.
	Together map[string]string `json:"together,omitempty"`
}

// A Reach gives the lines that the stimuli of each requirement's credited cases ran,
// by the ID of the requirement and then the path of the file. They are in order.
type Reach map[string]map[string][]int

// A Digest identifies a file.
type Digest struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// A CoverageFile is a report of structural coverage made after a run.
type CoverageFile struct {
	// Name is its path from Dir, the absolute folder in which the target ran.
	Name string `json:"name"`
	Dir  string `json:"dir"`
	Data []byte `json:"data"`
}

// A Unit is a group of services with its verdict.
type Unit struct {
	Name     string   `json:"name"`
	Level    int      `json:"level"`
	Uses     []string `json:"uses"`
	Services []string `json:"services"`
	// Outputs are its output services, and Operations what scripts define for it.
	Outputs    []string `json:"outputs,omitempty"`
	Channels   []string `json:"channels,omitempty"`
	Operations []string `json:"operations,omitempty"`
	// Requirements are those that belong to the unit, sorted.
	Requirements []string `json:"requirements"`
	Verdict      Verdict  `json:"verdict"`
	Reason       string   `json:"reason,omitempty"`
}
