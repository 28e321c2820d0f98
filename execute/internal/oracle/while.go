package oracle

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/model/spec"
)

// An aftermath is what is known of a variable after the stimulus.
type aftermath struct {
	value expr.Value
	// change words how it differs from before, and doubt why it is not known.
	change, doubt string
}

// stillHolds checks a While condition after the stimulus. It has lapsed if it
// is known not to hold, rather than not known to.
func (r *run) stillHolds(c *spec.Condition) (check record.Check, lapsed bool) {
	var doubts, changes []string
	after := spec.Assignment{}
	for _, v := range c.Variables() {
		found := r.aftermath(v)
		after[v] = found.value
		if found.doubt != "" {
			doubts = append(doubts, found.doubt)
		}
		if found.change != "" {
			changes = append(changes, found.change)
		}
	}
	check = record.Check{Subject: "while " + c.Text, Expected: "holds afterwards", Verdict: record.Unknown}
	switch {
	case c.Holds(after.Lookup):
		check.Actual = "holds"
		check.Verdict = record.Passed
	case len(doubts) > 0:
		check.Actual = "it cannot be checked: " + strings.Join(doubts, "; ")
	default:
		check.Actual = "it no longer holds: " + strings.Join(changes, ", ")
		lapsed = true
	}
	return check, lapsed
}

func (r *run) aftermath(v *spec.Variable) aftermath {
	switch {
	case changeable(v):
		return r.stateAfter(v)
	case isObject(v):
		return r.objectAfter(v)
	case v.PreviousOf != nil:
		return aftermath{value: cmp.Or(r.valueBefore(v), r.Values[v])}
	}
	return aftermath{value: cmp.Or(r.Values[v], v.Fixed)}
}

func (r *run) stateAfter(v *spec.Variable) aftermath {
	got := r.after[v.Parameter.Name]
	actual := got.values.At(v)
	switch {
	case actual.Null():
		return aftermath{doubt: got.lack(v)}
	case v.Type.Accepts(r.Values[v], actual.Value):
		return aftermath{value: r.Values[v]}
	}
	return aftermath{value: actual.Value, change: v.Name + " is " + actual.String()}
}

func (r *run) objectAfter(v *spec.Variable) aftermath {
	text := r.lastingPhrase(v, r.Values)
	checks := r.judged[r.then(text)]
	open, isOpen := first(checks, record.Unknown)
	switch {
	case anyHas(checks, record.Failed) && text != v.Phrase(r.Values[v]):
		return aftermath{doubt: fmt.Sprintf("%q is false by now, and no script binds then(%q)", text, v.Phrase(r.Values[v]))}
	case anyHas(checks, record.Failed):
		return aftermath{change: fmt.Sprintf("%q is false", text)}
	case isOpen:
		return aftermath{doubt: cmp.Or(open.Actual, "no reason is given")}
	case len(checks) == 0:
		return aftermath{doubt: fmt.Sprintf("no script binds then(%q)", text)}
	}
	return aftermath{value: r.Values[v]}
}
