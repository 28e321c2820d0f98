package ism

// @relation(TOR-DESIGN-9, scope=file)

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/ism/internal/solver"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// sampleText makes a string of a length. Its variants differ in the last
// character only, which a comparison that stops early would miss.
func sampleText(length, variant int) expr.Value {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789abcdefghijklmnopqrstuvwxyz"
	text := []byte(strings.Repeat(alphabet[:26], length/26+1)[:length])
	if length > 0 {
		text[length-1] = alphabet[((length-1)%26+variant)%len(alphabet)]
	}
	return expr.Text(string(text))
}

// otherText makes a string that is close to the given one.
func otherText(v expr.Value, t *expr.Type) expr.Value {
	text := []rune(v.String())
	if len(text) == 0 || !t.Contains(v) {
		return sampleText(int(t.Max.Float64()), 0)
	}
	if last := &text[len(text)-1]; *last == 'X' {
		*last = 'Y'
	} else {
		*last = 'X'
	}
	return expr.Text(string(text))
}

// cutAndExtended makes the strings of the type that a comparison of only the
// length of either side would take for the given one.
func cutAndExtended(v expr.Value, t *expr.Type) []expr.Value {
	text := []rune(v.String())
	near := []expr.Value{expr.Text(string(text[:max(0, len(text)-1)])), expr.Text(string(text) + "X")}
	return slices.DeleteFunc(near, func(n expr.Value) bool { return !t.Contains(n) })
}

// nearTexts are the ways in which a string differs from another so little that a
// careless comparison takes them for equal. Each may leave the string as it is.
var nearTexts = []func(text []rune) string{
	func(text []rune) string { return changeAt(text, 0) },
	func(text []rune) string { return changeAt(text, len(text)/2) },
	func(text []rune) string { return changeAt(text, len(text)-1) },
	func(text []rune) string { return exchangeAt(text, len(text)/2) },
	func(text []rune) string { return string(text[:max(0, len(text)-1)]) },
	func(text []rune) string { return string(text) + "X" },
	func(text []rune) string { return otherCase(string(text)) },
}

func changeAt(text []rune, i int) string {
	if len(text) == 0 {
		return ""
	}
	changed := slices.Clone(text)
	changed[i] = 'X'
	if text[i] == 'X' || text[i] == 'x' {
		changed[i] = 'Y'
	}
	return string(changed)
}

// exchangeAt exchanges a character with the one before it.
func exchangeAt(text []rune, i int) string {
	changed := slices.Clone(text)
	if i > 0 {
		changed[i-1], changed[i] = text[i], text[i-1]
	}
	return string(changed)
}

func otherCase(text string) string {
	if lower := strings.ToLower(text); lower != text {
		return lower
	}
	return strings.ToUpper(text)
}

func near(v expr.Value) []expr.Value {
	var all []expr.Value
	for _, change := range nearTexts {
		all = append(all, expr.Text(change([]rune(v.String()))))
	}
	return all
}

// nearTextBoundaries gives a formula for each way in which the subject can be
// nearly the other string.
func (d *designer) nearTextBoundaries(subject, other *spec.Variable) []*solver.Formula {
	nearby := map[expr.Value][]expr.Value{}
	for _, value := range d.space.values[d.space.column[other]] {
		nearby[value] = near(value)
	}
	var all []*solver.Formula
	for i := range nearTexts {
		all = append(all, d.space.relate(subject, other, func(a, b expr.Value) bool { return a != b && a == nearby[b][i] }))
	}
	return all
}
