package template

import (
	"cmp"
	"strings"
	"time"

	"github.com/dossier/dossier/model/spec"
)

// actions reads what follows "shall": one action, or a list of them.
func (r *reading) actions(w words) ([]*spec.Action, error) {
	list := []entry{{text: w}}
	rest := w.skip("perform the following actions", "perform the following action")
	r.inList = len(rest) < len(w) || r.plain && len(w) > 0 && w[0].kind == bullet
	if r.inList {
		var lead words
		lead, list = rest.entries()
		if len(lead.trim()) > 0 {
			list = append([]entry{{text: lead}}, list...)
		}
	}
	if len(list) == 0 {
		return nil, r.expected(nil, "at least one action")
	}
	var all []*spec.Action
	var f faults
	number := 0
	calls := &callList{reading: r}
	for _, item := range list {
		text := item.text.trim()
		if extra := surplus(text, item.nested); len(extra) > 0 {
			remedy := `make it an item of "shall perform the following actions:", ` +
				"or move it to the attribute Rationale"
			f.add(r.errorf(extra, remedy,
				"%q is not part of an action, so no test would check it", extra[:min(len(extra), 8)]))
			continue
		}
		parts, readAction := r.actionClauses(text), r.action
		if r.plain {
			parts, readAction = r.responses(text), r.plainAction
			f.add(r.checkNegation(parts))
		}
		for _, part := range parts {
			read := readAction
			if r.isCall(part) {
				read = calls.add
			}
			actions, err := read(part)
			if len(actions) == 1 && actions[0].Target == nil {
				r.warnIfStubNamed(part)
			}
			number++
			for _, a := range actions {
				a.Number = number
			}
			all = append(all, actions...)
			f.add(err)
		}
	}
	return append(mergeChoices(all), calls.order()...), f.err()
}

// surplus finds text that runs on after an action.
func surplus(action, nested words) words {
	if i := action.secondSentence(); i >= 0 {
		return action[i:]
	}
	for i, t := range action {
		if t.kind == bullet || i > 0 && t.before == blankLine && t.column == 0 {
			return action[i:]
		}
	}
	return nested
}

// actionClauses splits "set A to 1 and set B to 2", and likewise before a call of a stub.
func (r *reading) actionClauses(w words) []words {
	var parts []words
	start := 0
	for i := 2; i < len(w); i++ {
		if !w[i-1].is("and", ",", ";") {
			continue
		}
		// An argument or an operand may be called "set".
		_, _, sets := w[i+1:].cutAfterName("to")
		relation, _ := comparison(w[i+1:].skip("not"))
		sets = sets && w[i].is("set") && relation == "" && !w[:i].isOpen()
		if sets || r.startsWithStub(w[i:]) {
			parts, start = append(parts, w[start:i].trim()), i
		}
	}
	return append(parts, w[start:])
}

// action reads one action. Setting a composite gives an action for each field.
func (r *reading) action(w words) ([]*spec.Action, error) {
	action := spec.Action{Position: r.at(w)}
	for range 2 {
		var err error
		w, err = r.timing(w, &action)
		if err != nil {
			return nil, err
		}
	}
	return r.untimedAction(action, w)
}

func (r *reading) untimedAction(action spec.Action, w words) ([]*spec.Action, error) {
	if len(w) == 0 {
		return nil, r.expected(w, "an action")
	}
	action.Text = w.String()
	target, value, isSet := r.cutAtTo(w[1:])
	isSet = isSet && w[0].is("set")
	if last := len(w) - 1; w[0].is("leave") && last > 1 && w[last].is("unchanged") {
		target, value, isSet = w[1:last], w[1:last], true
	}
	var actions []*spec.Action
	var err error
	if isSet {
		actions, err = r.set(action, target, value)
	} else {
		actions = r.boundOrPhrase(action, w)
	}
	if err == nil && actions[0].Target == nil {
		err = cmp.Or(r.mismatch, r.phraseAction(actions[0], w))
	}
	return actions, err
}

// cutAtTo splits "TARGET to VALUE", where a parameter or a field may be called "to".
func (r *reading) cutAtTo(w words) (target, value words, found bool) {
	for i := 1; i < min(len(w), maxExpression); i++ {
		if !w[i].is("to") {
			continue
		}
		if _, defined := r.lookup(w[:i], written); defined {
			return w[:i], w[i+1:], true
		}
	}
	return w.cutAfterName("to")
}

// timing takes "within 100 ms" or "for at least 4 s" off the end of an action.
func (r *reading) timing(w words, action *spec.Action) (words, error) {
	for wording, into := range map[string]*time.Duration{"within": &action.Within, "for at least": &action.For} {
		start := len(w) - len(strings.Fields(wording)) - 2
		if start < 1 {
			continue
		}
		amount, opens := w[start:].cutPrefix(wording)
		l, _, isTime := cutSpan(amount)
		if !opens || !isTime || l.unit == 0 || amount[0].kind != number {
			continue
		}
		var err error
		*into, err = r.duration(l)
		return w[:start].trim(), err
	}
	return w, nil
}
