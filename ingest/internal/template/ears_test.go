package template

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

var signals = []string{
	"The SPEED parameter shall be of type N. It is an input.",
	"The START parameter shall be of type B.",
	"The RESET parameter shall be of type B.",
	"The ALARM parameter shall be of type B.",
	"The LAMP parameter shall be of type M.",
	"The POWER parameter shall be of type N. It is an output.",
}

func parseSentence(strict bool, text string) (*project.Requirement, []project.Notice, error) {
	requirements, _, notices, err := parse(strict, slices.Concat([]string{text}, signals)...)
	return requirements[0], notices, err
}

func showTimed(conditions []*spec.Condition) string {
	var parts []string
	for _, c := range conditions {
		text := "(" + strings.ReplaceAll(showTimed(c.Members), "; ", " | ") + ")"
		switch {
		case c.Relation == spec.AnyOf:
		case c.Subject.Role != spec.Data:
			text = fmt.Sprintf("%s <%s>", c.Clause, c.Subject.Phrase(c.Operands[0].Value))
		default:
			now := *c
			now.For = spec.Span{}
			text = fmt.Sprint(c.Clause, " ", strings.TrimSuffix(strings.TrimPrefix(now.Tree().String(), "("), ")"))
		}
		if c.For.Stated() {
			text += " for " + c.For.String()
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "; ")
}

func timedMeaning(b *spec.Behaviour) string {
	var actions []string
	for _, a := range b.Actions {
		text := "<" + a.Text + ">"
		if a.Target != nil {
			text = a.Target.Name + " := " + a.Wording()
		}
		if a.Negated {
			text = "not " + text
		}
		names := []string{"after", "within", "at least", "at most"}
		for i, s := range []spec.Span{a.After, {Time: a.Within}, {Time: a.For}, a.AtMost} {
			if s.Stated() {
				text += " " + names[i] + " " + s.String()
			}
		}
		if until := a.Until(); until != nil {
			text += " until " + showTimed(until)
		}
		actions = append(actions, text)
	}
	return showTimed(b.Conditions) + " -> " + strings.Join(actions, "; ")
}

func TestEARSSentences(t *testing.T) {
	const shall, alarm = " the controller shall set ALARM to true", " -> ALARM := true"
	for want, texts := range map[string][]string{
		" -> POWER := less than or equal to 9": {
			"POWER shall not exceed 9.", "The POWER output shall never be above 9", "The controller shall keep POWER at or below 9",
			"The controller shall limit POWER to at most 9", "POWER shall always be 9 or less", "POWER shall not rise above 9 at all times",
		},
		" -> POWER := within [1, 9]": {
			"POWER shall be between 1 and 9", "The controller shall maintain POWER within [1, 9]", "POWER shall stay in the range 1 to 9",
		},
		" -> POWER := (SPEED + 1) plus or minus 2": {"The controller shall set POWER to SPEED + 1 plus or minus 2"},
		" -> <prevent a stall>":                    {"The flight software shall prevent a stall."},
		" -> not <open the hatch>":                 {"The software shall not open the hatch."},
		"When SPEED > 100" + alarm: {
			"When SPEED exceeds 100," + shall + ".", "When SPEED is above 100" + shall, "WHEN SPEED > 100 THE Controller SHALL set ALARM",
			"When SPEED rises above 100, ALARM shall be true", "If SPEED goes above 100, then it shall assert ALARM",
			"When the SPEED signal is more than 100 ALARM shall become true", "Once SPEED exceeds 100, then" + shall,
			"The controller shall turn ALARM on when SPEED exceeds 100", "When SPEED exceeds 100\nthe controller shall immediately raise ALARM",
		},
		"While SPEED >= 5" + alarm: {
			"While SPEED is at least 5," + shall, "While SPEED is not below 5" + shall, "Where SPEED >= 5," + shall,
			"As long as SPEED is 5 or more," + shall, "While SPEED is equal to or greater than 5, ALARM shall not be false",
			"ALARM shall remain true while SPEED equals or exceeds 5",
		},
		"If SPEED <= 5" + alarm: {"If SPEED does not exceed 5, then" + shall, "Whenever SPEED is at most 5," + shall},
		"While MODE == ON; When START == true; If SPEED < 3" + alarm: {
			"While MODE is ON, when START becomes true and SPEED is below 3," + shall,
			"While MODE equals ON when START is set, if SPEED is under 3, then" + shall,
		},
		"While <the car has a tow bar>; While <the car is not parked>; When <the driver brakes> -> <light the trailer>": {
			"Where the car has a tow bar, while the car is not parked, when the driver brakes, the body computer shall light the trailer",
		},
		"While SPEED > 5; While <the door is open>" + alarm: {"While SPEED exceeds 5 and the door is open," + shall},
		"When <the key is pressed>; If SPEED > 5" + alarm:   {"When the key is pressed and SPEED exceeds 5," + shall},
		"When <the sensor fails> -> <use the model>":        {"If the sensor fails, then the system shall use the model."},
		"(If MODE == ON | If MODE == OFF); If SPEED > 1; If SPEED < 5" + alarm: {
			"If MODE is ON or OFF and SPEED is above 1 and below 5," + shall,
			"If (MODE is ON or MODE is OFF) and SPEED exceeds 1 and is less than 5," + shall,
		},
		"(When START == true | When RESET == true)" + alarm: {"When START or RESET becomes true," + shall, "When either START is true or RESET is true," + shall},
		"While START == false for 3 cycles; While RESET == false for 3 cycles" + alarm: {
			"While START and RESET are false for 3 cycles," + shall, "While (not START and not RESET) for three consecutive cycles," + shall,
			"While START has been false for more than 2 cycles and RESET remains clear for at least 3 cycles," + shall,
		},
		"While START == true; While RESET == false for 50 ms" + alarm: {
			"While START and RESET is false for 50 ms," + shall, "While START is true and RESET is false continuously for more than 45ms," + shall,
		},
		"If abs((SPEED - COUNT)) > 5" + alarm:      {"If SPEED differs from COUNT by more than 5," + shall},
		"If SPEED != previous(SPEED)" + alarm:      {"When SPEED changes," + shall},
		"If SPEED > (previous(SPEED) + 2)" + alarm: {"If SPEED exceeds previous(SPEED) + 2," + shall},
		"When START == true -> ALARM := true within 30 ms": {
			"When START is true," + shall + " within 3 cycles", "When START is true, within 30 ms" + shall,
			"When START is true, the controller shall, within 30 ms, set ALARM to true", "When START is true, within 30 ms," + shall,
			"When START is true Then within 30 ms" + shall,
		},
		"When START == true -> ALARM := true after 2 cycles within 10 ms at most 1 s": {
			"When START is true," + shall + " after 2 cycles within 10 ms for at most 1 s",
		},
		"When START == true -> ALARM := true at least 20 ms at most 2 cycles": {"When START is true," + shall + " for exactly 2 cycles"},
		"When START == true -> ALARM := false at least 40 ms": {
			"When START is true, the controller shall not set ALARM to true for 40 ms", "When START is true, ALARM shall stay false for 4 cycles",
		},
		"When START == true -> ALARM := true within 20 ms until If RESET == true; If SPEED < 1": {
			"When START is true," + shall + " within 20 ms until RESET becomes true and SPEED is below 1",
			"When START is true," + shall + " until RESET is true and SPEED is below 1, within 20 ms",
		},
		"When START == true -> LAMP := ON within 1 s; POWER := 2 within 1 s": {
			"When START is true, the controller shall set LAMP to ON and POWER to 2 within 1 s",
			"When START is true, the controller shall switch on LAMP within 1 s and shall set POWER to 2 within 1 s",
			"When START is true, the controller shall:\n- turn LAMP on within 1 s\n- POWER shall equal 2 within 1 s",
		},
		"When MODE == ON; If previous(MODE) == OFF" + alarm: {
			"When MODE changes from OFF to ON," + shall, "If MODE goes from OFF to ON, then" + shall,
		},
		"(If <the link is down> | If <the bus is busy>)" + alarm: {"If either the link is down or the bus is busy, then" + shall},
		"When <start-up> -> <the valve shall remain shut>":       {"At start-up, the valve shall remain shut"},
		" -> POWER := greater than 5 at most 3 cycles":           {"POWER shall not exceed 5 for more than 3 cycles"},
		" -> POWER := less than or equal to (POWER + 2)": {
			"At all times, POWER shall not exceed the previous value of POWER + 2",
			"The controller shall ensure that POWER does not exceed previous(POWER) + 2",
		},
		"When START == true -> ALARM := true until If RESET == true": {"When START is true, the controller shall latch ALARM until RESET"},
		"When START == true -> ALARM := false; RESET := false":       {"When START is true, the controller shall set ALARM and RESET to false"},
		"When START == true -> POWER := (POWER + 1); <log the start>": {
			"When START is true, the controller shall increment POWER and log the start",
		},
		"While START == true -> POWER := POWER":                   {"While START, POWER shall not change", "While START is true, the controller shall hold POWER constant"},
		"While START == true -> LAMP := not equal to ON":          {"While START is true, the controller shall not set LAMP to ON", "While START is true, LAMP shall never be ON"},
		"If START == true -> POWER := less than 3":                {"If START is true, then POWER shall be less than 3"},
		"If <the door is open for 3 s> -> <not chime until noon>": {"If the door is open for 3 s Then the system shall not chime until noon"},
		"While <the door is open> for 3 s -> <chime> at most 1 s": {"While the door is open for 3 s, the system shall chime for at most 1 s"},
	} {
		for _, text := range texts {
			r, notices, err := parseSentence(true, text)
			if err != nil || len(notices) > 0 || r.Behaviour == nil {
				t.Errorf("%s\n\t%v %v %s", text, err, notices, r.Template)
			} else if got := timedMeaning(r.Behaviour); got != want {
				t.Errorf("%s\n\t got %s\n\twant %s", text, got, want)
			}
		}
	}
}

func TestNoWordIsDroppedInSilence(t *testing.T) {
	const shall = " the controller shall set ALARM to true"
	for text, want := range map[string]string{
		"When SPEDD exceeds 5," + shall:                                       "did you mean SPEED?",
		"When SPEED exceeds 5 knots," + shall:                                 "a plain number with no unit",
		"When SPEED reaches 5," + shall:                                       "from which side",
		"When SPEED wobbles," + shall:                                         "it names the parameter SPEED",
		"When START is true, the controller in flight shall set ALARM":        "does not fit",
		"When START is true Then in flight" + shall:                           "is read as mere words",
		"In flight," + shall:                                                  "does not fit",
		"No controller shall set ALARM to true":                               "does not fit",
		"When START is true," + shall + " after RESET is true":                "is a second trigger",
		"After 5 s," + shall:                                                  "from when its time runs",
		"If START is true and RESET is true or SPEED exceeds 1," + shall:      `both "and" and "or"`,
		"If MODE is not ON or OFF," + shall:                                   "does not fit",
		"If (START and RESET) or SPEED exceeds 1," + shall:                    "is not a single condition",
		"While SPEED rises above 5," + shall:                                  "is a moment",
		"While START is true for at most 3 cycles," + shall:                   "cannot be checked",
		"While START is true for 2.5 cycles," + shall:                         "is not a usable time",
		"When START is true," + shall + " for 3 s":                            "nothing checks that the result ends",
		"When START is true," + shall + " within 1 s within 2 s":              "two times",
		"When START is true," + shall + " unless RESET is true":               "it names the parameter ALARM",
		"When START is true," + shall + " only if RESET is true":              "it names the parameter ALARM",
		"When START is true," + shall + " or set POWER to 1":                  "it names the parameter ALARM",
		"When START is true," + shall + " until 5 s":                          "takes a condition",
		"When START is true," + shall + ". It shall beep.":                    "is not part of an action",
		"When START is true, ALARM shall never be true":                       "does not say for how long",
		"When START is true, ALARM shall not be true within 1 s":              "can be read in two ways",
		"While START, the controller shall not set ALARM and set POWER to 1":  `whether "not" is also of`,
		"While START, the controller shall set SPEED to 1":                    "which is an input",
		"When START is true," + shall + " until RESET is true or for 3 s":     "is a time, and no condition",
		shall + " if and only if START is true":                               "makes two demands",
		"While START, POWER shall double":                                     "it names the parameter POWER",
		"The X paramter shall be of type N":                                   "fits no template",
		"The X parameter shall be of type N. It is an input. It is an output": "both an input and an output",
		"If START is true for 2 cycles, then SPEED shall be below 3":          "cannot speak of time",
	} {
		_, notices, err := parseSentence(true, text)
		if got := fmt.Sprint(err, notices); !strings.Contains(got, want) {
			t.Errorf("%s\n\t got %s\n\twant %s", text, got, want)
		}
	}
}

func TestActionsKeepTheirTexts(t *testing.T) {
	r, _, err := parseSentence(true, "While START is true Then the OS shall set the POWER parameter to 2")
	if err != nil || r.Behaviour.Demand(0) != "action 1 (set the POWER parameter to 2)" {
		t.Errorf("got %v, %v", r.Behaviour, err)
	}
}

func TestFlowSettlesConstraintOrBehaviour(t *testing.T) {
	for text, want := range map[string]project.Template{
		"If START is true, then COUNT shall be less than 3":   project.DataInteraction,
		"If START is true, then POWER shall be less than 3":   project.OperationalBehaviour,
		"If COUNT exceeds 1, then LEVEL shall be less than 1": project.OperationalBehaviour,
		"If START is true, then COUNT shall be at most 3":     project.OperationalBehaviour,
		"If COUNT exceeds 1, then SPEED shall be at most 3":   project.DataInteraction,
	} {
		if r, _, err := parseSentence(true, text); err != nil || r.Template != want {
			t.Errorf("%s\n\tis a %s (%v), want a %s", text, r.Template, err, want)
		}
	}
}

func TestEARSAmongProse(t *testing.T) {
	const template, prose, warned = "a template", "prose", "prose with a warning"
	for text, want := range map[string]string{
		"When SPEED exceeds 5, the controller shall set ALARM to true.":      template,
		"Where MODE is ON, POWER shall not exceed 5.":                        template,
		"When SPEED exceeds 5, the controller shall warn the crew.":          warned,
		"If SPEED exceeds 5 knots, the controller shall set ALARM to true.":  warned,
		"POWER shall not exceed 5.":                                          warned,
		"When SPEED exceeds 5 then the controller shall warn the crew.":      prose,
		"The controller shall record SPEED.":                                 prose,
		"The controller shall set SPEED to 1 within 0 s, or else and so on.": prose,
		"Where fitted, the display shall show SPEED.":                        prose,
		"When it rains, the system shall stop.":                              prose,
	} {
		r, notices, err := parseSentence(false, text)
		got := template
		if r.Behaviour == nil {
			got = map[bool]string{false: prose, true: warned}[len(notices) > 0]
		}
		if err != nil || got != want {
			t.Errorf("%s\n\tis %s (%v %v), want %s", text, got, err, notices, want)
		}
	}
}
