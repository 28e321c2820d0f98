package ism

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

const everyKind = `# T1
The TEXT type shall be a string of length within [0, 4] range.
# T2
The N type shall be an integer within [0, 5] range.
# T3
The ONE type shall be an integer within [7, 7] range.
# T4
The V type shall be a real within [-0.5, 0.6] range with resolution 0.25.
# T5
The M type shall be an enumeration of OFF, ON and AUTO.
# T6
The B type shall be a boolean.
# T7
The PAIR type shall be composed of:
- X of type N
- FLAG of type B
# D1
The S1 parameter shall be of type TEXT.
# D2
The S2 parameter shall be of type TEXT. Its expected values are "a" and "bc".
# D3
The S3 parameter shall be of type TEXT.
# D4
The K parameter shall be of type N. Its value is fixed to 2.
# D5
The I parameter shall be of type N. Its expected values are 1, 4. Its default value is 4.
# D6
The J parameter shall be of type ONE.
# D7
The F parameter shall be of type V.
# D8
The E parameter shall be of type M.
# D9
The G parameter shall be of type M. Its expected values are ON, AUTO.
# D10
The P parameter shall be of type PAIR.
# D11
The OUT parameter shall be of type N.
`

// Operational requirements over every kind of parameter yield cases that keep to
// what a Case promises.
func TestCasesOfEveryKindOfCondition(t *testing.T) {
	cases := 0
	for seed := range uint64(*specifications) {
		r := rand.New(rand.NewPCG(seed, 3))
		pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
		condition := func() string {
			number := func() string { return pick("K", "I", "J", "F", "X of P", "0", "2.5", "9", "-1") }
			equal, order := pick("equal to ", "not equal to "), pick("less than ", "greater than or equal to ", "equal to ", "not equal to ")
			return pick(
				pick("S1", "S2", "S3")+" is "+equal+pick("S1", "S2", `""`, `"a"`, `"too long"`),
				pick("the length of S1", "the length of S2", "K", "I", "J", "F", "X of P")+" is "+order+number(),
				pick("the length of S1", "I", "F")+" is "+pick("within", "out of")+" ["+pick("0", "K", "F")+", "+pick("3", "I", "J")+"] range",
				pick("S1", "S2", "I", "K", "F", "E", "G")+" is "+pick("out of", "within")+" range",
				pick("E", "G")+" is "+order+pick("E", "G", "OFF", "ON", "W"),
				pick("FLAG of P is true", "any job is late", "every job is late", "no job is late", "the door is not open"),
			)
		}
		var text strings.Builder
		text.WriteString(everyKind)
		if r.IntN(3) == 0 {
			fmt.Fprintf(&text, "# I1\nIf %s, then E shall not be equal to G.\n", condition())
		}
		for i := range 1 + r.IntN(4) {
			fmt.Fprintf(&text, "%s## R%d\n%s%s While %s If %s then the OS shall %s.\n", pick("", "", fmt.Sprint("# Part ", i, "\n")), i,
				pick("", "", "- Robustness: yes\n\n"), pick("", "When a key is hit", "When a wheel turns"), condition(), condition(),
				pick("set OUT to 1", "set OUT to 5 / X of P", "set OUT to the length of S1", "set OUT to I", "leave OUT unchanged", "beep"))
		}
		d, err := Derive(t.Context(), load(t, text.String()), Options{})
		if err != nil {
			t.Fatalf("%v\n%s", err, text.String())
		}
		for _, c := range d.Cases {
			cases++
			outside := false
			for _, p := range c.Model.Parameters {
				outside = outside || !p.Variable.Allows(c.Values[p.Variable])
			}
			if len(c.Applies) == 0 || len(applying(c.Model, c.Values.Lookup)) != len(c.Applies) || !allowed(c.Model, c.Values.Lookup) || outside && !c.Robustness {
				t.Fatalf("the case %s is unsound in\n%s", c.ID, text.String())
			}
		}
		for _, region := range d.Regions {
			if covered, total, _ := region.Combinations(func(*Case) bool { return true }, 1); covered != total || total == 0 {
				t.Fatalf("%s has %d of %d combinations in\n%s", region.Requirement, covered, total, text.String())
			}
		}
	}
	if cases == 0 {
		t.Error("no specification had a case")
	}
}
