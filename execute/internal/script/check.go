package script

// @relation(TOR-VERDICT-12, scope=file)

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/record"
)

// A record must show expected and actual values, but check(a == b) receives
// only False. So a comparison that is checked or returned is compiled as a call
// of the built-in compareName, which no script can spell, and which keeps both sides.
const compareName = "$compare"

// relations words each comparison as an expectation of its left side, and names
// the comparison that says the same with the sides exchanged.
var relations = map[syntax.Token]struct {
	words    string
	mirrored syntax.Token
}{
	syntax.EQL: {"", syntax.EQL}, syntax.NEQ: {"not ", syntax.NEQ},
	syntax.LT: {"less than ", syntax.GT}, syntax.LE: {"at most ", syntax.GE},
	syntax.GT: {"greater than ", syntax.LT}, syntax.GE: {"at least ", syntax.LE},
	syntax.IN: {"in ", syntax.ILLEGAL}, syntax.NOT_IN: {"not in ", syntax.ILLEGAL},
}

// A comparison is the latest that was checked or returned.
type comparison struct {
	op               syntax.Token
	actual, expected starlark.Value
	// check is the place of the check that it is the condition of. Otherwise it
	// is returned, and tail says by the very function that dossier called.
	check diag.Position
	tail  bool
}

// maxNesting bounds the syntax tree. The parser limits brackets, but not a chain
// such as 1+1+…, on which the compiler would overflow its stack.
const maxNesting = 10_000

func (l *loader) instrument(file *syntax.File, text string) (err error) {
	lines := strings.Split(text, "\n")
	depth := 0
	syntax.Walk(file, func(n syntax.Node) bool {
		if n == nil {
			depth--
			return true
		}
		if depth == maxNesting {
			err = fmt.Errorf("an expression nests or chains more than %d parts", maxNesting)
			return false
		}
		depth++
		switch n := n.(type) {
		case *syntax.BinaryExpr:
			if l.floats && isOrdering(n.Op) {
				callOrdered(n)
			}
		case *syntax.LambdaExpr:
			n.Body = observed(n.Body, syntax.Position{})
		case *syntax.ReturnStmt:
			n.Result = observed(n.Result, syntax.Position{})
		case *syntax.CallExpr:
			if name, ok := n.Fn.(*syntax.Ident); ok && name.Name == "check" && len(n.Args) > 0 {
				end := n.Rparen
				if len(n.Args) > 1 {
					end = syntax.Start(n.Args[1])
				}
				l.conditions[position(n.Lparen)] = between(lines, n.Lparen, end)
				n.Args[0] = observed(n.Args[0], n.Lparen)
			}
		}
		boundOperands(n)
		return true
	})
	return err
}

// between returns the source after an opening bracket and before end, on one line.
func between(lines []string, bracket, end syntax.Position) string {
	var words []string
	for n := bracket.Line; n <= end.Line && int(n) <= len(lines); n++ {
		line := []rune(lines[n-1])
		if n == end.Line {
			line = line[:min(len(line), int(end.Col)-1)]
		}
		if n == bracket.Line {
			line = line[min(len(line), int(bracket.Col)):]
		}
		words = append(words, strings.TrimSpace(string(line)))
	}
	return strings.Trim(strings.Join(words, " "), " ,")
}

func observed(e syntax.Expr, check syntax.Position) syntax.Expr {
	if bracketed, ok := e.(*syntax.ParenExpr); ok {
		bracketed.X = observed(bracketed.X, check)
	}
	b, ok := e.(*syntax.BinaryExpr)
	if !ok {
		return e
	}
	relation, ok := relations[b.Op]
	if !ok {
		return e
	}
	op, actual, expected := b.Op, b.X, b.Y
	if _, constant := actual.(*syntax.Literal); constant && relation.mirrored != syntax.ILLEGAL {
		op, actual, expected = relation.mirrored, expected, actual
	}
	number := func(n int32) syntax.Expr {
		return &syntax.Literal{Token: syntax.INT, TokenPos: b.OpPos, Value: int64(n)}
	}
	return &syntax.CallExpr{Fn: &syntax.Ident{NamePos: b.OpPos, Name: compareName}, Lparen: b.OpPos, Rparen: b.OpPos,
		Args: []syntax.Expr{actual, expected, number(int32(op)), number(check.Line), number(check.Col)}}
}

func compare(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (result starlark.Value, err error) {
	c := comparison{actual: args[0], expected: args[1]}
	op, _ := starlark.AsInt32(args[2])
	if c.op = syntax.Token(op); c.op == syntax.IN || c.op == syntax.NOT_IN {
		result, err = starlark.Binary(c.op, c.actual, c.expected)
	} else {
		var truth bool
		truth, err = compareNumbers(c.op, c.actual, c.expected)
		result = starlark.Bool(truth)
	}
	if s := stateOf(thread); s != nil {
		c.check.Line, _ = starlark.AsInt32(args[3])
		c.check.Column, _ = starlark.AsInt32(args[4])
		c.tail = c.check.Line == 0 && thread.CallStackDepth() == s.depth+2
		s.last = c
	}
	if err == nil && c.op != syntax.EQL && c.op != syntax.IN && unwritten(c.actual) {
		return starlark.False, nil
	}
	return result, err
}

// unwritten knows the texts by which a generated harness tells of an output that is
// no value. That such a text differs from some value shows nothing.
func unwritten(v starlark.Value) bool {
	if _, isList := v.(*starlark.List); isList {
		d, _ := datumOf(v)
		return holdsUnwritten(d)
	}
	text, _ := starlark.AsString(v)
	return tellsUnwritten(text)
}

func holdsUnwritten(d target.Datum) bool {
	return d.Value.IsText() && tellsUnwritten(d.Value.String()) || slices.ContainsFunc(d.Items, holdsUnwritten)
}

func tellsUnwritten(text string) bool {
	return text == "(not written)" || strings.HasPrefix(text, "(no NUL at its end)")
}

// checkOf words a truth as a check, with the comparison's sides if it has any.
func checkOf(subject string, truth bool, c comparison) record.Check {
	check := record.Check{Subject: subject, Expected: "True", Actual: starlark.Bool(truth).String(), Verdict: record.Failed}
	if truth {
		check.Verdict = record.Passed
	}
	if c.actual != nil {
		check.Expected, check.Actual = relations[c.op].words+show(c.expected), show(c.actual)
	}
	return check
}

// show words a value as the rest of a record does, where it could be sent.
func show(v starlark.Value) string {
	if d, err := datumOf(v); err == nil {
		return d.String()
	} else if errors.Is(err, errTooLarge) {
		return "a " + v.Type() + " too large to show"
	}
	return v.String()
}

// returned words the result of the function that has just ended as a check.
func (s *state) returned(subject string, truth bool) record.Check {
	if !s.last.tail {
		return checkOf(subject, truth, comparison{})
	}
	return checkOf(subject, truth, s.last)
}

func check(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	s := stateOf(thread)
	if s == nil {
		return nil, fmt.Errorf("check: %w", errOutsideCase)
	}
	var condition starlark.Value
	var subject string
	if err := starlark.UnpackArgs("check", args, kwargs, "condition", &condition, "what?", &subject); err != nil {
		return nil, err
	}
	// Any text or dict is true, so check(sut.call(…)) could never fail.
	truth, ok := condition.(starlark.Bool)
	if !ok {
		return nil, fmt.Errorf("check needs True or False, but got %s; compare it with the expected value", show(condition))
	}
	at := position(thread.CallFrame(1).Pos)
	if subject == "" {
		subject = strings.TrimSpace(s.library.conditions[at] + " (" + at.File + ":" + fmt.Sprint(at.Line) + ")")
	}
	if s.last.check != (diag.Position{Line: at.Line, Column: at.Column}) {
		s.last = comparison{}
	}
	s.report(checkOf(subject, bool(truth), s.last))
	s.last = comparison{}
	return truth, nil
}

func unknown(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var why string
	if err := starlark.UnpackArgs("unknown", args, kwargs, "why", &why); err != nil {
		return nil, err
	}
	if stateOf(thread) == nil {
		return nil, fmt.Errorf("unknown: %w", errOutsideCase)
	}
	return nil, language.Unknown(why)
}
