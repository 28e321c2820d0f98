package covering

import "slices"

// declare makes the variables of a parameter. That it has no more than one
// value needs no clauses: propagate sees to it.
func (c *clauses) declare(parameter int) {
	values := make([]literal, c.sizes[parameter])
	for v := range values {
		values[v] = c.newVariable(parameter)
	}
	c.first[parameter] = values[0]
	c.add(values)
}

// require adds clauses by which the node holds unless one of the escapes does.
func (c *clauses) require(n *node, escapes ...literal) {
	escapes = slices.Clip(escapes)
	switch n.operator {
	case and:
		for i := range n.operands {
			c.require(&n.operands[i], escapes...)
		}
	case or:
		ways := make([]literal, len(n.operands))
		for i := range ways {
			ways[i] = c.implying(&n.operands[i])
		}
		if len(ways) > 0 {
			c.support(n, ways, escapes)
		}
		c.add(append(escapes, ways...))
	default:
		if l, ok := c.single(n); ok {
			c.add(append(escapes, l))
			return
		}
		some := slices.Clone(escapes)
		for v, allowed := range n.allows {
			if allowed {
				some = append(some, c.literal(n.parameter, v))
			} else {
				c.add(append(escapes, c.literal(n.parameter, v).not()))
			}
		}
		c.add(some)
	}
}

// support helps with a list of allowed combinations. For a parameter that each
// of them names, it adds that a value needs one of the ways that allow it. This
// says nothing new, but propagation would not find it.
func (c *clauses) support(n *node, ways, escapes []literal) {
	for _, term := range n.operands[0].operands {
		var allows [][]bool
		for i := 0; term.operator == is && i == len(allows) && i < len(ways); i++ {
			terms := n.operands[i].operands
			if j := slices.IndexFunc(terms, func(o node) bool { return o.operator == is && o.parameter == term.parameter }); j >= 0 {
				allows = append(allows, terms[j].allows)
			}
		}
		if len(allows) < len(ways) {
			continue
		}
		for v := range term.allows {
			clause := append(escapes, c.literal(term.parameter, v).not())
			for i, way := range ways {
				if allows[i][v] {
					clause = append(clause, way)
				}
			}
			c.add(clause)
		}
	}
}

// single returns the literal of a term that allows one value or all but one.
func (c *clauses) single(n *node) (literal, bool) {
	if n.operator != is {
		return 0, false
	}
	if v := slices.Index(n.allows, true); !slices.Contains(n.allows[v+1:], true) {
		return c.literal(n.parameter, v), true
	}
	v := slices.Index(n.allows, false)
	return c.literal(n.parameter, v).not(), !slices.Contains(n.allows[v+1:], false)
}

// implying returns a literal that can be true just where the node holds.
func (c *clauses) implying(n *node) literal {
	l, ok := c.single(n)
	if !ok {
		l = c.newVariable(none)
		c.require(n, l.not())
	}
	return l
}

// add takes a clause of the constraints. Nothing is propagated until solve.
func (c *clauses) add(clause []literal) {
	slices.Sort(clause)
	switch clause = slices.Compact(clause); {
	case len(clause) > 1:
		c.given = int(c.attach(clause)) + 1
	case len(clause) == 0 || c.truth[clause[0]] == isFalse:
		c.contradictory = true
	case c.truth[clause[0]] == unknown:
		c.assign(clause[0], none, none)
	}
}
