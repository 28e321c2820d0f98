package grammar

// dataRules are the wordings under "Data" in docs/templates.md, and those of docs/domain.md.
var dataRules = table{
	"template": `data | (call | operation | interaction) '.'?`,
	// An interaction on what is not declared to be an input is worded as an operation is.
	"interaction": `'if' condition ('and' condition)* ', then' declaredInput ('shall be' | 'shall not be') bound`,
	"data": `'the' newName (
		'type shall be' typeBody '.'? |
		'parameter' ('of' owner)? 'shall be of type' typeName ('.' property)* '.'? |
		('service shall have' | 'stub shall have') interface) |
		(entity | 'the' (newName | ~entityName)) (
		'entity shall be in exactly one of the states' newState (',' newState)* ~','? 'and' newState '.'? |
		'entity shall have the following attributes:' field field*)`,
	"newState": `newName | ~entityName`,
	"measure":  `', measured in' (unitSymbol | ~('units of' number ('/' number)?)? ~anyUnit)`,

	"typeBody": `'an enumeration of' (literals | numberedLiterals) |
		('an integer within [' bounds | 'a real within [' bounds 'with resolution' number |
			('a 32-bit float' | 'a 64-bit float') ('within [' bounds)?) measure? |
		'a boolean' |
		'a string of length within [' bounds |
		'an array of' number typeName |
		'composed of:' field field*`,
	"literals":         `newName (',' newName)* (~','? 'and' newName)?`,
	"numberedLiterals": `newName '=' number (',' newName '=' number)* (~','? 'and' newName '=' number)?`,
	"bounds":           `number ',' number '] range'`,
	"field":            `item newName 'of type' typeName`,

	"property": `isSimple firstValue (
			('its default value is' | 'its value is fixed to') constant |
			'its expected values are' constant ((',' | ~'and') constant)*) |
		~('its default value is' | 'its value is fixed to' | 'its expected values are') ~remark |
		firstFlow ('it is an input' | 'it is an output') |
		'it is a configuration parameter' |
		'it denotes' remark`,
	"constant": `literal | isNumber quantity | isString string`,
	"quantity": `number (hasUnit unit | ~anyUnit)?`,

	"interface": `'no parameters' '.'? | 'the following parameters:' formal formal*`,
	"formal":    `item ('in' | 'out' | 'in out') newName 'of type' typeName ', which may be NULL'?`,
}

// behaviourRules are those under "Behaviour" there, and in docs/ears.md, docs/expressions.md and docs/stubs.md.
var behaviourRules = table{
	"call": `'when the' service 'service is called' (
			'with the following parameter conditions:' conditionItem conditionItem* newActor |
			',' actor)
		('perform the following actions:' actionItem actionItem* | ~action)`,
	"conditionItem": `item (~'while'? condition (~'and' condition)* | alternative)`,
	"alternative":   `'any of:' nestedItem condition (nestedItem condition)*`,
	"actionItem":    `numberedItem (action | stubAction) ~'.'?`,

	"condition":   `onParameter | onObject`,
	"onParameter": `subject ('is' | 'is not') predicate | pointer ('is NULL' | 'is not NULL')`,
	"onObject":    `object ('is' | 'is not' | ~'are' | ~'are not') state (~'or' state)*`,
	"subject": `plain (~'the'? parameter | 'the length of' stringParameter whole | previous parameter ')' computed |
		('abs(' | ~'(') numericParameter more ')' computed) more`,
	"predicate": `literal | 'equal to' value |
		isOrdered ('less than' | 'less than or equal to' | 'greater than' | 'greater than or equal to' |
			~'inferior to' | ~'superior to') value |
		isOrdered ('within [' | 'out of [') value ',' value ']' 'range'? |
		isOrdered isPlain ('within range' | 'out of range') |
		isFloat ('NaN' | 'finite')`,

	"value": `literal | isString string | isWord like | isNumber term more | isWord ~'(' ~(whole term more) ')' ~more`,
	"term": `quantity | ~'the'? like | ~('-' | '~') term | '(' term more ')' | 'abs(' term more ')' |
		('min(' | 'max(') term more ',' term more ')' | previous like ')' |
		~'the length of' ~stringParameter whole`,
	"previous": `isOperational 'previous(' | ~'previous('`,
	"more": `((isNumber ('+' | '-') term | hasUnit ('*' | '/') (number | ~term) | hasNoUnit (
		isNumber ('*' | '/') | isInteger ('mod' | '&' | '|' | '^' | '<<' | '>>' | ~'rem')) term) computed)*`,

	"action": `'set' target 'to' setting | 'leave' keptTarget 'unchanged' |
		simpleTarget ('shall be' | 'shall not be') bound | stateDemand | actionPhrase`,
	"stateDemand": `statefulEntity ('shall be' | 'shall not be') state`,
	"setting":     `value (isReal 'plus or minus' quantity)? | ~actionPhrase`,
	"bound": `'equal to' value | isNumber (
		('less than' | 'less than or equal to' | 'greater than' | 'greater than or equal to') value |
		'within [' value ',' value '] range') | ~predicate | ~plainPredicate | ~value`,
	"stubAction": `'do not call' stub |
		'call' stub (number 'times' | ~'once' | ~'twice')? ('with' argument ('and' argument)*)?`,
	"argument": `stubInput ('equal to' setting | ~('not'? predicate))`,

	"operation": `(clause (separator clause)* (', then' | ',' | ~'then' | hush) | ~'then')? response
		(~','? hush clause)?`,
	"separator": `',' | ~'and' | hush`,
	// A trigger that starts in words is one event, however it goes on.
	"clause": `('when' | ~'once' | ~'upon' | ~'after' | ~'as soon as')
			(moment (~'and' statement)* | comparisons | entering | event) |
		('while' | 'if' opensWithIf | 'where' | ~'whenever' | ~'during' | ~'as long as') (statements | ~event)`,
	"entering":   `object ('is' | ~'is not' | ~'are' | ~'are not') state (~'or' state)*`,
	"statements": `comparisons | lastingState (('and' statement)* | (~'or' statement)*)`,
	"comparisons": `~':'? ~conditionItem conditionItem* | ~alternative |
		onData (('and' statement)* | ('or' (onData | ~lastingState))*)`,
	"statement":    `onData | lastingState`,
	"lastingState": `onObject (~'for' time)?`,
	"onData": `(onParameter | subject plainComparison | ~'not'? ~parameter isBoolean | ~'(' statements ')')
		(~('and' | 'or') ~(predicate | plainPredicate))* (('for' | ~'for at least' | ~'for more than') time)?`,
	"plainComparison": `isNumber ('exceeds' | 'does not exceed' | ~'>=' | ~'<=' | ~'>' | ~'<') value |
		~('equals' | '=' | '!=') value | ~'differs from' value (~'by' plainPredicate)? |
		('is' | ~'is not' | ~'has been' | ~'remains') plainPredicate | ~('has been' | 'remains') predicate`,
	"plainPredicate": `isNumber (
			('above' | 'below' | 'at least' | 'at most' | ~'over' | ~'under' | ~'more than' | ~'at or above' |
				~'at or below') value |
			'between' quantity 'and' quantity | ~value ~('or more' | 'or less')? |
			~('zero' | 'positive' | 'negative')) |
		isBoolean ~('set' | 'on' | 'active' | 'asserted' | 'clear' | 'off' | 'inactive' | 'deasserted')`,
	"moment": `parameter (
		isWord ('becomes' | ~'changes to' | ~'enters' | ~'leaves') literal |
		isNumber ('rises above' | 'rises to' | 'falls below' | 'falls to' | ~'becomes') value |
		'changes' (~'from' value 'to' value)?)`,

	"response": `actor ('perform the following actions:' stepItem stepItem* | deed furtherDeed*) |
		simpleTarget 'shall be' bound times | isNoConstraint stateDemand ~times |
		simpleTarget ('shall not be' bound | isNumber 'shall not exceed' value) ('for at least' time | ~times) |
		~simpleTarget ~('shall remain' | 'shall equal' | 'shall never be') value times`,
	"stepItem":    `numberedItem action ('within' time)? ('for at least' time)? ~times ~'.'?`,
	"furtherDeed": `'and' (deed | ~target ~'to' value times)`,
	"deed": `~('not' | 'never')? ('set' target 'to' setting | 'keep' keptTarget 'unchanged' |
		'keep' numericTarget ('above' | 'below') value | ~'hold' target 'at' value |
		~('increment' | 'decrement' | 'increase' | 'decrease') target (~'by' value)? |
		~('set' | 'clear' | 'assert' | 'deassert' | 'latch') ~target | ~'leave' target 'unchanged' | actionPhrase) times`,
	"times": `(('within' | 'after') time)? (~'within' time)?
		(('for at least' | 'for at most' | 'for exactly' | ~'for') time | 'until' statement)? (~'within' time)?`,
	"time": `number ('ms' | 's' | 'cycles' | ~('us' | 'min' | 'h' | 'cycle' | 'seconds' | 'second' | 'milliseconds'))`,
}

// traceRules are the attributes of docs/requirements.md, and the tags of docs/code-tags.md.
var traceRules = table{
	"attribute": `('Parents:' | ~'Parent:') parent ((',' | ~';') parent)* |
		('Derived:' | 'Robustness:') ('yes' | 'no') |
		'Rationale:' remark |
		'Verification:' method ((',' | ~'and') method)* |
		'Unit:' softwareUnit |
		'Template:' ('none' | 'service behaviour' | 'operational behaviour' | 'simple type' | 'composite type' |
			'data definition' | 'entity definition' | 'service interface' | 'data interaction') |
		'Overlap:' 'any'`,
	"method": `'test' | 'review' | 'analysis'`,
	"tag": `('@implements' | ~'@llr') implemented (',' implemented)* |
		('@verifies' | ~'@relation(' | ~'lobster-trace:') verified (',' verified)*`,
}
