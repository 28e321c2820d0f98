package ism

import (
	"slices"
	"testing"
)

func TestCasesTellAConditionFromOneSlightlyWrong(t *testing.T) {
	const narrowed = "\n- A + B is less than 50000"
	for _, test := range []struct {
		name, typeName string
		// The first requirement has the condition, and a second may have its opposite.
		parts []string
		wrong func(a, b float64) bool
	}{
		{
			name: "only one side is specified", typeName: "WORD",
			parts: []string{"A is greater than 0.9 * B", "Set R to 1"},
			wrong: func(a, b float64) bool { return a > 0.90001*b },
		},
		{
			name: "another condition cuts the course", typeName: "WORD",
			parts: []string{
				"A is greater than 0.9 * B" + narrowed, "Set R to 1",
				"A is not greater than 0.9 * B" + narrowed, "Set R to 2",
			},
			wrong: func(a, b float64) bool { return a > 0.8998*b },
		},
		{
			name: "the course is cut only away from zero", typeName: "WORD",
			parts: []string{"A is greater than 0.9 * B\n- min(A, B) is less than 1000000000", "Set R to 1"},
			wrong: func(a, b float64) bool { return a > 0.90000001*b },
		},
		{
			name: "whole numbers lose their last digits in a 32-bit float", typeName: "WORD",
			parts: []string{"A is greater than 0.9 * B", "Set R to 1", "A is not greater than 0.9 * B", "Set R to 2"},
			wrong: func(a, b float64) bool { return float32(a) > 0.9*float32(b) },
		},
		{
			name: "rounding blurs most equal sides", typeName: "F",
			parts: []string{
				"A is greater than 0.3 * B - 7", "Set R to 1",
				"A is not greater than 0.3 * B - 7", "Set R to 2",
			},
			wrong: func(a, b float64) bool { return a >= 0.3*b-7 },
		},
	} {
		fails := func(c *Case) bool {
			var inputs [2]float64
			for v, value := range c.Values {
				inputs[v.Name[0]-'A'] = value.Float64()
			}
			return test.wrong(inputs[0], inputs[1]) != (c.Applies[0].Requirement == "R0")
		}
		if !slices.ContainsFunc(designOf(t, test.typeName, test.parts...).Cases, fails) {
			t.Errorf("%s: wrong code passes each case", test.name)
		}
	}
}
