package grammar

import (
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/expr"
)

// testletRules are the statements of docs/testlets.md and docs/dialogues.md, one at a time.
var testletRules = table{
	"testlet": `(~label ~':')? (declaration | structure | check | driven '=' formula)`,
	"declaration": `('testlet' | 'dialogue') newName string? | ('include' | 'comment') string |
		'input' inputs (',' inputs)* channelRest | 'output' outputs (',' outputs)* channelRest |
		'local' newName (~',' newName)* ':' channelType ('=' (constant | ~formula))? |
		'const' newName '=' (number | ~anyFormula) | ('step' | 'limit') duration | 'seed' number |
		'robustness' | 'unit' softwareUnit | 'cases' ('all' | 'pairwise' | number) | ~'exclude' ~remark |
		'case' label ':' pick (',' pick)* verifies?`,
	"channelRest": `(~':' channelType)? (~'=' formula)? ('tolerance' number)? ('within' duration)?`,
	"channelType": `'real' fractional | 'integer' whole | 'boolean' truth | simpleTypeName |
		~'(' newName (',' newName)* ')' untyped`,
	"pick": `variant (~'=' variant)?`,

	"structure": `'machine' label '{' | 'state' label ('{' | 'vary' label '{')? | 'junction' label | 'vary' label '{' |
		(machineState | 'start') '->' (machineState | 'end') (triggers | 'vary' label '{') | ~label ~':' triggers`,
	"triggers": `('after' duration)? ('when' test | 'else')? (~'after' duration)?
		('do' driven '=' formula (',' driven '=' formula)*)?`,
	"check": `('always' | 'never') test ('after' duration)? verifies? | 'expect' test 'within' duration verifies? |
		'assess' label (',' label)* verifies? | 'phrase' boundPhrase '=' test | verifies`,
	"verifies": `'verifies' verified (',' verified)*`,
	"duration": `number ('ms' | 's' | ~('us' | 'min' | 'h')) | ~sum`,

	"anyFormula": `test | sum | untyped choose`,
	"formula":    `isNumber sum | isBoolean test | isEnumeration choose | ~'if' test 'then' anyFormula 'else' anyFormula`,
	"choose":     `literal | likeChannel | 'prev(' likeChannel ')' | ~function`,
	"test":       `comparison (('and' | 'or') comparison)* ('implies' comparison (('and' | 'or') comparison)*)?`,
	"comparison": `'not' comparison | '(' test ')' | truth likeChannel | ~('true' | 'false') |
		(choiceChannel | ~'prev(' choiceChannel ')' | ~'past(' choiceChannel ',' duration ')') ('==' | '!=') choose |
		untyped sum ('==' | '!=' | '<' | '<=' | '>' | '>=') sum |
		('rises(' | 'falls(') test ')' | 'changes(' untyped (likeChannel | ~sum) ')' | ('isnan(' | 'isfinite(') sum ')' |
		~function`,
	"sum": `factor (('+' | '-' | '*' | '/' | ~'%') factor)*`,
	"factor": `quantity | numericChannel | 't' | 'time' | 'dt' | 'pi' |
		~'-' factor | ~'(' anyFormula ')' |
		('prev(' | 'abs(' | 'round(' | 'floor(' | 'ceil(' | 'sqrt(' | 'exp(' | 'log(' | 'sin(' | 'cos(' | 'tan(' |
			'atan(') sum ')' |
		('min(' | 'max(' | 'pow(') sum ',' sum ')' | 'clamp(' sum ',' sum ',' sum ')' |
		('sine(' | 'past(') sum ',' duration ')' |
		('ramp(' | 'square(' | 'triangle(' | 'sawtooth(') sum ',' sum ',' duration (~',' sum)? ')' |
		('table(' | 'steps(') duration ':' number (',' duration ':' number)* ')' |
		'noise(' number (',' number)? ')' | 'between(' number ',' number ')' | 'held(' test ')' |
		'recorded(' string ',' string ')' | ~function`,
	"function": `unknownName '(' (anyFormula | string) ((',' | ':') (anyFormula | string))* ')'`,

	"dialogue": `'dialogue' newName string? | 'state' label | 'unit' softwareUnit | 'robustness' | verifies |
		'input' newName '=' service '(' (given (',' given)*)? ')' | ~'input' service |
		'output' newName '=' reply ('and' reply)* | 'start' '->' machineState |
		machineState '->' (machineState | 'end') 'when' stimulus ('or' stimulus)* 'expect' answer
			('or' answer)* verifies?`,
	"given": `callInput ':' (constant | ~unknownName)`,
	"reply": `callOutput ('==' | isNumber ('<' | '<=' | '>' | '>=')) (constant | ~unknownName)`,
}

const writtenName = `([\pL\pN_][-\pL\pN_.\[\]]*|"[^"\n]+")`

// A file that is being written does not parse, so its names are found by their keywords.
var (
	channelLine = lazy.Regexp(`(?m)(?:^|[{;:])[ \t]*(input|output|local|const)[ \t]+([^:=#;}\n]+)` +
		`(?::[ \t]*(\([^)]*\)|\w+))?`)
	stateName   = lazy.Regexp(`(?m)(?:^|[{;])[ \t]*(?:state|junction)[ \t]+` + writtenName)
	variantName = lazy.Regexp(`(?m)(?:^|\{)[ \t]*` + writtenName + `[ \t]*[:{]`)
	firstName   = lazy.Regexp(writtenName)
)

// declared gives what the first group of a pattern finds in the testlet.
func declared(pattern *lazy.Pattern, kind Kind) source {
	return func(v *vocabulary, _ scope) (words []word) {
		for _, found := range pattern.FindAllStringSubmatch(v.Testlet, -1) {
			words = append(words, word{text: found[1], kind: kind})
		}
		return words
	}
}

// channels gives what the testlet declares. The detail of each is its keyword.
func (v *vocabulary) channels(scope) []word {
	return v.cached(cacheKey{list: "channels"}, func() (words []word) {
		for _, found := range channelLine.FindAllStringSubmatch(v.Testlet, -1) {
			for item := range strings.SplitSeq(found[2], ",") {
				words = append(words, v.channel(firstName.FindString(item), found[1], found[3])...)
			}
		}
		return words
	})
}

func (v *vocabulary) channel(name, role, typeName string) (parts []word) {
	for _, w := range v.signals(scope{}) {
		rest, found := strings.CutPrefix(w.text, name)
		if found && typeName == "" && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			w.detail = role
			parts = append(parts, w)
		}
	}
	if parts != nil || name == "" {
		return parts
	}
	return []word{{text: name, kind: Parameter, detail: role, typ: v.channelType(typeName)}}
}

func (v *vocabulary) channelType(name string) *expr.Type {
	for _, t := range v.Project.Spec.Types {
		if t.Name == name {
			return t
		}
	}
	if strings.HasPrefix(name, "(") {
		return &expr.Type{Kind: expr.Enumeration, Literals: firstName.FindAllString(name, -1)}
	}
	return map[string]*expr.Type{"real": expr.AnyReal, "integer": expr.AnyInteger, "boolean": expr.Truth}[name]
}

func hasRole(roles ...string) func(word, scope) bool {
	return func(w word, _ scope) bool { return w.detail == roles[0] || w.detail == roles[len(roles)-1] }
}
