package template

import (
	"fmt"
	"math"
	"slices"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

// arguments reads what follows "with", for some calls of a stub.
func (l *callList) arguments(action spec.Action, calls spec.CallResult, w words) ([]*spec.Action, error) {
	items := w.split("and", ",")
	if len(items) == 0 {
		return nil, l.expected(w, callWordings)
	}
	var all []*spec.Action
	var f faults
	for _, item := range items {
		actions, err := l.argument(action, calls.Stub, item)
		all = append(all, actions...)
		f.add(err)
	}
	for _, a := range all {
		calls.Argument = a.Target
		a.Target = l.callResult(calls, argumentName(calls), calls.Argument.Type)
		a.Target.PointerTo = calls.Argument.PointerTo
	}
	return all, f.err()
}

func argumentName(calls spec.CallResult) string {
	which := fmt.Sprintf("calls %d to %d", calls.First, calls.Last)
	switch calls.Last {
	case calls.First:
		which = fmt.Sprintf("call %d", calls.First)
	case math.MaxInt:
		which = "each call"
	}
	return calls.Argument.Name + " in " + which + " of " + calls.Stub.Name
}

// argument reads "A [not] equal to V", or any other comparison. The targets of its actions
// are the stub's own variables.
func (l *callList) argument(action spec.Action, stub *spec.Service, w words) ([]*spec.Action, error) {
	name, rest := cutBeforeComparison(w)
	predicate, negated := rest.cutPrefix("not")
	if len(rest) == 0 {
		return nil, l.expected(w, `"A equal to V", or another comparison`)
	}
	if p := parameterNamed(stub, name); p != nil && p.Name != returned && l.meansNull(predicate, p.Type) {
		return l.setPointer(action, name, p, !negated)
	}
	ref, err := l.passed(stub, name)
	if err != nil {
		return nil, err
	}
	claimed := claimOn(ref.typ, negated, predicate)
	switch {
	case !ref.typ.Simple():
		return l.wholeArgument(action, ref, claimed)
	case claimed.relation == spec.Equal:
		err = l.setValue(&action, name, ref.typ, claimed.operands)
	default:
		err = l.setBound(&action, name, ref.typ, claimed)
	}
	if err != nil {
		return nil, err
	}
	action.Target = ref.variable()
	l.warnUndefined(claimed.operands, action.Target, action.Value.Value)
	return []*spec.Action{&action}, nil
}

func cutBeforeComparison(w words) (name, rest words) {
	for i := range w.outside() {
		relation, _ := comparison(w[i:].skip("not"))
		if i > 0 && relation != "" {
			return w[:i], w[i:]
		}
	}
	return w, nil
}

// passed resolves an input of a stub, or a part of one.
func (l *callList) passed(stub *spec.Service, w words) (reference, error) {
	inner := *l.reading
	inner.service = stub
	ref, found := inner.lookup(w, read)
	isOwn := func(leaf *expr.Node) bool {
		v := spec.VariableOf(leaf)
		return v != nil && slices.Contains(stub.Parameters, v.Parameter)
	}
	if found && isOwn(ref.leaves[0]) {
		return ref, nil
	}
	var inputs []string
	for _, p := range stub.Parameters {
		if p.In {
			inputs = append(inputs, p.Name)
		}
	}
	remedy := "name an input that " + stub.Requirement + " lists, a field of one, or an element with a constant index"
	remedy = diag.Suggest(w.String(), slices.Values(inputs), remedy)
	return reference{}, l.errorf(w, remedy, "%q is not an input of the stub %s", w, stub.Name)
}

// wholeArgument gives an action for each simple part of a composite or an array. A shorter
// array is compared with the start of the argument.
func (l *callList) wholeArgument(action spec.Action, to reference, claimed claim) ([]*spec.Action, error) {
	from, found := l.lookup(claimed.operands, read)
	fits := found && holdsAlike(from.typ, to.typ) && len(from.leaves) <= len(to.leaves)
	if !fits || claimed.relation != spec.Equal {
		remedy := `write "equal to" a parameter that this type can hold, or compare each field or element`
		const format = "%q cannot be compared with an argument of the type %s"
		return nil, l.errorf(claimed.operands, remedy, format, claimed.operands, to.typ.Name)
	}
	var all []*spec.Action
	for i, leaf := range from.leaves {
		part := action
		part.Target, part.Value = spec.VariableOf(to.leaves[i]), spec.NewExpression(leaf)
		all = append(all, &part)
	}
	return all, nil
}
