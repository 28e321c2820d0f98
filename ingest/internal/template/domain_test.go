package template

import (
	"errors"
	"strings"
	"testing"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

var domain = []string{
	"The door entity shall be in exactly one of the states open, ajar and closed.",
	"The door entity shall be in exactly one of the following states:\n- locked\n- unlocked",
	"The door entity shall have the following attributes:\n- ANGLE of type DEG\n- cycles of type N",
	"The MPS type shall be a real within [0, 400] range with resolution 0.1, measured in m/s.",
	"The KT type shall be an integer within [0, 600] range, measured in kt.",
	"The FT type shall be an integer within [0, 50000] range, measured in feet.",
	"The METRES type shall be an integer within [0 m, 20 km] range, measured in m.",
	"The TENTHS type shall be an integer within [0, 4000] range, measured in units of 0.1 m/s.",
	"The FMPS type shall be a 32-bit float within [0, 400] range, measured in m/s.",
	"The MS type shall be an integer within [0, 60000] range, measured in ms.",
	"The C type shall be a real within [-60, 200] range with resolution 0.5, measured in °C.",
	"The FAHR type shall be a real within [-80, 400] range with resolution 0.1, measured in degF.",
	"The DEG type shall be an integer within [0, 360] range, measured in deg.",
	"The RAD type shall be a real within [0, 7] range with resolution 0.01, measured in rad.",
	"The PCT type shall be an integer within [0, 100] range, measured in %.",
	"The GS parameter shall be of type MPS. Its default value is 36 km/h.",
	"The MOST parameter shall be of type N. Its value is fixed to 3.",
	"The IAS parameter shall be of type KT.",
	"The VMO parameter shall be of type KT. Its value is fixed to 360.",
	"The ALT parameter shall be of type FT.",
	"The HEIGHT parameter shall be of type METRES.",
	"The RAW parameter shall be of type TENTHS.",
	"The TAS parameter shall be of type FMPS.",
	"The TIMER parameter shall be of type MS.",
	"The OAT parameter shall be of type C.",
	"The SAT parameter shall be of type C.",
	"The EGT parameter shall be of type FAHR.",
	"The BANK parameter shall be of type RAD.",
	"The LOAD parameter shall be of type PCT.",
}

func parseInDomain(text string) (*spec.Behaviour, error) {
	requirements, _, _, err := parse(true, append([]string{text}, domain...)...)
	return requirements[0].Behaviour, err
}

// holds asks the conditions about values such as "GS=128.6 IAS=250".
func holds(b *spec.Behaviour, values string) (holds, doubtful bool) {
	lookup := lookupOf(values)
	return b.Applies(lookup), b.Conditions[0].Doubtful(lookup)
}

func lookupOf(values string) spec.Lookup {
	given := map[string]expr.Value{}
	for pair := range strings.FieldsSeq(values) {
		name, number, _ := strings.Cut(pair, "=")
		given[name], _ = expr.ParseNumber(number)
	}
	return func(v *spec.Variable) expr.Value { return given[v.Name] }
}

func TestConditionsWithUnits(t *testing.T) {
	for _, c := range []struct{ condition, holds, fails string }{
		{"GS is greater than 250 kt", "GS=128.7", "GS=128.6"},
		{"GS exceeds 250 knots for 3 s", "GS=128.7", "GS=128.6"},
		{"GS is at least 360km/h", "GS=100", "GS=99.9"},
		{"GS is 360 km/h", "GS=100", "GS=100.1"},
		{"GS is 360 km/h or more", "GS=100", "GS=99.9"},
		{"GS is between 100 kt and 90 m/s", "GS=51.5", "GS=51.4"},
		{"GS is greater than VMO", "GS=185.3", "GS=185.2"},
		{"GS is greater than VMO - 10", "GS=180.1", "GS=180"},
		{"GS is greater than 250", "GS=250.1", "GS=250"},
		{"RAW is less than 250 kt", "RAW=1286", "RAW=1287"},
		{"ALT is within [1 km, 2 NM] range", "ALT=3281", "ALT=3280"},
		{"ALT is greater than HEIGHT", "ALT=10001 HEIGHT=3048", "ALT=10000 HEIGHT=3048"},
		{"IAS is greater than GS", "IAS=361 GS=185.2", "IAS=360 GS=185.2"},
		{"abs(IAS - GS) is greater than 5 m/s", "IAS=360 GS=180.1", "IAS=360 GS=180.2"},
		{"HEIGHT / TIMER is at least 2 m/s", "HEIGHT=2 TIMER=1000", "HEIGHT=2 TIMER=1001"},
		{"GS * TIMER is greater than 1 km", "GS=100 TIMER=10001", "GS=100 TIMER=10000"},
		{"ALT / HEIGHT is greater than 0.5", "ALT=5001 HEIGHT=3048", "ALT=5000 HEIGHT=3048"},
		{"TIMER is greater than 2 s", "TIMER=2001", "TIMER=2000"},
		{"TIMER is at least 1 min for at least 2 s", "TIMER=60000", "TIMER=59999"},
		{"OAT is less than -40 °F", "OAT=-40.5", "OAT=-40"},
		{"OAT is at least 300 K", "OAT=27", "OAT=26.5"},
		{"OAT is greater than EGT", "OAT=100.5 EGT=212", "OAT=100 EGT=212"},
		{"OAT - SAT is greater than 9 °F", "OAT=15.5 SAT=10", "OAT=15 SAT=10"},
		{"OAT is greater than SAT + 9 degrees Fahrenheit", "OAT=15.5 SAT=10", "OAT=15 SAT=10"},
		{"EGT - OAT is greater than 10 K", "EGT=50.1 OAT=0", "EGT=50 OAT=0"},
		{"BANK is greater than 30°", "BANK=0.53", "BANK=0.52"},
		{"ANGLE of the door is less than 1 rad", "door.ANGLE=57", "door.ANGLE=58"},
		{"LOAD is above 50 %", "LOAD=51", "LOAD=50"},
		{"IAS is greater than COUNT * 1 kt", "IAS=4 COUNT=3", "IAS=3 COUNT=3"},
		{"IAS / 1 kt is greater than COUNT", "IAS=4 COUNT=3", "IAS=3 COUNT=3"},
	} {
		b, err := parseInDomain("While " + c.condition + ", the unit shall set MODE to ON.")
		if err != nil {
			t.Errorf("%s: %v", c.condition, err)
			continue
		}
		if truth, doubtful := holds(b, c.holds); !truth || doubtful {
			t.Errorf("%s does not hold for %s", c.condition, c.holds)
		}
		if truth, doubtful := holds(b, c.fails); truth || doubtful {
			t.Errorf("%s does not fail for %s", c.condition, c.fails)
		}
	}
}

// Each way in which a program may convert the limit must agree with the requirement on
// every float that is not doubtful.
func TestRoundingOfAConvertedLimit(t *testing.T) {
	single := expr.NewFloat(32)
	for knots := 1; knots <= 600; knots += 7 {
		b, err := parseInDomain("While TAS is above " + expr.Int(int64(knots)).String() + " kt, the unit shall set MODE to ON.")
		if err != nil {
			t.Fatal(err)
		}
		limit, doubts := float32(knots), 0
		value := b.Conditions[0].Operands[0].Value
		if knots%225 == 0 {
			// 115.75 m/s is a float, which a program can hold as it is.
			if _, doubtful := holds(b, "TAS="+value.String()); doubtful {
				t.Errorf("%d kt is not tried at the limit itself", knots)
			}
			continue
		}
		for range 12 {
			value = single.Below(value)
		}
		for range 25 {
			x := float32(value.Float64())
			truth, doubtful := holds(b, "TAS="+value.String())
			programs := []bool{
				x > float32(limit*float32(1852.0/3600)), float32(x*float32(3600.0/1852)) > limit,
				float32(float32(x*3600)/1852) > limit, float64(x) > float64(limit)*1852/3600,
			}
			for i, got := range programs {
				if got != truth && !doubtful {
					t.Errorf("%d kt: program %d differs at %s", knots, i, value)
				}
			}
			if doubtful {
				doubts++
			}
			value = single.Above(value)
		}
		if doubts > 17 {
			t.Errorf("%d kt: %d floats are left untried", knots, doubts)
		}
	}
}

func TestActionsWithUnits(t *testing.T) {
	for _, c := range []struct{ action, before, right, wrong string }{
		{"set GS to 250 kt", "", "128.6", "128.7"},
		{"set GS to IAS", "IAS=250", "128.6", "250"},
		{"set GS to RAW", "RAW=1286", "128.6", "128.7"},
		{"set GS to RAW plus or minus 1 kt", "RAW=1000", "100.5", "100.6"},
		{"set GS to COUNT * 0.25 kt", "COUNT=200", "25.7", "50"},
		{"set TAS to 250 kt", "", "128.61113", "128.612"},
		{"set TAS to IAS", "IAS=250", "128.6111", "128.6"},
		{"set HEIGHT to 1.5 km within 100 ms", "", "1500", "1"},
		{"set HEIGHT to ALT plus or minus 0.5", "ALT=1000", "305", "304"},
		{"set HEIGHT to ALT / 1", "ALT=1000", "304", "305"},
		{"set HEIGHT to ALT * 0.3048 m/ft plus or minus 50 cm", "ALT=1000", "305", "93"},
		{"set HEIGHT to HEIGHT + GS * TIMER / 1", "HEIGHT=5 GS=10 TIMER=1550", "20", "21"},
		{"set HEIGHT to LOAD * 2 km", "LOAD=50", "1000", "100"},
		{"set LOAD to ALT * 4 %/ft", "ALT=10", "40", "0.4"},
		{"set LOAD to 80 % - IAS * 1 % / 4 kt", "IAS=41", "70", "80"},
		{"set LOAD to HEIGHT * 100 % / 2 km", "HEIGHT=500", "25", "0"},
		{"set HEIGHT to HEIGHT * LOAD / 50 %", "HEIGHT=100 LOAD=25", "50", "0"},
		{"set EGT to OAT", "OAT=100", "212", "180"},
		{"set EGT to OAT plus or minus 1 °C", "OAT=100", "213.8", "213.9"},
		{"set BANK to ANGLE of the door * 0.0174533 rad/deg", "door.ANGLE=180", "3.14", "3.15"},
		{"increase IAS by 1852 m/h", "IAS=5", "6", "1857"},
		{"keep IAS at or below 100 m/s", "", "194", "195"},
		{"limit GS to [10 kt, 250 kt]", "", "128.6", "128.7"},
	} {
		b, err := parseInDomain("While MODE is ON, the unit shall " + c.action + ".")
		if err != nil || b.Actions[0].Target == nil {
			t.Errorf("%s is not read as an action on a parameter: %v", c.action, err)
			continue
		}
		result, _ := b.Actions[0].Result(lookupOf(c.before))
		right, _ := expr.ParseNumber(c.right)
		wrong, _ := expr.ParseNumber(c.wrong)
		if !result.Accepts(right) || result.Accepts(wrong) {
			t.Errorf("%s demands %s, where %s is right and %s wrong", c.action, result.Word(expr.Value.String), right, wrong)
		}
	}
}

func TestDeclaredStates(t *testing.T) {
	for condition, want := range map[string]string{
		"the door is open":                 "While the door is open equal to [true]",
		"The Door is not OPEN":             "While the door is open equal to [false]",
		"door remains closed":              "While the door is closed equal to [true]",
		"the door is in the ajar state":    "While the door is ajar equal to [true]",
		"the door is open or ajar":         "(While the door is open equal to [true]; While the door is ajar equal to [true])",
		"the door is ajar and MODE is OFF": "While the door is ajar equal to [true]; While MODE equal to [OFF]",
	} {
		b, err := parseInDomain("While " + condition + ", the unit shall set COUNT to 1.")
		if err != nil {
			t.Errorf("%s: %v", condition, err)
		} else if got := showConditions(b.Conditions); got != want || b.Numbered()[0].Subject.Exclusive == nil {
			t.Errorf("%s is read as %s", condition, got)
		}
	}
	for action, want := range map[string]string{
		"the door shall be closed":         "the door is closed",
		"the door shall not be open":       "the door is not open",
		"then the door shall not be open":  "the door is not open",
		"the unit shall set door to ajar":  "the door is ajar",
		"the door shall be painted":        "",
		"the unit shall log the door open": "",
	} {
		b, err := parseInDomain("While MODE is ON, " + action + ".")
		if err != nil {
			t.Errorf("%s: %v", action, err)
		} else if got := b.Actions[0].Demanded.String(); got != want {
			t.Errorf("%s demands %q", action, got)
		}
	}
}

func TestTheStateThatAnEventEnters(t *testing.T) {
	for event, want := range map[string]string{
		"the door is open":             "open",
		"the door becomes closed":      "closed",
		"the door is not locked":       "unlocked",
		"the door is no longer locked": "unlocked",
		"the door is painted":          "",
		"the lid is open":              "",
	} {
		b, err := parseInDomain("When " + event + ", the unit shall set COUNT to 1.")
		if err != nil {
			t.Fatalf("%s: %v", event, err)
		}
		got := ""
		if state := b.Conditions[0].Subject.Enters(); state != nil {
			got = state.State
		}
		if got != want {
			t.Errorf("%s enters %q", event, got)
		}
	}
}

func TestAStateThatLasts(t *testing.T) {
	b, err := parseInDomain("While the door is open for 3 cycles, then the unit shall set MODE to ON.")
	if err != nil || b.Conditions[0].For.Cycles != 3 || b.Conditions[0].Subject.State != "open" {
		t.Errorf("the time is not that of the state: %v", err)
	}
}

// The sign ‸ stands before the words at which the error must be.
func TestMistakesInTheDomain(t *testing.T) {
	const on, does = ", the unit shall set MODE to ON.", "While MODE is ON, the unit shall "
	for text, want := range map[string]string{
		"While the door is ‸opne" + on:                        `has no state "opne"; did you mean open?`,
		"While the door is not ‸jammed" + on:                  `has no state "jammed"; write one of open, ajar, closed, locked`,
		"While the ‸dor is open" + on:                         `"dor" is not declared; did you mean door?`,
		"While the door stays ‸clsoed" + on:                   "did you mean closed?",
		"When the door is ‸lokced" + on:                       "did you mean locked?",
		"When ‸the door is open and the lid is up" + on:       "a part of one phrase",
		"When ‸the door leaves open" + on:                     "does not say which state the door enters",
		"When ‸the door is not open" + on:                     "does not say which state the door enters",
		"When ‸the door is open or ajar" + on:                 "a part of one phrase",
		"When the pilot acts and ‸the door is opne" + on:      "a part of one phrase",
		"While the fan runs and ‸the door is open" + on:       "a part of one phrase",
		"While the fan is on and ‸the door stays open" + on:   "a part of one phrase",
		"While any door is ‸opn" + on:                         "did you mean open?",
		"While the door is ‸open and locked" + on:             "is not one state of the door",
		"While MODE is ON, the door shall be ‸closd.":         "did you mean closed?",
		"If MODE is ON Then the ‸doro shall be closed":        "did you mean door?",
		"While ‸ANGEL of the door is above 5" + on:            `has no attribute "ANGEL"; did you mean ANGLE?`,
		"While ANGLE of the ‸dor is above 5" + on:             "did you mean door?",
		"While the ‸cycels of the door is high" + on:          "did you mean cycles?",
		does + "set ‸cycle of the door to 1.":                 "did you mean cycles?",
		"The GAP parameter of the ‸dor shall be of type N.":   "did you mean door?",
		"The P type shall be a boolean, measured in ‸kt.":     "only a number",
		"The P type shall be a 32-bit float, measured in ‸KT": `"KT" is not a physical unit; did you mean kt?`,

		"The lid entity shall be in exactly one of the states up and ‸Up.":     "is already a state of the lid",
		"The lid entity shall be in exactly one of the states up and ‸not up.": "not the name of a state",
		"The lid entity shall be in exactly one of the states ‸up.":            "at least two states",
		"The X parameter shall be of type MPS. Its default value is ‸250 kt.":  "which no decimal is exactly",

		"While IAS is greater than ‸ALT" + on:                       "ALT is in ft (length), and IAS is in kt (speed)",
		"While IAS exceeds ‸250 ft" + on:                            "250 ft is in ft (length)",
		"While IAS exceeds 250 ‸knts" + on:                          `"knts" is not a physical unit; write one such as fpm, kph`,
		"While IAS exceeds 250 ‸KM/H" + on:                          "did you mean km/h?",
		"While IAS exceeds 250 ‸Knots" + on:                         "did you mean knots?",
		"While COUNT exceeds ‸5 m" + on:                             "5 m has a unit, and COUNT has none",
		"While IAS exceeds ‸COUNT" + on:                             "COUNT has no unit, and IAS is in kt",
		"While IAS exceeds ‸MOST" + on:                              "MOST has no unit, and IAS is in kt",
		"While ‸COUNT exceeds IAS" + on:                             "COUNT has no unit, and IAS is in kt",
		"While IAS exceeds 5 + 2 * ‸COUNT" + on:                     "COUNT has no unit, and IAS is in kt",
		does + "set GS to IAS + ‸COUNT.":                            "COUNT has no unit, and IAS is in kt",
		does + "set GS to ‸COUNT.":                                  "COUNT has no unit, and GS is in m/s",
		does + "set COUNT to ‸IAS.":                                 "COUNT has no unit, and IAS is in kt",
		"While GS is equal to ‸250 kt" + on:                         "250 kt is about 128.6111 m/s, which no value of GS equals",
		"While GS is within ‸[100 m/s, 150 kt] range" + on:          "the range [100 m/s, 150 kt] is empty",
		"While IAS + GS is greater than ‸5" + on:                    "5 has no unit, and IAS + GS joins several",
		"While BANK is above ‸ANGLE of the door" + on:               "no exact factor converts them",
		"While OAT is above ‸EGT - 5" + on:                          "not clear whether they are temperatures or differences",
		"While ‸OAT * TIMER is above 5" + on:                        "whose zero is arbitrary",
		"While CELLS[‸1 m] is above 5" + on:                         "1 m has a unit",
		"While ALT & ‸4 ft is above 0" + on:                         "works on bits",
		does + "set GS to ‸ALT.":                                    "ALT is in ft (length), and GS is in m/s (speed)",
		does + "set GS to ‸5 ft.":                                   "5 ft is in ft",
		does + "set GS to 250 ‸knts.":                               "is not a physical unit",
		does + "set GS to 5 plus or minus ‸2 %.":                    "2 % is in % (ratio)",
		does + "set COUNT to ‸5 seconds.":                           "has a unit, and COUNT has none",
		does + "set HEIGHT to ‸ALT.":                                "need not be whole",
		does + "set IAS to ‸100 m/s.":                               "need not be whole",
		does + "set GS to ‸IAS * 0.5144.":                           "seems to convert kt to m/s",
		does + "set HEIGHT to ‸ALT * 3048 / 10000.":                 "seems to convert ft to m",
		does + "set HEIGHT to ‸ALT / 2 + ALT / 3.":                  "would be cut before it is converted",
		does + "set EGT to ‸OAT * 9 / 5 + 32.":                      "seems to convert °C to °F",
		"While MODE is ON Then IAS shall not exceed ‸5 ft":          "5 ft is in ft",
		"While MODE is ON Then IAS shall not be greater than ‸5 ft": "5 ft is in ft",

		called + "- A is equal to 1\n\nThe OS shall perform the following actions:\n1. IAS shall be less than ‸ALT": "ALT is in ft",
	} {
		before, after, _ := strings.Cut(text, "‸")
		_, err := parseInDomain(before + after)
		problems, _ := errors.AsType[diag.List](err)
		column := len([]rune(before[strings.LastIndex(before, "\n")+1:])) + 1
		if len(problems) != 1 || !strings.Contains(err.Error(), want) || problems[0].Column != column {
			t.Errorf("%s\n got %v\nwant %s, in column %d", text, err, want, column)
		}
	}
}

func TestNoUnitsWhereNoneIsDeclared(t *testing.T) {
	requirements, _, _, err := parse(true, "While MODE is ON, the unit shall set COUNT to 5 seconds.")
	if err != nil || requirements[0].Behaviour.Actions[0].Target != nil {
		t.Errorf("the action is no longer a phrase: %v", err)
	}
}
