package coverage

// @relation(TOR-DIFF-5, scope=file)

import (
	"slices"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/project"
)

// GoogleTest numbers the runs of a test, so one name may stand for another parameter
// in the next release. A run is therefore known by its parameter.

var (
	runNumber = lazy.Regexp(`/\d+\b| #\d+$`)
	// address matches what differs from run to run in the text of a pointer.
	address = lazy.Regexp(`\b0x[0-9a-fA-F]{6,}\b`)
	// objectBytes matches the text of a structure, whose padding and pointers may differ too.
	objectBytes = lazy.Regexp(`-byte object <[^>]*>`)
)

// An instance is a test with one parameter.
type instance struct{ test, parameter string }

func (c *comparison) instanceOf(r *Result) instance {
	parameter := address.ReplaceAllString(r.Parameter, "")
	// Where no code has changed nothing was mended, so other bytes are another parameter.
	if !c.sameCode {
		parameter = objectBytes.ReplaceAllString(parameter, "")
	}
	return instance{runNumber.ReplaceAllString(r.ID, ""), parameter}
}

// successor finds among some tests of the newer release the one that an older has become.
func (c *comparison) successor(r *Result, byID map[string]*Result) *Result {
	namesake := byID[r.ID]
	if r.Parameter == "" || namesake != nil && namesake.Parameter == "" {
		return namesake // an earlier package states no parameters
	}
	if namesake != nil && c.instanceOf(namesake) == c.instanceOf(r) {
		return namesake
	}
	return byID[c.instances[c.instanceOf(r)]]
}

// hasOtherParameter reports whether a test's name has gone to a run with another parameter.
func (c *comparison) hasOtherParameter(r *Result) bool {
	return c.is.byID[r.ID] != nil && c.successor(r, c.is.byID) == nil
}

// isKnownByParameter reports whether both releases tell a run from the others of its test.
func (c *comparison) isKnownByParameter(r *Result) bool {
	return r.Parameter != "" && c.instanceOf(r).parameter == r.Parameter && c.instances[c.instanceOf(r)] != ""
}

// indexInstances gives the ID of each run of the newer release that states its parameter.
func (c *comparison) indexInstances() map[instance]string {
	ids := map[instance]string{}
	for i := range c.after.Results {
		if r := &c.after.Results[i]; r.Parameter != "" {
			ids[c.instanceOf(r)] = r.ID
		}
	}
	return ids
}

// sameCode reports whether the files with functions are known, and are as they were.
func sameCode(before, after *Release) bool {
	differs := func(f *project.Function) bool { return before.Digest(f.File) != after.Digest(f.File) }
	return len(before.Functions) > 0 && !slices.ContainsFunc(slices.Concat(before.Functions, after.Functions), differs)
}
