package solver

import "slices"

type operator uint8

const (
	and operator = iota
	or
	unary
	binary
	opaque
)

// A Formula is a statement about variables, which are numbered from 0. It is
// never changed, so formulas may share their parts.
type Formula struct {
	operator operator
	parts    []*Formula
	// An atom holds, unless negated, for the values of its one variable in
	// table[0]; for those of its second in table[value of its first]; or where
	// its test says so.
	variables []int
	table     []Set
	test      func(row []int) bool
	negated   bool
}

// The formulas that always and never hold.
var (
	True  = &Formula{operator: and}
	False = &Formula{operator: or}
)

// In holds where the variable has one of the values.
func In(variable int, values Set) *Formula {
	return &Formula{operator: unary, variables: []int{variable}, table: []Set{values}}
}

// Related holds where the value of y is in table[value of x].
func Related(x, y int, table []Set) *Formula {
	return &Formula{operator: binary, variables: []int{x, y}, table: table}
}

// Test holds where a function of the given variables says so. The search can
// only try their values one by one.
func Test(variables []int, test func(row []int) bool) *Formula {
	return &Formula{operator: opaque, variables: variables, test: test}
}

// And holds where all the parts do.
func And(parts ...*Formula) *Formula { return join(and, False, parts) }

// Or holds where any part does.
func Or(parts ...*Formula) *Formula { return join(or, True, parts) }

func join(operator operator, absorbing *Formula, parts []*Formula) *Formula {
	var flat []*Formula
	for _, p := range parts {
		switch {
		case p == absorbing:
			return absorbing
		case p.operator == operator:
			flat = append(flat, p.parts...)
		default:
			flat = append(flat, p)
		}
	}
	switch len(flat) {
	case 0:
		return Not(absorbing)
	case 1:
		return flat[0]
	}
	return &Formula{operator: operator, parts: flat}
}

// Not holds where f does not.
func Not(f *Formula) *Formula {
	switch f {
	case True:
		return False
	case False:
		return True
	}
	negation := *f
	if f.isAtom() {
		negation.negated = !f.negated
		return &negation
	}
	negation.operator, negation.parts = and+or-f.operator, make([]*Formula, len(f.parts))
	for i, p := range f.parts {
		negation.parts[i] = Not(p)
	}
	return &negation
}

// Differ holds where exactly one of two formulas does.
func Differ(a, b *Formula) *Formula { return Or(And(a, Not(b)), And(Not(a), b)) }

// AtMostOne holds where no two of the parts do.
func AtMostOne(parts ...*Formula) *Formula {
	if len(parts) < 2 {
		return True
	}
	left, right := parts[:len(parts)/2], parts[len(parts)/2:]
	return Or(And(Not(Or(right...)), AtMostOne(left...)), And(Not(Or(left...)), AtMostOne(right...)))
}

// Rename returns the formula with each variable v replaced by to[v]. Tests
// cannot be renamed.
func Rename(f *Formula, to []int) *Formula {
	if f == True || f == False {
		return f
	}
	renamed := *f
	renamed.parts, renamed.variables = slices.Clone(f.parts), slices.Clone(f.variables)
	for i, p := range f.parts {
		renamed.parts[i] = Rename(p, to)
	}
	for i, v := range f.variables {
		renamed.variables[i] = to[v]
	}
	return &renamed
}

func (f *Formula) isAtom() bool { return f.operator > or }

// Holds evaluates the formula on a value for each variable.
func (f *Formula) Holds(row []int) bool {
	switch f.operator {
	case unary:
		return f.table[0].Has(row[f.variables[0]]) != f.negated
	case binary:
		return f.table[row[f.variables[0]]].Has(row[f.variables[1]]) != f.negated
	case opaque:
		return f.test(row) != f.negated
	}
	for _, p := range f.parts {
		if p.Holds(row) == (f.operator == or) {
			return f.operator == or
		}
	}
	return f.operator == and
}

func (f *Formula) conjuncts() []*Formula {
	if f.operator == and {
		return f.parts
	}
	return []*Formula{f}
}

func (f *Formula) eachVariable(visit func(int)) {
	for _, v := range f.variables {
		visit(v)
	}
	for _, p := range f.parts {
		p.eachVariable(visit)
	}
}
