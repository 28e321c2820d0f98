package fretish

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dossier/dossier/model/expr"
	"github.com/dossier/dossier/model/spec"
)

const order = "write [SCOPE] [CONDITION] COMPONENT shall [TIMING] satisfy RESPONSE"

// sentence reads a pattern whose formulas are not yet checked, and the wording of its demand.
func (p *parser) sentence() (pattern *spec.Pattern, demand string) {
	pattern = &spec.Pattern{}
	p.scope(pattern)
	p.conditions(pattern)
	inverted := p.accept("shall")
	p.accept("the")
	if !isName(p.peek()) {
		p.expected("the name of a component", order)
	}
	if !inverted && !p.ahead(1).is("shall") {
		p.refuseMisspeltUnit()
	}
	pattern.Component = p.take().text
	if !inverted {
		p.expect("shall", "give the component a name of one word, and join formulas with & or |")
	}
	p.accept(",")
	if p.peek().is("with") {
		p.fail("no single run can decide a requirement with a probability",
			`remove the probability, or add the attribute "Template: none" and verify it by analysis`)
	}
	start := p.next
	p.timing(pattern)
	p.accept(",")
	p.expect("satisfy", order)
	pattern.Response = p.formula()
	p.finish()
	return pattern, p.node(start, expr.Name).Source
}

func (p *parser) scope(pattern *spec.Pattern) {
	only, except := p.accept("only"), p.accept("except")
	switch {
	case p.accept("during", "in"), p.phrase("when", "in"), p.phrase("if", "in"):
		pattern.Scope, pattern.Mode = spec.InMode, p.mode()
	case p.accept("while"):
		pattern.Scope, pattern.Mode = spec.InMode, p.formula()
	case except:
		p.expected(`"in" or "while"`, "write except in MODE")
	case p.accept("before"):
		pattern.Scope, pattern.Mode = spec.BeforeMode, p.modeOrFormula()
	case p.accept("after"):
		pattern.Scope, pattern.Mode = spec.AfterMode, p.modeOrFormula()
	case only:
		p.expected(`"in", "while", "before" or "after"`, "write only in MODE")
	case p.phrase("when", "not", "in"), p.phrase("if", "not", "in"), p.phrase("unless", "in"):
		pattern.Scope, pattern.Mode = spec.NotInMode, p.mode()
	}
	switch {
	case only && except:
		p.fail(`a scope has "only" or "except", and not both`, "remove one")
	case except:
		pattern.Scope = spec.NotInMode
	case only:
		pattern.Scope = onlyScopes[pattern.Scope]
	}
	p.accept(",")
}

var onlyScopes = map[spec.Scope]spec.Scope{
	spec.InMode: spec.OnlyInMode, spec.BeforeMode: spec.OnlyBeforeMode, spec.AfterMode: spec.OnlyAfterMode,
}

// mode reads "M", "mode M" or "M mode".
func (p *parser) mode() *expr.Node {
	before := p.accept("mode")
	if !isName(p.peek()) {
		p.expected("the name of a mode", "write in NAME mode, or while FORMULA")
	}
	start := p.next
	name := p.take().text
	n := p.node(start, expr.Name)
	n.Text = name
	if !before {
		p.accept("mode")
	}
	return n
}

func (p *parser) modeOrFormula() *expr.Node {
	if p.peek().is("mode") && isName(p.ahead(1)) || p.ahead(1).is("mode") {
		return p.mode()
	}
	return p.formula()
}

var qualifiers = []string{"upon", "whenever", "when", "unless", "where", "if"}

// conditions joins from left to right. As in FRET, the trigger is Whenever only if each part says so.
func (p *parser) conditions(pattern *spec.Pattern) {
	start := p.next
	for {
		either := pattern.Condition != nil && p.peek().is("or")
		if (either || p.peek().is("and")) && p.ahead(1).is(qualifiers...) {
			p.take()
		}
		if !p.peek().is(qualifiers...) {
			return
		}
		qualifier := p.take()
		if !qualifier.is("whenever") {
			pattern.Trigger = spec.Upon
		} else if pattern.Trigger == spec.AtStart {
			pattern.Trigger = spec.Whenever
		}
		condition := p.formula()
		denied := p.phrase("is", "false")
		if !denied {
			p.phrase("is", "true")
		}
		if denied != qualifier.is("unless") {
			place := condition.Range
			place.Source = "!(" + place.Source + ")"
			condition = &expr.Node{Op: expr.Not, Args: []*expr.Node{condition}, Range: place}
		}
		if pattern.Condition != nil {
			op, symbol := expr.And, " & "
			if either {
				op, symbol = expr.Or, " | "
			}
			source := "(" + pattern.Condition.Source + ")" + symbol + "(" + condition.Source + ")"
			condition = p.node(start, op, pattern.Condition, condition)
			condition.Source = source
		}
		pattern.Condition = condition
		p.accept(",")
	}
}

var timings = []struct {
	words  string
	timing spec.Timing
}{
	{"immediately", spec.Immediately}, {"initially", spec.Immediately},
	{"at the first timepoint", spec.Immediately}, {"at the same timepoint", spec.Immediately},
	{"at the next timepoint", spec.Next}, {"at the last timepoint", spec.Finally}, {"finally", spec.Finally},
	{"always", spec.Always}, {"never", spec.Never}, {"eventually", spec.Eventually},
	{"within", spec.WithinLimit}, {"for", spec.ForLimit}, {"after", spec.AfterLimit},
	{"until", spec.UntilStop}, {"before", spec.BeforeStop},
}

func (p *parser) timing(pattern *spec.Pattern) {
	pattern.Timing = spec.Eventually
	for _, t := range timings {
		if p.phrase(strings.Fields(t.words)...) {
			pattern.Timing = t.timing
			break
		}
	}
	switch pattern.Timing {
	case spec.WithinLimit, spec.ForLimit, spec.AfterLimit:
		pattern.Limit = p.duration()
	case spec.UntilStop, spec.BeforeStop:
		pattern.Stop = p.formula()
	}
}

func (p *parser) duration() spec.Span {
	const remedy = "write a number and a unit, such as 5 ticks or 200 milliseconds"
	if p.peek().kind != number {
		p.expected("a duration", remedy)
	}
	count := p.constant().Value.Float64()
	unit := expr.TimeUnit(p.peek().text)
	ticks := p.peek().is("tick", "ticks")
	switch {
	case !ticks && unit == 0:
		p.expected("a unit of time", remedy)
	case ticks && (count != math.Trunc(count) || count > maxTicks):
		p.fail(fmt.Sprintf("ticks are counted in whole numbers up to %d", maxTicks), remedy)
	case count*unit.Hours() > 100_000:
		p.fail("the duration is longer than 100,000 hours", "write eventually or always")
	}
	p.take()
	if ticks {
		return spec.Span{Cycles: int(count)}
	}
	return spec.Span{Time: time.Duration(math.Round(count * float64(unit)))}
}

// refuseMisspeltUnit keeps the last word of "SPEED > 250 KT" from being taken for the component.
func (p *parser) refuseMisspeltUnit() {
	if p.next == 0 || p.tokens[p.next-1].kind != number {
		return
	}
	written := p.peek().text
	meant := expr.UnitMeant(written)
	if meant != "" && meant != written {
		p.fail(fmt.Sprintf("%q is not a physical unit", written), "did you mean "+meant+"? If not, "+order)
	}
}
