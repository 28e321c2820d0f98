package lsp_test

import (
	"slices"
	"strings"
	"testing"
)

func TestTheNearestNameIsTaken(t *testing.T) {
	a := startPump(t, pumpData, nil)
	for _, test := range []struct{ text, wrong, right string }{
		{"While MODE is equal to ON, the pump shall set SPEDE to 5.", "SPEDE", "SPEED"},
		{"While MODE is equal to OFFF, the pump shall set SPEED to 5.", "OFFF", "OFF"},
		{"While **MDOE** is equal to ON, the pump shall set SPEED to 5.", "MDOE", "MODE"},
		{"While SPEED is graeter than 5, the pump shall set MODE to ON.", "graeter", "greater"},
		{"The door entity shall be in exactly one of the states open and shut.\n\n## P-2\n" +
			"While the door is shutt, the pump shall set SPEED to 5.", "shutt", "shut"},
		{"The GOAL parameter shall be of type SPEED_TYP.", "SPEED_TYP.", "SPEED_TYPE."},
		{"- Parents: SYS-11\n\nThe pump shall set SPEED to 5.", "SYS-11", "SYS-1"},
		{"- Rationle: none\n\nThe pump shall set SPEED to 5.", "Rationle", "Rationale"},
	} {
		text := pumpData + "\n## P-1\n" + test.text + "\n"
		a.must(a.Change(a.path, text))
		a.fix(a.path, test.wrong, "Write "+strings.TrimSuffix(test.right, "."))
		if want := strings.Replace(text, test.wrong, test.right, 1); a.Text(a.path) != want {
			t.Errorf("got\n%s", a.Text(a.path))
		}
	}
	a.must(a.Change("dossier.toml", strings.Replace(twoLevels, "templates", "templats", 1)))
	a.fix("dossier.toml", "templats", "Write templates")
}

func TestAMissingDefinitionIsAdded(t *testing.T) {
	a := startPump(t, pumpData, nil)
	const then = ", the pump shall set SPEED to 5."
	for _, test := range []struct{ text, title, adds string }{
		{"While X is above 300 and X is below 400" + then,
			"Define the parameter X, an integer within [0, 65535] range", "## P-011: X_TYPE (range TBD)"},
		{"While X is within [-3, 5] range" + then,
			"Define the parameter X, an integer within [-128, 127] range", "## P-012: X\n"},
		{"While X exceeds 250 kt" + then, "Define the parameter X, a 64-bit float, measured in kt", "(range TBD)"},
		{"While X exceeds 0.5" + then, "Define the parameter X, a 64-bit float", "shall be of type X_TYPE."},
		{"While X is equal to true" + then, "Define the parameter X, a boolean", "## P-011: X_TYPE\n"},
		{"While X is equal to OFF" + then, "Define the parameter X, of type MODE_TYPE", "SPEED_TYPE.\n\n## P-011: X\n"},
		{"While SPEED is greater than X" + then, "Define the parameter X, of type SPEED_TYPE", "of type SPEED_TYPE."},
		{"While X is less than SPEED" + then, "Define the parameter X, of type SPEED_TYPE", "of type SPEED_TYPE."},
		{"While X is equal to LOW, the pump shall set X to HIGH.",
			"Define the parameter X, an enumeration of LOW and HIGH", "(literals TBD)"},
		{"While X of the valve is equal to 1" + then,
			"Define the parameter X of the valve, an integer within [0, 255] range", "The X parameter of the valve shall"},
		{"While ANGLE of the door exceeds 5 deg" + then + "\n\n## P-2\n" +
			"The door entity shall be in exactly one of the states open and shut.",
			"Define the parameter ANGLE of the door, a 64-bit float, measured in deg", "The ANGLE parameter of the door"},
		{"The GOAL parameter shall be of type X.", "Define the type X as a boolean", "range.\n\n## P-011: X\n"},
		{"When the X service is called" + then, "Define the service X", "no parameters.\n\n## P-1\n"},
	} {
		a.must(a.Change(a.path, pumpData+"\n## P-1\n"+test.text+"\n"))
		a.fix(a.path, test.text, test.title)
		a.isSound(a.path)
		if !strings.Contains(a.Text(a.path), test.adds) {
			t.Errorf("%q is not in\n%s", test.adds, a.Text(a.path))
		}
	}
}

func TestAFixKeepsTheLineEnds(t *testing.T) {
	a := startPump(t, pumpData, nil)
	text := pumpData + "\n## P-1\nWhile X is equal to true, the pump shall set SPEED to 5.\n"
	a.must(a.Change(a.path, strings.ReplaceAll(text, "\n", "\r\n")))
	a.fix(a.path, "X is", "Define the parameter X, a boolean")
	if got := a.Text(a.path); strings.Count(got, "\n") != strings.Count(got, "\r\n") {
		t.Errorf("got %q", got)
	}
}

const runService = pumpData + `
## P-011
The GAIN_TYPE type shall be a 32-bit float.

## P-002
The door entity shall be in exactly one of the states open, ajar and closed.

## P-012
The RUN service shall have the following parameters:
- in N of type SPEED_TYPE
- in D of type SPEED_TYPE
- in G of type GAIN_TYPE
- in P of type SPEED_TYPE, which may be NULL
- out R of type SPEED_TYPE
`

func TestDraftsCloseEveryGapAndConflictWithNothing(t *testing.T) {
	a := startPump(t, runService, nil)
	for _, test := range []struct {
		conditions []string
		first      string
	}{
		{[]string{"N is less than 10"}, "N is greater than or equal to 10"},
		{[]string{"MODE is ON\n- N is not within [3, 5] range", "MODE is ON\n- N is equal to 4"}, "MODE is not ON"},
		{[]string{"any of:\n  - N is equal to 1\n  - the tank is not empty"}, "N is not equal to 1 and the tank is empty"},
		{[]string{"no valve is open", "every valve is open"}, "any valve is open and any valve is not open"},
		{[]string{"P is not NULL\n- P is greater than 5"}, "P is not NULL and P is less than or equal to 5"},
		{[]string{"G is greater than 0", "G is less than or equal to 0", "G is NaN\n- N is equal to 0"},
			"G is NaN and N is not equal to 0"},
		{[]string{"the door is open", "the door is ajar"}, "the door is not open and the door is not ajar"},
		{[]string{"N + D is greater than 7"}, "N + D is less than or equal to 7"},
	} {
		text := runService
		for i, conditions := range test.conditions {
			text += "\n## P-10" + string(rune('0'+i)) + "\nWhen the RUN service is called with the following parameter " +
				"conditions:\n- " + conditions + "\n\nThe pump shall perform the following actions:\n1. Set R to 99\n"
		}
		a.must(a.Change(a.path, text))
		titles := a.fixes(a.path, "P-012")
		if !slices.Equal(titles, []string{"Draft the requirement for RUN where " + test.first}) {
			t.Errorf("for %q: %q", test.conditions, titles)
		}
		for round := 0; len(a.raised("unspecified-input")) > 0; round++ {
			titles = a.fixes(a.path, "P-012")
			if round == 5 || len(titles) == 0 {
				t.Fatalf("a gap is left in\n%s", a.Text(a.path))
			}
			a.fix(a.path, "P-012", titles[0])
			if len(a.raised("placeholder")) != 1 {
				t.Errorf("nothing asks for the response in\n%s", a.Text(a.path))
			}
			// Each draft gets a response of its own, so that any overlap is a conflict.
			a.replace(a.path, "TBD", "Set R to "+string(rune('0'+round)))
			a.isSound(a.path)
		}
	}
}
