package template

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/spec"
)

// An operational requirement is read twice: as an EARS sentence in plain words, and in the
// fixed wording with "Then". Whatever the second reading understands is thus never refused.

const earsWording = `"[Where CONDITIONS,] [While CONDITIONS,] [When TRIGGER,] ` +
	`[If CONDITIONS, then] SUBJECT shall ACTION"`

// openers lists the words that start a clause.
var openers = []struct {
	wording string
	clause  spec.Clause
}{
	{"when", spec.When}, {"as soon as", spec.When}, {"once", spec.When}, {"upon", spec.When}, {"after", spec.When},
	{"while", spec.While}, {"as long as", spec.While}, {"during", spec.While}, {"where", spec.While},
	{"if", spec.If}, {"whenever", spec.If},
}

// cutOpener takes the word that starts a clause off the front. The clause is empty if there is none.
func cutOpener(w words) (spec.Clause, words) {
	for _, o := range openers {
		if rest, found := w.cutPrefix(o.wording); found {
			return o.clause, rest
		}
	}
	return "", w
}

// withOpener reads "At start-up, …" and "On a timeout, …" as events. Later in a sentence these words open nothing.
func withOpener(head words) words {
	if rest, always := head.cutPrefix("at all times"); always {
		return rest.trim()
	}
	if len(head) > 0 && head[0].is("at", "on") && head.indexOutside(",") > 1 {
		return slices.Concat(spelt("when", head), head[1:])
	}
	return head
}

// mayBeEARS reports whether a text that opens as no template does may still be a sentence on behaviour.
func mayBeEARS(w words) bool {
	subject, action, found := w.cut("shall")
	if !found || len(subject) == 0 || subject[len(subject)-1].is("type", "stub") {
		return false
	}
	ofData := action.skip("be of type", "be composed", "be an integer", "be an enumeration", "be an array",
		"be a real", "be a boolean", "be a string", "have the following", listsNone)
	return len(ofData) == len(action)
}

// mentions reports whether a text, with its markup, may hold one of some names.
func mentions(text string, names map[string]bool) bool {
	if len(names) == 0 {
		return false
	}
	endsName := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for name := range strings.FieldsFuncSeq(strings.ReplaceAll(text, `\_`, "_"), endsName) {
		if names[name] || names[strings.Trim(name, "_")] {
			return true
		}
	}
	return false
}

// An attempt is one way to read a requirement. It leaves no trace until it is adopted.
type attempt struct {
	*reading
	behaviour *spec.Behaviour
	err       error
}

func (r *reading) attempt(plain bool, read func(*reading) (*spec.Behaviour, error)) attempt {
	own := *r
	own.plain, own.conditions, own.warnings, own.mismatch = plain, 0, nil, nil
	own.newPhrases = map[phraseKey]*spec.Variable{}
	b, err := read(&own)
	return attempt{reading: &own, behaviour: b, err: err}
}

func (r *reading) adopt(a attempt) {
	maps.Copy(r.phrases, a.newPhrases)
	r.warnings = a.warnings
	r.Requirement.Behaviour = a.behaviour
	r.finish(nil)
}

// operational settles an operational requirement by the better of its two readings.
func (r *reading) operational() {
	r.template = project.OperationalBehaviour
	fixed := r.attempt(false, (*reading).fixedSentence)
	r.fitsFixed = fixed.err == nil
	plain := r.attempt(true, (*reading).plainSentence)
	switch {
	case plain.mismatch != nil:
		r.defined = true
		r.finish(plain.mismatch)
	case plain.err == nil && fixed.err == nil:
		keepTexts(plain.behaviour, fixed.behaviour)
		r.adopt(plain)
	case plain.err == nil && r.Strict:
		r.adopt(plain)
	case fixed.err == nil:
		fixed.warnUnread(plain.err)
		r.adopt(fixed)
	case r.Strict:
		r.finish(plain.err)
	default:
		r.amongProse(plain, fixed.defined)
	}
}

// keepTexts leaves the actions that both readings share as they are written. Records name them so.
func keepTexts(plain, fixed *spec.Behaviour) {
	for i, a := range plain.Actions[:min(len(plain.Actions), len(fixed.Actions))] {
		if written := fixed.Actions[i]; a.Target != nil && a.Target == written.Target && a.Wording() == written.Wording() {
			a.Text = written.Text
		}
	}
}

// warnUnread notes why words of a sentence with "Then" stay in a phrase or in its subject.
func (r *reading) warnUnread(why error) {
	var reasons diag.List
	if !errors.Is(why, errReported) {
		reasons.Take(r.Item.Position, why)
	}
	if len(reasons) == 0 || len(r.warnings) > 0 {
		return
	}
	problem := reasons[0]
	problem.Message = "a part of " + r.Requirement.ID + " is read as mere words: " + problem.Message
	r.warnings = append(r.warnings, project.Notice{Rule: nearlyTemplate, Subject: r.Requirement.ID, Problem: problem})
}

// amongProse settles a sentence in a document that allows prose. Much prose has the shape of an
// EARS sentence, so it is a template only if it has conditions, and speaks of parameters alone.
func (r *reading) amongProse(plain attempt, defined bool) {
	const remedy = `add the attribute "Template: operational behaviour" to have it checked`
	formal := plain.err == nil && len(phrasesIn(plain.behaviour)) == 0
	r.defined = defined && opening(r.all) == project.OperationalBehaviour
	switch {
	case formal && len(plain.behaviour.Conditions) > 0:
		r.adopt(plain)
	case formal:
		r.defined = true
		r.finish(r.errorf(r.all, remedy, "it has no condition, so it would hold at all times"))
	case plain.err == nil:
		r.finish(r.errorf(r.all, remedy, "%q would be a phrase", phrasesIn(plain.behaviour)[0]))
	default:
		r.finish(plain.err)
	}
}

// phrasesIn lists the conditions and actions of a behaviour that are put in words.
func phrasesIn(b *spec.Behaviour) []string {
	var all []string
	for _, v := range b.Variables() {
		if v.Role != spec.Data && v.Exclusive == nil {
			all = append(all, v.Name)
		}
	}
	for _, a := range b.Actions {
		if a.Target == nil {
			all = append(all, a.Text)
		}
	}
	return all
}

// plainSentence reads an EARS sentence.
func (r *reading) plainSentence() (*spec.Behaviour, error) {
	o, err := r.plainOperation()
	if err != nil {
		return nil, err
	}
	b := &spec.Behaviour{Requirement: r.Requirement.ID, Position: r.Item.Position}
	clauses := r.clausesIn(o.conditions)
	r.triggered = slices.ContainsFunc(clauses, func(c clause) bool { return c.kind == spec.When })
	r.subject, r.sharedTimes = o.subject, o.times
	r.results = r.targetsOf(o.action)
	var f faults
	b.Conditions, err = r.plainClauses(clauses)
	f.add(err)
	r.triggered = r.triggered || len(r.moments) > 0
	b.Actions, err = r.actions(o.action)
	f.add(err)
	if err := f.err(); err != nil {
		return nil, err
	}
	return b, r.checkFlow(b)
}

// checkFlow refuses an action on what is declared to be an input.
func (r *reading) checkFlow(b *spec.Behaviour) error {
	for _, v := range b.Results() {
		if v.Parameter != nil && v.Parameter.Flow == spec.Input {
			remedy := `correct the requirement, or remove "It is an input." from ` + v.Parameter.Requirement
			return r.errorf(r.all, remedy, "%s demands a value of %s, which is an input", r.Requirement.ID, v.Name)
		}
	}
	return nil
}

// plainOperation finds the parts of an EARS sentence. Conditions may also follow the action, and
// a deadline may stand before the subject.
func (r *reading) plainOperation() (operation, error) {
	head, action, hasShall := r.all.cut("shall")
	if !hasShall {
		return operation{}, r.errorf(r.all, "write "+earsWording+`, or add the attribute "Template: none"`,
			`%s does not fit the %s template: it has no "shall"`, r.Requirement.ID, r.template)
	}
	for _, both := range []string{"if and only if", "when and only when", "while and only while"} {
		_, _, found := r.all.cut(both)
		if found {
			return operation{}, r.errorf(r.all, "write one requirement for the condition, and one for its opposite",
				"%q makes two demands", both)
		}
	}
	head = withOpener(head)
	conditions, subject, hasThen := head.cut("then")
	r.hasThen = hasThen
	if _, _, calls := head.cut("service is called"); calls && !hasThen {
		return operation{}, r.expected(head, `"When the S service is called" at the start`)
	}
	if !hasThen {
		conditions, subject = r.cutSubject(head)
	}
	o := operation{conditions: conditions.trim(), subject: subject.trim(), action: action.trim()}
	o = r.withTrailingConditions(withTimesLast(o))
	if !r.isSubject(o.subject) {
		return o, r.expected(o.subject, earsWording)
	}
	return o, nil
}

// withTimesLast moves "within T" from before the subject or the verb to the end of the action.
func withTimesLast(o operation) operation {
	var moved words
	if n := o.conditions.lastOutside(","); n > 0 && len(leadingTime(o.conditions[n+1:])) == len(o.conditions)-n-1 {
		moved, o.conditions = o.conditions[n+1:], o.conditions[:n]
	}
	for _, part := range []*words{&o.subject, &o.action} {
		time := leadingTime(*part)
		moved = slices.Concat(moved, time)
		*part = (*part)[len(time):].trim()
	}
	o.times = moved
	return o
}

// withTrailingConditions serves "SUBJECT shall ACTION when CONDITIONS".
func (r *reading) withTrailingConditions(o operation) operation {
	if tail(o.action) > 0 || o.action.secondSentence() >= 0 {
		return o
	}
	for i := range o.action.outside() {
		kind, rest := cutOpener(o.action[i:])
		if i == 0 || kind == "" || o.action[i-1].is("only", "except", "even", "and", "or", "not") {
			continue
		}
		// In a phrase the other openers are mostly prepositions, and with "Then" a script may bind it whole.
		plainly := !r.hasThen && o.action[i].is("when", "while", "if", "whenever")
		if plainly || r.startsWithStatement(rest) {
			comma := words{{kind: mark, text: ","}}
			o.conditions = slices.Concat(o.conditions, comma, o.action[i:]).trim()
			o.action = o.action[:i].trim()
			break
		}
	}
	return o
}
