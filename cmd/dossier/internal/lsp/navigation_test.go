package lsp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func (s *session) hover(path, words string) string {
	s.t.Helper()
	var h struct {
		Contents protocol.MarkupContent `json:"contents"`
	}
	s.must(
		s.Call(
			protocol.MethodTextDocumentHover,
			&protocol.HoverParams{TextDocumentPositionParams: s.At(path, words)},
			&h,
		),
	)
	return h.Contents.Value
}

// places lists what a request finds as `file:line words`.
func (s *session) places(method, path, words string) (lines []string) {
	s.t.Helper()
	var found []protocol.Location
	s.must(s.Call(method, &protocol.ReferenceParams{TextDocumentPositionParams: s.At(path, words)}, &found))
	for _, l := range found {
		file := s.Path(l.URI)
		lines = append(lines, fmt.Sprintf("%s:%d %s", file, l.Range.Start.Line+1, s.Covered(file, l.Range)))
	}
	return lines
}

func TestHover(t *testing.T) {
	s := start(t, tank)
	s.replace("high/data.md", "[0, 100]", "[0, 120]")
	for _, c := range []struct{ path, words, want string }{
		{"tests/fill.testlet", "FUEL_‸LEVEL", "`FUEL_LEVEL`, a parameter\n\nType `LEVEL_TYPE`: an integer within [0, 120].\n\n" +
			"It denotes how full the tank is.\n\nDefined in DAT-3: The level."},
		{"high/tank.md", "ANSWER‸ to", "`ANSWER`, an out parameter of `CHECK`\n\n" +
			"Type `VALVE_TYPE`: an enumeration of OPEN, SHUT.\n\nDefined in DAT-5: Check."},
		{"high/tank.md", "HLR-1", "**HLR-1: Too much** (high, service behaviour)\n\nParents:\n- SYS-1: No overflow\n\n" +
			"Test values:\n- `AMOUNT`: 0, 1, 89, 90, 91, 119, 120\n\nNo package is stored yet."},
		{"high/tank.md", "SYS-‸1", "**SYS-1: No overflow** (system, prose)\n\n> The tank shall not overflow.\n\n" +
			"No package is stored yet."},
		{"high/tank.md", "soft‸ware", ""},
	} {
		if got := s.hover(c.path, c.words); got != c.want {
			t.Errorf("the hover on %s is\n%s\nand not\n%s", c.words, got, c.want)
		}
	}
}

func TestNavigation(t *testing.T) {
	s := start(t, tankWith(map[string]string{
		"high/more.md": `### HLR-30: A namesake
- Parents: SYS-1

The POUR service shall have the following parameters:
- in AMOUNT of type LEVEL_TYPE

### HLR-3.1: Another ID
- Parents: HLR-3

When the POUR service is called with the following parameter conditions:
- 😀 _AMOUNT_ is greater than FUEL\_LEVEL
`,
	}))
	const definition, references = protocol.MethodTextDocumentDefinition, protocol.MethodTextDocumentReferences
	for _, c := range []struct {
		method, path, words string
		want                []string
	}{
		{definition, "src/tank.c", "HLR‸-2", []string{"high/tank.md:12 HLR-2"}},
		{definition, "tests/fill.testlet", "HLR-3‸", []string{"high/tank.md:23 HLR-3"}},
		{definition, "tests/tank.star", "FUEL_LEVEL", []string{"high/data.md:16 FUEL_LEVEL"}},
		{definition, "high/tank.md", "SHUT", []string{"high/data.md:11 SHUT"}},
		{definition, "high/tank.md", "AMOUNT", []string{"high/data.md:27 AMOUNT"}},
		{definition, "high/more.md", "_‸AMOUNT_", []string{"high/more.md:5 AMOUNT"}},
		{protocol.MethodTextDocumentImplementation, "high/tank.md", "HLR-4", []string{"src/tank.c:5 control"}},
		{references, "high/tank.md", "HLR-3", []string{"high/more.md:8 HLR-3", "src/tank.c:4 HLR-3", "tests/fill.testlet:4 HLR-3"}},
		{references, "high/data.md", "AMOUNT", []string{"high/tank.md:7 AMOUNT", "high/tank.md:16 AMOUNT"}},
		{references, "high/more.md", `FUEL\‸_LEVEL`, []string{
			`high/more.md:11 FUEL\_LEVEL`, "high/tank.md:26 FUEL_LEVEL", "high/tank.md:31 FUEL_LEVEL",
			"tests/fill.testlet:2 FUEL_LEVEL", "tests/fill.testlet:6 FUEL_LEVEL", "tests/tank.star:2 FUEL_LEVEL",
		}},
	} {
		if got := s.places(c.method, c.path, c.words); !slices.Equal(got, c.want) {
			t.Errorf("%s of %s finds %q, and not %q", c.method, c.words, got, c.want)
		}
	}

	var symbols []protocol.DocumentSymbol
	s.must(s.Call(protocol.MethodTextDocumentDocumentSymbol, s.At("high/tank.md", ""), &symbols))
	if len(symbols) != 4 || symbols[1].Name != "HLR-2" ||
		!strings.HasSuffix(s.Covered("high/tank.md", symbols[1].Range), "OPEN") {
		t.Errorf("the symbols are %+v", symbols)
	}
}

func TestEntitiesAndUnitsAreKnown(t *testing.T) {
	const path = "high/cap.md"
	s := start(t, tankWith(map[string]string{path: `### CAP-1
The FLOW_TYPE type shall be an integer within [0, 9] range, measured in m/s.
### CAP-2
The filler cap entity shall have the following attributes:
- FLOW of type FLOW_TYPE
### CAP-3
The filler cap entity shall be in exactly one of the states on and half off.
### CAP-4
The FLOW parameter shall be of type LEVEL_TYPE.
### CAP-5
If the filler cap is half off and FLOW of the filler cap is greater than 2 m/s, then the software shall set FLOW to 1.
`}))
	for words, want := range map[string]string{
		"and ‸FLOW of":   "an integer within [0, 9], measured in m/s.",
		"set ‸FLOW":      "Defined in CAP-4.",
		"If the fil‸ler": "`filler cap`, an entity\n\nThe entity is in exactly one of the states on, half off.",
		"is half o‸ff":   "`half off`, a state of the entity `filler cap`",
	} {
		if got := s.hover(path, words); !strings.Contains(got, want) {
			t.Errorf("the hover on %s is\n%s", words, got)
		}
	}
	s.must(s.rename(path, "and ‸FLOW of", "SPEED"))
	if text := s.Text(path); strings.Count(text, "SPEED") != 2 || !strings.Contains(text, "set FLOW to") {
		t.Errorf("after the rename the text is\n%s", text)
	}
}
