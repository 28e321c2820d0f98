package template

import "testing"

func TestWhereRoundingDecidesACondition(t *testing.T) {
	for _, test := range []struct {
		condition, values string
		doubtful          bool
	}{
		{"A + B is greater than C", "A=1 B=2 C=3", false},
		{"A + B is greater than C", "A=3.0000002 B=0 C=3", false},
		{"A + B is greater than C", "A=100000000 B=1 C=100000008", true},
		{"A + B is greater than C", "A=100000000 B=1 C=100001000", false},
		{"A is greater than 3 * C", "A=3 C=1", false},
		{"A is greater than 3 * C", "A=3.0000002 C=1", true},
		{"A is greater than 3 * C", "A=3.0001 C=1", false},
		{"A is greater than 1.1 * C + 5", "A=5 C=0", false},
		{"A is greater than 1.1 * C + 5", "A=0.875 C=-3.75", true},
		{"A is greater than 5 - 1.1 * C", "A=0.875 C=3.75", true},
		{"A is greater than 1.5 * C + 5", "A=-0.625 C=-3.75", false},
		{"A is greater than 2 * C", "A=2.0000002 C=1", false},
		{"A + B is greater than 3 * C", "A=3e38 B=3e38 C=3e38", true},
		{"A + B is greater than 3 * C", "A=3e38 B=3e38 C=1", false},
	} {
		requirements, _, _, err := parse(true, "While "+test.condition+", the software shall set R to 1.",
			"The REAL type shall be a 32-bit float.", "The R parameter shall be of type REAL.",
			"The A parameter shall be of type REAL.", "The B parameter shall be of type REAL.",
			"The C parameter shall be of type REAL.")
		if err != nil {
			t.Fatal(err)
		}
		if _, doubtful := holds(requirements[0].Behaviour, test.values); doubtful != test.doubtful {
			t.Errorf("%s at %s: doubtful is %t", test.condition, test.values, doubtful)
		}
	}
}
