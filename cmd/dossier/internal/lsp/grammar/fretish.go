package grammar

// fretishRules are the sentences and formulas of docs/fretish.md.
var fretishRules = table{
	"fretish": `data | (fretScope ','?)? (fretCondition ','? (('and' | 'or')? fretCondition ','?)*)?
		('the' component | ~component) 'shall' fretTiming? ~','? 'satisfy' fretFormula ~'.'?`,
	"fretScope": `('in' | 'only in' | 'when not in' | ~'during' | ~'when in' | ~'unless in' | ~'except in')
			~'mode'? fretTruth 'mode'? |
		('while' | 'except while' | 'only while') fretFormula |
		('before' | 'after' | 'only before' | 'only after') fretFormula ~'mode'?`,
	"fretCondition": `('upon' | 'when' | 'whenever' | 'unless' | ~'if' | ~'where') fretFormula ~('is true' | 'is false')?`,
	"fretTiming": `'immediately' | 'at the next timepoint' | 'always' | 'never' | 'eventually' | 'finally' |
		~('initially' | 'at the first timepoint' | 'at the same timepoint' | 'at the last timepoint') |
		('within' | 'for' | 'after') number ('ticks' | 'milliseconds' | 'seconds' | ~newName) |
		('until' | 'before') fretFormula`,

	"fretFormula": `(~'if' fretFormula 'then')? fretAtom
		(('&' | '|' | '=>' | '<=>' | 'xor' | ~'->' | ~'<->') fretAtom)*`,
	"fretAtom": `('!' | ~'~') fretAtom | '(' fretFormula ')' | fretTruth | ~('true' | 'false' | 'FTP') |
		fretChoice ('=' | '!=') (literal | ~newName) |
		untyped fretSum ('=' | '!=' | '<' | '<=' | '>' | '>=' | ~'<>') fretSum |
		('persisted(' | 'occurred(' | 'persists(' | 'occurs(') number ',' (~number ',')? fretFormula ')' |
		('preBool(' ('true' | 'false') | ('prevOcc(' | 'nextOcc(') fretFormula) ',' fretFormula ')' |
		~fretCall`,
	"fretSum": `fretTerm (('+' | '-' | '*' | '/' | ~'^' | ~'mod') fretTerm)*`,
	"fretTerm": `fretNumber | quantity | ~'-' fretTerm | ~'(' fretSum ')' | ~'pi' |
		('abs(' | 'sqrt(' | 'exp(' | 'log(' | 'sin(' | 'cos(' | 'tan(') fretSum ')' |
		('min(' | 'max(' | 'preReal(') fretSum ',' fretSum ')' | ~fretCall`,
	"fretCall": `newName '(' (fretFormula | fretSum) (',' (fretFormula | fretSum))* ')'`,
}
