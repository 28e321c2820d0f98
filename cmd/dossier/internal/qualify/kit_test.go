package qualify

import (
	"strings"
	"testing"
	"testing/fstest"
)

const soundHeader = "# A title.\n# @verifies TOR-1, TOR-2\n# Kind: defect\n# Needs: git, cc\n\n"

func TestCasesThatCouldProveNothingAreRefused(t *testing.T) {
	const file = "cases/area/name.txtar"
	for _, row := range []struct{ file, script, problem string }{
		{file, soundHeader + "dossier audit\n-- skip --\nstop\n", ""},
		{"cases/area/name.txt", soundHeader, "would not be run"},
		{file, strings.Replace(soundHeader, "# @verifies TOR-1, TOR-2\n", "", 1), "header is incomplete"},
		{file, strings.Replace(soundHeader, "# Needs: git, cc\n", "", 1), "header is incomplete"},
		{file, strings.Replace(soundHeader, "defect", "maybe", 1), `:3: the kind is "maybe"`},
		{file, strings.Replace(soundHeader, "cc", "python", 1), `:4: the tool "python"`},
		{file, soundHeader + "skip\n", ":6: a case cannot use skip"},
		{file, soundHeader + "  stop\n", "cannot use stop"},
		{file, soundHeader + "! exec sh\n", "cannot use exec"},
		{file, soundHeader + "[linux] dossier audit\n", "cannot use [linux]"},
		{file, soundHeader + "! dossier audit\n", "name its status"},
	} {
		_, err := ReadCases(fstest.MapFS{row.file: {Data: []byte(row.script)}})
		if (err == nil) != (row.problem == "") || err != nil && !strings.Contains(err.Error(), row.problem) {
			t.Errorf("%q gives %v, want %q", row.script, err, row.problem)
		}
	}
}
