package covering

import (
	"context"
	"slices"
)

const (
	// maxConflicts bounds one call of solve.
	maxConflicts = 30_000
	// maxLearnt bounds the clauses that are learnt, since each slows propagation.
	maxLearnt = 2000
)

// A literal is twice the number of a Boolean variable, plus 1 if negated.
type literal int32

func (l literal) not() literal { return l ^ 1 }

const (
	unknown int8 = iota
	isTrue
	isFalse
)

// A variable says that a parameter has a value, or that a part of a constraint
// holds.
type variable struct {
	parameter int // none for a part of a constraint
	level     int
	// An implied variable has either a clause or a rival, another value of its
	// parameter, as its cause.
	clause int32
	rival  literal
	seen   bool
}

// clauses is a conflict-driven clause-learning solver that decides on the
// values of parameters. It learns so that what one tuple reveals about the
// constraints is not searched for again with the next.
type clauses struct {
	ctx   context.Context
	sizes []int
	first []literal // by parameter, the literal of its value 0

	variables []variable
	truth     []int8    // by literal
	watches   [][]int32 // by literal, the clauses that have it first or second
	list      [][]literal
	given     int // clauses past this index are learnt

	trail      []literal
	levels     []int // where on the trail each decision stands
	propagated int

	contradictory bool
	random        random
	work          int64
	err           error
}

func newClauses(ctx context.Context, sizes []int) *clauses {
	return &clauses{ctx: ctx, sizes: sizes, first: make([]literal, len(sizes))}
}

func (c *clauses) literal(parameter, value int) literal {
	return c.first[parameter] + literal(2*value)
}

func (c *clauses) newVariable(parameter int) literal {
	c.variables = append(c.variables, variable{parameter: parameter})
	c.truth = append(c.truth, unknown, unknown)
	c.watches = append(c.watches, nil, nil)
	return literal(len(c.truth) - 2)
}

func (c *clauses) attach(clause []literal) int32 {
	id := int32(len(c.list))
	c.list = append(c.list, clause)
	c.watches[clause[0]] = append(c.watches[clause[0]], id)
	c.watches[clause[1]] = append(c.watches[clause[1]], id)
	return id
}

func (c *clauses) assign(l literal, clause int32, rival literal) {
	c.truth[l], c.truth[l.not()] = isTrue, isFalse
	v := &c.variables[l/2]
	v.level, v.clause, v.rival = len(c.levels), clause, rival
	c.trail = append(c.trail, l)
}

func (c *clauses) backtrack(level int) {
	if level < len(c.levels) {
		for _, l := range c.trail[c.levels[level]:] {
			c.truth[l], c.truth[l.not()] = unknown, unknown
		}
		c.trail, c.levels = c.trail[:c.levels[level]], c.levels[:level]
		c.propagated = len(c.trail)
	}
}

// propagate draws the consequences of the trail, and returns a clause that
// they make false, or nil.
func (c *clauses) propagate() []literal {
	for ; c.propagated < len(c.trail); c.propagated++ {
		l := c.trail[c.propagated]
		if p := c.variables[l/2].parameter; l&1 == 0 && p != none {
			for v := range c.sizes[p] {
				if other := c.literal(p, v); c.truth[other] == unknown {
					c.assign(other.not(), none, l)
				} else if other != l && c.truth[other] == isTrue {
					return []literal{l.not(), other.not()}
				}
			}
		}
		if conflict := c.rewatch(l.not()); conflict != nil {
			return conflict
		}
	}
	return nil
}

// rewatch visits the clauses that watch a literal that has become false.
func (c *clauses) rewatch(lost literal) []literal {
	watching := c.watches[lost]
	c.work += int64(3 + 2*len(watching))
	kept := watching[:0]
next:
	for i, id := range watching {
		clause := c.list[id]
		if clause[0] == lost {
			clause[0], clause[1] = clause[1], lost
		}
		if c.truth[clause[0]] != isTrue {
			for j := 2; j < len(clause); j++ {
				if l := clause[j]; c.truth[l] != isFalse {
					clause[1], clause[j] = l, lost
					c.watches[l] = append(c.watches[l], id)
					continue next
				}
			}
			if c.truth[clause[0]] == isFalse {
				c.watches[lost] = append(kept, watching[i:]...)
				return clause
			}
			c.assign(clause[0], id, none)
		}
		kept = append(kept, id)
	}
	c.watches[lost] = kept
	return nil
}

// learn resolves a conflict back to its first unique implication point, and
// backtracks to where the resulting clause implies something new.
func (c *clauses) learn(conflict []literal) {
	learnt := []literal{none}
	pending, level := 0, 0
	for at := len(c.trail); ; {
		for _, l := range conflict {
			v := &c.variables[l/2]
			if v.seen || v.level == 0 {
				continue
			}
			v.seen = true
			if v.level == len(c.levels) {
				pending++
				continue
			}
			learnt = append(learnt, l)
			if v.level > level {
				level = v.level
				learnt[1], learnt[len(learnt)-1] = l, learnt[1]
			}
		}
		for at--; !c.variables[c.trail[at]/2].seen; {
			at--
		}
		v := &c.variables[c.trail[at]/2]
		v.seen = false
		if pending--; pending == 0 {
			learnt[0] = c.trail[at].not()
			break
		}
		if v.clause == none {
			conflict = []literal{v.rival.not()}
		} else {
			conflict = c.list[v.clause][1:]
		}
	}
	for _, l := range learnt {
		c.variables[l/2].seen = false
	}
	c.backtrack(level)
	id := int32(none)
	if len(learnt) > 1 {
		id = c.attach(learnt)
	}
	c.assign(learnt[0], id, none)
}

// forget starts afresh with the shorter half of the learnt clauses.
func (c *clauses) forget() {
	c.backtrack(0)
	learnt := slices.Clone(c.list[c.given:])
	slices.SortStableFunc(learnt, func(a, b []literal) int { return len(a) - len(b) })
	c.list = c.list[:c.given]
	for l, ids := range c.watches {
		c.watches[l] = slices.DeleteFunc(ids, func(id int32) bool { return int(id) >= c.given })
	}
	for _, clause := range learnt[:len(learnt)/2] {
		c.attach(clause)
	}
}

// consequences returns the truth of each literal once a choice is made and
// propagated. It follows a call of solve, and gives nil for a choice that
// cannot be made.
func (c *clauses) consequences(made choice) []int8 {
	l := c.literal(made.parameter, made.value)
	if c.truth[l] != unknown {
		return nil
	}
	defer c.backtrack(0)
	c.decide(l)
	if c.propagate() != nil {
		return nil
	}
	return slices.Clone(c.truth)
}

func (c *clauses) decide(l literal) {
	c.levels = append(c.levels, len(c.trail))
	c.assign(l, none, none)
}

// solve looks for values of the given parameters that agree with the
// assumptions and stay near those in row, where it writes them. No constraint
// may tie one of the parameters to a parameter that is not given.
func (c *clauses) solve(assumed []choice, parameters, row []int) bool {
	defer c.backtrack(0)
	// The decisions go through the assumptions, then the values that the row
	// has, then the parameters that could not keep theirs.
	next, conflicts := 0, 0
	for !c.contradictory && c.err == nil {
		if conflict := c.propagate(); conflict != nil {
			if len(c.levels) == 0 {
				c.contradictory = true
				break
			}
			c.learn(conflict)
			if conflicts++; conflicts > maxConflicts {
				c.err = ErrTooHard
			} else if conflicts%256 == 0 {
				c.err = c.ctx.Err()
			}
			next = 0
			continue
		}
		if len(c.list) > c.given+maxLearnt {
			c.forget()
			next = 0
		}
		decision := literal(none)
		for ; decision == none; next++ {
			var l literal
			switch i := next - len(assumed); {
			case i < 0:
				if l = c.literal(assumed[next].parameter, assumed[next].value); c.truth[l] == isFalse {
					return false
				}
			case i < len(parameters):
				l = c.literal(parameters[i], row[parameters[i]])
			case i < 2*len(parameters):
				p := parameters[i-len(parameters)]
				l = c.literal(p, c.remaining(p, row[p]))
			default:
				for _, p := range parameters {
					row[p] = c.remaining(p, row[p])
				}
				return true
			}
			if c.truth[l] == unknown {
				decision = l
			}
		}
		c.decide(decision)
	}
	return false
}

// remaining returns a value that the parameter can still take, if possible the
// preferred one.
func (c *clauses) remaining(parameter, preferred int) int {
	v := preferred
	if c.truth[c.literal(parameter, v)] == isFalse {
		v = c.random.below(c.sizes[parameter])
	}
	for c.truth[c.literal(parameter, v)] == isFalse {
		v = (v + 1) % c.sizes[parameter]
	}
	return v
}
