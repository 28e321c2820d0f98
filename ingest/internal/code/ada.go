package code

// @relation(TOR-TAG-2, scope=file)

import "strings"

func adaQuoted(text string, at int, prefix string) int {
	switch {
	case text[at] == '"':
		// A doubled quote reads as two strings, which serves as well.
		if n := strings.IndexAny(text[at+1:], "\"\n"); n >= 0 && text[at+1+n] == '"' {
			return at + n + 2
		}
		return lineEnd(text, at)
	case text[at] == '\'' && prefix == "" && at+2 < len(text) && text[at+2] == '\'':
		return at + 3
	}
	return 0 // an attribute, or Character'('x')
}

// An adaFrame is a construct that a plain `end` will close.
type adaFrame struct {
	item int // the index of a subprogram body, or -1
	// begun says that the next `begin` opens a block of its own.
	begun bool
	// statement says that it lies in a subprogram, whose declarations are its own.
	statement bool
}

func (o *outliner) is(i int, keyword string) bool { return strings.EqualFold(o.str(i), keyword) }

// outlineAda follows only the constructs that end in `end;` or `end Name;`.
// The others repeat their keyword, as in `end if`, and need no counting.
func outlineAda(o *outliner) {
	var stack []adaFrame
	first, formals := 0, false
	for i := 0; i < len(o.tokens); i = o.skip(i) + 1 {
		inside := len(stack) > 0 && stack[len(stack)-1].statement
		if o.kind(i) == ';' && !formals {
			if !inside && first < i && !o.is(first, "with") && !o.is(first, "use") && !o.is(first, "pragma") && !o.is(first, "end") {
				o.add(declaration, "", first, first, i)
			}
			first = i + 1
		}
		if o.kind(i) != word || len(o.str(i)) > len("procedure") {
			continue
		}
		switch keyword := strings.ToLower(o.str(i)); keyword {
		case "generic":
			formals = true
		case "procedure", "function", "entry", "task", "protected", "package":
			if o.is(i-1, "with") || o.is(i-1, "access") || o.is(i-2, "access") && o.is(i-1, "protected") || o.is(i+1, "interface") {
				continue
			}
			var frame *adaFrame
			if i, frame = o.adaUnit(keyword, first, i, inside); frame != nil {
				stack = append(stack, *frame)
			}
			first, formals = i+1, false
		case "declare":
			stack = append(stack, adaFrame{item: -1, statement: true})
		case "accept":
			for i < len(o.tokens) && o.kind(i) != ';' && !o.is(i, "do") {
				i = o.skip(i) + 1
			}
			if o.is(i, "do") {
				stack = append(stack, adaFrame{item: -1, begun: true, statement: true})
			}
		case "begin":
			if n := len(stack) - 1; n >= 0 && !stack[n].begun {
				stack[n].begun = true
			} else {
				stack = append(stack, adaFrame{item: -1, begun: true, statement: true})
			}
		case "end":
			switch strings.ToLower(o.str(i + 1)) {
			case "if", "case", "loop", "record", "select", "return":
				continue
			}
			if len(stack) == 0 {
				o.lose(i)
				continue
			}
			for i+1 < len(o.tokens) && o.kind(i) != ';' {
				i++
			}
			if closed := stack[len(stack)-1]; closed.item >= 0 {
				o.items[closed.item].end, o.items[closed.item].endLine = o.tokens[i].end, o.tokens[i].line
			}
			stack, first = stack[:len(stack)-1], i+1
		}
	}
	if len(stack) > 0 {
		o.lose(len(o.tokens) - 1)
	}
}

// adaUnit takes the head of a subprogram, package, task or protected unit. It
// returns its last token and, if an `end` is to come, a frame.
func (o *outliner) adaUnit(keyword string, first, i int, inside bool) (int, *adaFrame) {
	named, isBody := i+1, o.is(i+1, "body")
	if isBody || o.is(named, "type") {
		named++
	}
	for o.kind(named+1) == '.' {
		named += 2
	}
	subprogram := keyword == "procedure" || keyword == "function" || keyword == "entry"
	end := named
	for end < len(o.tokens) && o.kind(end) != ';' && !o.is(end, "is") {
		end = o.skip(end) + 1
	}
	kind, name := declaration, o.str(named)
	if subprogram {
		kind = prototype
	}
	switch next := strings.ToLower(o.str(end + 1)); {
	case !o.is(end, "is"), next == "separate", next == "abstract":
	case next == "new" && keyword != "task" && keyword != "protected":
		kind = declaration
	case subprogram && (next == "(" || next == "[" || next == "null"):
		kind = function
	case subprogram || keyword == "task" && isBody:
		o.add(function, name, first, named, end)
		return end, &adaFrame{item: len(o.items) - 1, statement: true}
	default:
		if !inside {
			o.add(declaration, "", first, named, end)
		}
		return end, &adaFrame{item: -1, statement: inside}
	}
	for end < len(o.tokens) && o.kind(end) != ';' {
		end = o.skip(end) + 1
	}
	if kind != declaration || !inside {
		o.add(kind, name, first, named, end)
	}
	return end, nil
}
