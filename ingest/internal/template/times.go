package template

import (
	"math/big"
	"slices"
	"time"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// maxCycles is the longest time that may be counted in cycles.
const maxCycles = 1_000_000

var (
	cycleWords  = []string{"cycle", "cycles", "step", "steps", "tick", "ticks", "frame", "frames", "sample", "samples"}
	numberWords = []string{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}
)

// A length is a time as it is written: "3 consecutive cycles", "two seconds", "50ms".
type length struct {
	text   words
	amount expr.Value
	// unit is 0 for cycles.
	unit time.Duration
}

// cutSpan takes a time off the front.
func cutSpan(w words) (l length, rest words, found bool) {
	if len(w) < 2 {
		return l, w, false
	}
	l.amount, found = expr.ParseNumber(w[0].text)
	if n := slices.IndexFunc(numberWords, func(name string) bool { return w[0].is(name) }); n >= 0 {
		l.amount, found = expr.Int(int64(n+1)), true
	}
	rest = w[1:].skip("consecutive", "successive").skip("control", "execution")
	if !found || w[0].kind == quoted || len(rest) == 0 {
		return l, w, false
	}
	l.unit = expr.TimeUnit(rest[0].text)
	if l.unit == 0 && !rest[0].is(cycleWords...) {
		return l, w, false
	}
	rest = rest[1:].skip("in a row")
	l.text = w[:len(w)-len(rest)]
	return l, rest, true
}

func (r *reading) span(l length) (spec.Span, error) {
	if l.unit == 0 {
		if !l.amount.IsInteger() || l.amount.Float64() < 1 || l.amount.Float64() > maxCycles {
			return spec.Span{}, r.errorf(l.text, "write a whole number of cycles from 1 to 1000000",
				"%q is not a usable time", l.text)
		}
		return spec.Span{Cycles: int(l.amount.Float64())}, nil
	}
	nanoseconds := new(big.Rat).Mul(l.amount.Rat(), big.NewRat(int64(l.unit), 1))
	if !nanoseconds.IsInt() || !nanoseconds.Num().IsInt64() || nanoseconds.Sign() == 0 {
		return spec.Span{}, r.errorf(l.text, "write a time between 1 us and 10000 h", "%q is not a usable time", l.text)
	}
	return spec.Span{Time: time.Duration(nanoseconds.Num().Int64())}, nil
}

// duration is span for what the model keeps on the clock.
func (r *reading) duration(l length) (time.Duration, error) {
	s, err := r.span(l)
	if err == nil && s.Cycles > 0 && r.Cycle == 0 {
		err = r.errorf(l.text, `state it in the settings, as in step = "10 ms" under [tests]`,
			"%q needs the length of a cycle", l.text)
	}
	return s.Time + time.Duration(s.Cycles)*r.Cycle, err
}

// A limit is what a time says of a result or of a condition.
type limit uint8

const (
	deadline limit = iota
	delay
	atLeast
	longerThan
	atMost
	exactly
	// lasting is "for T" with no more said.
	lasting
)

// A timeWording is the words on both sides of a time.
type timeWording struct {
	before, after string
	limit         limit
}

// timeWordings has the longer wording first, where one starts another.
var timeWordings = []timeWording{
	{"within", "", deadline}, {"within at most", "", deadline}, {"in at most", "", deadline},
	{"in no more than", "", deadline}, {"no later than", "", deadline},
	{"after", "", delay}, {"after a delay of", "", delay}, {"after exactly", "", delay},
	{"for at least", "", atLeast}, {"for a minimum of", "", atLeast}, {"for no less than", "", atLeast},
	{"for not less than", "", atLeast}, {"for", "or more", atLeast}, {"for", "or longer", atLeast},
	{"for more than", "", longerThan}, {"for longer than", "", longerThan}, {"for over", "", longerThan},
	{"for at most", "", atMost}, {"for a maximum of", "", atMost}, {"for no more than", "", atMost},
	{"for not more than", "", atMost}, {"for no longer than", "", atMost}, {"for up to", "", atMost},
	{"for", "or less", atMost},
	{"for exactly", "", exactly},
	{"for", "", lasting}, {"for a period of", "", lasting}, {"for the next", "", lasting},
}

// A timing is a time with what it limits.
type timing struct {
	length
	limit limit
	// whole is all of its words.
	whole words
}

func timingAt(w words) (t timing, found bool) {
	if len(w) == 0 || !w[0].is("within", "in", "no", "after", "for") {
		return t, false
	}
	for _, wording := range timeWordings {
		rest, opens := w.cutPrefix(wording.before)
		if !opens {
			continue
		}
		l, rest, isTime := cutSpan(rest)
		closes := true
		if wording.after != "" {
			rest, closes = rest.cutPrefix(wording.after)
		}
		if isTime && closes {
			return timing{length: l, limit: wording.limit, whole: w[:len(w)-len(rest)]}, true
		}
	}
	return t, false
}

// leadingTime gives the deadline or the delay with which words start, if they do.
func leadingTime(w words) words {
	t, found := timingAt(w)
	if !found || t.limit != deadline && t.limit != delay {
		return nil
	}
	return t.whole
}

// maxTiming is the most tokens of a timing.
const maxTiming = 12

// cutTiming takes the last timing off the end.
func cutTiming(w words) (rest words, t timing, found bool) {
	for i := max(1, len(w)-maxTiming); i < len(w); i++ {
		t, found = timingAt(w[i:])
		if found && i+len(t.whole) == len(w) {
			return w[:i].trim(), t, true
		}
	}
	return w, timing{}, false
}

// cutPersistence takes "for 3 cycles" off the end of a condition. It gives the zero timing if
// there is none.
func cutPersistence(w words) (words, timing) {
	rest, t, found := cutTiming(w)
	if !found || t.limit == deadline || t.limit == delay {
		return w, timing{}
	}
	if last := len(rest) - 1; last > 0 && rest[last].is("continuously") {
		rest = rest[:last]
	}
	return rest, t
}

// persistence says how long a condition must have lasted.
func (r *reading) persistence(t timing) (spec.Span, error) {
	if t.whole == nil {
		return spec.Span{}, nil
	}
	s, err := r.span(t.length)
	switch {
	case err != nil:
		return s, err
	case t.limit == atMost || t.limit == exactly:
		return s, r.errorf(t.whole, `write "for TIME" or "for more than TIME"`,
			"a condition can only have to last, so %q cannot be checked", t.whole)
	case t.limit != longerThan:
		return s, nil
	case s.Cycles > 0:
		return spec.Span{Cycles: s.Cycles + 1}, nil
	case r.Cycle == 0:
		return s, r.errorf(t.whole, `state it in the settings, as in step = "10 ms" under [tests]; or write "for TIME"`,
			"%q needs the length of a cycle", t.whole)
	}
	return spec.Span{Time: (s.Time/r.Cycle + 1) * r.Cycle}, nil
}

// limitAction gives an action one of its times.
func (r *reading) limitAction(a *spec.Action, t timing) (err error) {
	stated := *a
	inCycles := t.unit == 0
	switch t.limit {
	case deadline:
		a.Within, err = r.duration(t.length)
		a.WithinCycles = inCycles
	case delay:
		a.After, err = r.span(t.length)
	case atLeast, lasting:
		a.For, err = r.duration(t.length)
		a.ForCycles = inCycles
	case atMost:
		a.AtMost, err = r.span(t.length)
	case exactly:
		a.AtMost, _ = r.span(t.length)
		a.For, err = r.duration(t.length)
		a.ForCycles = inCycles
	case longerThan:
		return r.errorf(t.whole, `write "for at least TIME" or "for at most TIME"`, "%q does not say how long", t.whole)
	}
	twice := stated.Within > 0 && t.limit == deadline || stated.After.Stated() && t.limit == delay ||
		stated.For > 0 && t.limit != deadline && t.limit != delay && t.limit != atMost ||
		stated.AtMost.Stated() && (t.limit == atMost || t.limit == exactly)
	if err == nil && twice {
		return r.errorf(t.whole, "keep one of them", "the action has two times of the kind of %q", t.whole)
	}
	return err
}
