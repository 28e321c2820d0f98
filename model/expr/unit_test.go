package expr

import (
	"math"
	"os"
	"strings"
	"testing"
)

// The factors are the rounded ones of the usual tables, and so check the definitions from outside.
func TestFactorsOfUnits(t *testing.T) {
	for _, c := range []struct {
		from, to string
		want     float64
	}{
		{"kt", "m/s", 0.5144444}, {"fpm", "m/s", 0.00508}, {"mph", "km/h", 1.609344}, {"NM", "ft", 6076.115},
		{"inch", "cm", 2.54}, {"lb", "gram", 453.5924}, {"lbf", "N", 4.448222}, {"psi", "kPa", 6.894757},
		{"inHg", "hPa", 33.86389}, {"bar", "MPa", 0.1}, {"USgal", "L", 3.785412}, {"g0", "ft/s²", 32.17405},
		{"rpm", "rad/s", 0.1047198}, {"rad", "deg", 57.29578}, {"semicircle", "rev", 0.5}, {"°F", "K", 0.5555556},
		{"kW*h", "kJ", 3600}, {"mV/mA", "ohm", 1}, {"lbf·ft", "N*m", 1.355818}, {"KiB", "bit", 8192},
		{"MHz", "us^-1", 1}, {"%", "mm/m", 10}, {"1/128 kt", "kt", 0.0078125}, {"tonne/mL", "kg/m³", 1e9},
	} {
		from, _ := ParseUnit(c.from)
		to, _ := ParseUnit(c.to)
		if from == nil || to == nil || !from.Measures(to) {
			t.Errorf("%s and %s are not units of one dimension", c.from, c.to)
			continue
		}
		factor, exact := from.Factor(to)
		got, _ := factor.Float64()
		if math.Abs(got/c.want-1) > 5e-7 || exact == strings.Contains(c.from+c.to, "rad") {
			t.Errorf("1 %s is %v %s (exact: %v), want %v", c.from, got, c.to, exact, c.want)
		}
	}
}

func TestWhatIsNoUnit(t *testing.T) {
	for _, text := range []string{"", "M", "mx", "m/", "m / s", "m^", "m^12", "0 m", "1/0 m", "-1 m", "m s", "2", "in"} {
		if u, ok := ParseUnit(text); ok {
			t.Errorf("%q is read as %s", text, u)
		}
	}
}

func TestTheManualListsEachUnit(t *testing.T) {
	page, err := os.ReadFile("../../docs/domain.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, symbol := range UnitSymbols() {
		if !strings.Contains(string(page), "`"+symbol+"`") {
			t.Errorf("docs/domain.md lacks %s", symbol)
		}
	}
}

func FuzzParseUnit(f *testing.F) {
	for _, seed := range []string{"kg*m/s^2", "0.1 °C", "1/128 kt", "m/s²", "nautical miles/h", "s^-1", "m^0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		u, ok := ParseUnit(text)
		if !ok {
			return
		}
		if factor, exact := u.Factor(u); !exact || factor.RatString() != "1" {
			t.Errorf("1 %s is %s %s", u, factor, u)
		}
	})
}
