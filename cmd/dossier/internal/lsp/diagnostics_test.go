package lsp_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

// tank is a project with a clean audit, but for tests that have not run.
var tank = map[string]string{
	"dossier.toml": `[project]
name = "tank"
software_level = "C"

[[documents]]
level = "system"
paths = ["system.md"]

[[documents]]
level = "high"
paths = ["high/*.md"]
templates = true

[code]
sources = ["src/*.c"]

[tests]
scripts = ["tests/*.star"]
testlets = ["tests/*.testlet"]

[audit.severity]
not-run = "off"
uncovered-condition = "off"
no-robustness-case = "off"
`,
	"system.md": `# Tank

### SYS-1: No overflow

The tank shall not overflow.
`,
	"high/data.md": `# Data

### DAT-1: Level
- Parents: SYS-1

The LEVEL_TYPE type shall be an integer within [0, 100] range.

### DAT-2: Valve
- Parents: SYS-1

The VALVE_TYPE type shall be an enumeration of OPEN and SHUT.

### DAT-3: The level
- Parents: SYS-1

The FUEL_LEVEL parameter shall be of type LEVEL_TYPE. It denotes how full the tank is.

### DAT-4: The valve
- Parents: SYS-1

The VALVE parameter shall be of type VALVE_TYPE.

### DAT-5: Check
- Parents: SYS-1

The CHECK service shall have the following parameters:
- in AMOUNT of type LEVEL_TYPE
- out ANSWER of type VALVE_TYPE
`,
	"high/tank.md": `# Check

### HLR-1: Too much
- Parents: SYS-1

When the CHECK service is called with the following parameter conditions:
- AMOUNT is greater than 90

The software shall perform the following actions:
1. Set ANSWER to SHUT

### HLR-2: Room left
- Parents: SYS-1

When the CHECK service is called with the following parameter conditions:
- AMOUNT is less than or equal to 90

The software shall perform the following actions:
1. Set ANSWER to OPEN

# Control

### HLR-3: Shut when full
- Parents: SYS-1

If FUEL_LEVEL is greater than 90, then the software shall set VALVE to SHUT.

### HLR-4: Open otherwise
- Parents: SYS-1

If FUEL_LEVEL is less than or equal to 90, then the software shall set VALVE to OPEN.
`,
	"src/tank.c": `/* @implements HLR-1, HLR-2 */
int check(int amount) { return amount > 90; }

/* @implements HLR-3, HLR-4 */
void control(void) {}
`,
	"tests/tank.star": `def fill(sut):
    sut.set("FUEL_LEVEL", 95)
`,
	"tests/fill.testlet": `testlet Filling
input  FUEL_LEVEL
output VALVE
verifies HLR-3

state Rising { FUEL_LEVEL = 95 }
Rising -> end after 1 s
always VALVE == SHUT
`,
}

// tankWith is tank with some files added or replaced.
func tankWith(files map[string]string) map[string]string {
	all := maps.Clone(tank)
	maps.Copy(all, files)
	return all
}

func TestASlipIsMarkedAndNothingElse(t *testing.T) {
	const document, data = "high/tank.md", "high/data.md"
	slips := []struct {
		path, old, with string
		want            []string
	}{
		{document, "AMOUNT is greater", "AMUONT is greater", []string{"high/tank.md:7 error «AMUONT»"}},
		{
			document,
			"- AMOUNT is greater",
			"- <!-- 😀é --> **AMUONT** is greater",
			[]string{"high/tank.md:7 error «AMUONT»"},
		},
		{document, "- AMOUNT is greater", "\t- AMUONT is greater", []string{"high/tank.md:7 error «AMUONT»"}},
		{document, "If FUEL_LEVEL", `If FUEL\_LEVLE`, []string{`high/tank.md:26 error «FUEL\_LEVLE»`}},
		{document, "If FUEL_LEVEL is greater than 90, then the software shall set VALVE to SHUT.", "Shut it,\nsoon.",
			[]string{"high/tank.md:26 error «Shut it,\nsoon.»"}},
		{document, "Parents: SYS-1", "Parents: SYS-1, SYS-12", []string{"high/tank.md:4 dangling-link «SYS-12»"}},
		{document, "- Parents: SYS-1", "- Derived: perhaps", []string{"high/tank.md:4 error «perhaps»"}},
		{document, "- Parents: SYS-1\n", "", []string{"high/tank.md:3 orphan «HLR-1»"}},
		{data, "be of type LEVEL_TYPE", "be of type LEVL_TYPE", []string{"high/data.md:16 error «LEVL_TYPE»"}},
		{data, "an enumeration of OPEN", "a list of OPEN", []string{"high/data.md:11 error «list of OPEN and SHUT»"}},
		{"system.md", "not overflow", "😀 not overflow, as\nneeded", []string{"system.md:5 vague-word «as\nneeded»"}},
		{
			"system.md",
			"### SYS-1: No overflow\n\n",
			"```\n### SYS-1: No overflow\n\n",
			[]string{"system.md:3 error «```»"},
		},
		{"src/tank.c", "HLR-2 */", "HLR-2, HLR-22 */", []string{"src/tank.c:1 dangling-link «HLR-22»"}},
		{"src/tank.c", "void control(void) {}", "void control(void) {}\nint spare(void) { return 0; }",
			[]string{"src/tank.c:6 untraced-code «spare»"}},
		{"tests/fill.testlet", "VALVE == SHUT", "VALVE == SHUTT", []string{"tests/fill.testlet:8 error «SHUTT»"}},
		{"tests/tank.star", "sut.set", "stu.set", []string{"tests/tank.star:2 error «stu»"}},
		{"dossier.toml", "name =", "nmae =", []string{"dossier.toml:1 error «project»", "dossier.toml:2 error «nmae»"}},
	}
	for _, ends := range []string{"\n", "\r\n"} {
		s := start(t, tank)
		s.expect()
		for _, slip := range slips {
			ended := func(text string) string { return strings.ReplaceAll(text, "\n", ends) }
			s.must(s.Open(slip.path, "\ufeff"+ended(tank[slip.path])))
			s.replace(slip.path, ended(slip.old), ended(slip.with))
			var want []string
			for _, line := range slip.want {
				want = append(want, ended(line))
			}
			s.expect(want...)
			s.must(s.CloseFile(slip.path))
		}
		s.expect()
	}
}

func TestANumberIsMarkedWithItsUnit(t *testing.T) {
	s := start(t, tank)
	s.replace("high/data.md", "[0, 100] range", "[0, 100] range, measured in L")
	s.replace("high/tank.md", "AMOUNT is greater than 90", "AMOUNT is greater than 90 m/s")
	s.expect("high/tank.md:7 error «90 m/s»")
}

func TestAPhraseIsMarkedAsAWhole(t *testing.T) {
	s := start(t, tank)
	s.replace("dossier.toml", `uncovered-condition = "off"`, `unspecified-input = "off"`)
	s.replace("high/tank.md", "- AMOUNT is greater than 90", "- AMOUNT is greater than 90\n- the lid is shut")
	s.expect(
		"high/tank.md:8 unbound-phrase «the lid is shut»",
		"high/tank.md:8 unbound-phrase «the lid is shut»",
		"high/tank.md:8 uncovered-condition «the lid is shut»",
	)
}

func TestABrokenRequirementHidesNoOther(t *testing.T) {
	s := start(t, tank)
	s.replace("high/tank.md", "AMOUNT is greater", "AMUONT is greater")
	s.replace("high/tank.md", "FUEL_LEVEL is less than or equal to 90", "FUEL_LEVEL is less than or equal to 95")
	s.replace("tests/fill.testlet", "== SHUT", "== SHUTT")
	s.replace("src/tank.c", "HLR-4", "HLR-5")
	s.must(s.Open("waivers.toml", "version = 1\n[[waiver]\n"))
	s.expect(
		"high/tank.md:7 error «AMUONT»",
		"high/tank.md:23 conflict «HLR-3»",
		"high/tank.md:28 unimplemented «HLR-4»",
		"src/tank.c:4 dangling-link «HLR-5»",
		"tests/fill.testlet:8 error «SHUTT»",
		"waivers.toml:2 error «[[waiver]»",
	)
}

func TestMendingOneFileClearsAnother(t *testing.T) {
	s := start(t, tank)
	s.replace("src/tank.c", "HLR-2 */", "HLR-2, SYS-2 */")
	s.expect("src/tank.c:1 dangling-link «SYS-2»")
	s.replace("system.md", "# Tank\n", "# Tank\n### SYS-2: More\nThe tank shall hold fuel.\n")
	s.expect("system.md:2 childless «SYS-2»")
	s.must(
		s.Open(
			"high/new.md",
			"### HLR-9: New\n- Parents: SYS-2\n- Template: none\n- Verification: review\n\nIt shall hold.\n",
		),
	)
	s.expect("high/new.md:1 unimplemented «HLR-9»", "high/new.md:1 unrecorded «HLR-9»")
}

func TestTheDiskIsFollowedUnasked(t *testing.T) {
	files := maps.Clone(tank)
	delete(files, "dossier.toml")
	s := start(t, files)
	s.replace("system.md", "not overflow", "not overflow, TBD")
	s.expect()
	some := func(list []protocol.Diagnostic) bool { return len(list) > 0 }
	s.save("dossier.toml", tank["dossier.toml"])
	s.must(s.Await("system.md", some))
	s.save("src/more.c", "void more(void) {}\n")
	s.must(s.Await("src/more.c", some))

	s.save("dossier.toml", tank["dossier.toml"]+"placeholder = \"off\"\n")
	s.expect("src/more.c:1 untraced-code «more»")
	s.must(os.Remove(filepath.Join(s.dir, "dossier.toml")))
	s.must(s.Await("src/more.c", func(list []protocol.Diagnostic) bool { return len(list) == 0 }))
}
