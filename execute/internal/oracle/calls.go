package oracle

// @relation(TOR-VERDICT-19, scope=file)

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

const noCall = "no call"

// checkCalls checks a part of "Call F" or "Do not call F" by the calls that the stimulus made.
func (r *run) checkCalls(p *response, a *spec.Action) {
	f := r.compareCalls(p.Behaviour, a)
	// Each Call action of one stub demands the same total.
	if !slices.Contains(p.checks, f.Check) {
		p.checks = append(p.checks, f.Check)
	}
	p.moved[a] = f.moved
	p.undefined = p.undefined || f.undefined
}

func (r *run) compareCalls(b *spec.Behaviour, a *spec.Action) finding {
	expected, err := r.result(a)
	if err == nil {
		err = r.soundOperands(a)
	}
	if err != nil {
		return unworkable(a, err)
	}
	log := r.scene.Calls
	switch a.Target.OfCalls.Aspect {
	case spec.CallCount:
		return compareCount(a, expected, log)
	case spec.CallArgument:
		return compareArgument(a, expected, log, r.lengthsBeside(b, a))
	}
	return compareOrder(a, r.valuesFor(b), log)
}

func callsOf(stub *spec.Service, log target.CallLog) []target.StubCall {
	return slices.DeleteFunc(slices.Clone(log.Calls), func(c target.StubCall) bool { return c.Name != stub.Name })
}

// compareCount fails on too many calls even in a log that is not complete.
func compareCount(a *spec.Action, expected spec.Result, log target.CallLog) finding {
	count := expr.Int(int64(len(callsOf(a.Target.OfCalls.Stub, log))))
	c := record.Check{Subject: a.Target.Name, Expected: expected.Word(show), Actual: show(count), Verdict: record.Failed}
	switch {
	case log.Lack != "" && count.Compare(expected.Value) > 0:
		c.Actual = "at least " + c.Actual
	case log.Lack != "":
		c.Actual, c.Verdict = log.Lack, record.Unknown
	case expected.Accepts(count):
		c.Verdict = record.Passed
	}
	return finding{Check: c, moved: true}
}

// lengthsBeside lists the whole numbers that an action's Call demands of other arguments.
// One of them may be the length of a buffer.
func (r *run) lengthsBeside(b *spec.Behaviour, a *spec.Action) (lengths []expr.Value) {
	for _, other := range b.Actions {
		if other.Number != a.Number || !other.Pins() || other.Target.OfCalls.Aspect != spec.CallArgument {
			continue
		}
		result, err := r.result(other)
		if err == nil && other.Target.OfCalls.Argument.Parameter.Type.Kind == expr.Integer {
			lengths = append(lengths, result.Value)
		}
	}
	return lengths
}

// pastLength reports whether a call passed a buffer that ends before an element, and ends
// where the requirement says.
func pastLength(call target.StubCall, element *spec.Variable, lengths []expr.Value) bool {
	items := call.In[element.Parameter.Name].Items
	length := slices.IndexFunc(items, target.Datum.Null)
	if length < 0 || slices.ContainsFunc(items[length:], func(d target.Datum) bool { return !d.Null() }) {
		return false
	}
	index, err := strconv.Atoi(strings.Trim(element.Fields[0], "[]"))
	return err == nil && index >= length && slices.Contains(lengths, expr.Int(int64(length)))
}

// compareArgument passes without a value only where a computed count is 0, or past the end
// of a buffer. It then shows nothing.
func compareArgument(a *spec.Action, expected spec.Result, log target.CallLog, lengths []expr.Value) finding {
	which, word := a.Target.OfCalls, show
	if a.Target.PointerTo != nil {
		word = a.Target.Show
	}
	c := record.Check{Subject: a.Target.Name, Expected: expected.Word(word), Verdict: record.Unknown}
	if log.Lack != "" {
		c.Actual = log.Lack
		return finding{Check: c}
	}
	calls := callsOf(which.Stub, log)
	calls = calls[min(which.First-1, len(calls)):min(which.Last, len(calls))]
	var seen []string
	lack, compared := "", false
	for i, call := range calls {
		value, text, given := argumentIn(call, which.Argument)
		switch {
		case !given && len(which.Argument.Fields) > 0 && pastLength(call, which.Argument, lengths):
			text = "past the length, so not demanded"
		case !given:
			lack = "the target gave no value for it; let the stub log it or, for a buffer, demand its length too"
		case !expected.Accepts(value):
			c.Actual, c.Verdict = text, record.Failed
			if len(calls) > 1 {
				c.Actual += fmt.Sprintf(" in call %d", which.First+i)
			}
			return finding{Check: c}
		}
		seen = append(seen, text)
		compared = compared || given
	}
	switch {
	case lack != "":
		c.Actual = lack
	case len(calls) == 0 && which.Last < math.MaxInt:
		c.Actual, c.Verdict = noCall, record.Failed
	default:
		c.Actual, c.Verdict = cmp.Or(strings.Join(slices.Compact(seen), ", "), noCall), record.Passed
	}
	return finding{Check: c, moved: compared}
}

// argumentIn gives what a call passed for a variable of its stub, and words it.
func argumentIn(call target.StubCall, v *spec.Variable) (value expr.Value, text string, given bool) {
	p := cmp.Or(v.PointerTo, v.Parameter)
	whole, listed := call.In[p.Name]
	isNull := listed && whole.Null()
	switch {
	case v.PointerTo != nil:
		// A pointer that is only written through is listed only where it is NULL.
		return expr.Bool(isNull), v.Show(expr.Bool(isNull)), listed || !p.In
	case isNull:
		return expr.Value{}, "NULL", true
	}
	part := call.In.At(v)
	return part.Value, part.String(), !part.Null()
}

// compareOrder looks only at the stubs that the requirement calls.
func compareOrder(a *spec.Action, values spec.Lookup, log target.CallLog) finding {
	var expected, actual streaks
	for _, call := range a.Sequence.Calls {
		times, err := call.Times.Evaluate(values)
		if err != nil {
			return unworkable(a, err)
		}
		expected = expected.then(call.Stub.Name, int(times.Float64()))
	}
	for _, made := range log.Calls {
		if slices.ContainsFunc(a.Sequence.Calls, func(call spec.Call) bool { return call.Stub.Name == made.Name }) {
			actual = actual.then(made.Name, 1)
		}
	}
	c := record.Check{Subject: a.Target.Name, Expected: expected.String(), Actual: actual.String(), Verdict: record.Failed}
	switch {
	case log.Lack != "":
		c.Actual, c.Verdict = log.Lack, record.Unknown
	case slices.Equal(expected, actual):
		c.Verdict = record.Passed
	}
	// Where a computed count of 0 leaves a stub out, its place is not shown.
	return finding{Check: c, moved: !slices.ContainsFunc(a.Sequence.Calls, actual.lacks)}
}

// A streak is calls of one stub with none of another between them.
type streak struct {
	stub  string
	times int
}

type streaks []streak

func (all streaks) then(stub string, times int) streaks {
	last := len(all) - 1
	switch {
	case times <= 0:
	case last >= 0 && all[last].stub == stub:
		all[last].times += times
	default:
		all = append(all, streak{stub, times})
	}
	return all
}

func (all streaks) lacks(call spec.Call) bool {
	return !slices.ContainsFunc(all, func(s streak) bool { return s.stub == call.Stub.Name })
}

func (all streaks) String() string {
	names := make([]string, len(all))
	for i, s := range all {
		names[i] = s.stub
		if s.times > 1 {
			names[i] += fmt.Sprintf(" %d times", s.times)
		}
	}
	return cmp.Or(strings.Join(names, ", "), noCall)
}

// lackOfCall says why a case that passed does not show an argument or an order.
const lackOfCall = "no case that passed had that call or element; let the count or the length reach it"
