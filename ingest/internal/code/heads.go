package code

// @relation(TOR-TAG-7, scope=file)

import (
	"slices"
	"strings"
)

// A spareBranch is a branch of #if that is only part of a declaration or a block, and was left out of the tokens in
// favour of an earlier one, which lies between two offsets.
type spareBranch struct {
	tokens   []token
	from, to int32
}

// readSpareBranches finds the other names of a body with several heads, and the functions that stand before such a
// head in its branch.
func (o *outliner) readSpareBranches() {
	slices.SortStableFunc(o.items, compareStarts)
	sorted := len(o.items)
	for _, b := range o.spares {
		n, _ := slices.BinarySearchFunc(o.items[:sorted], b.to, func(it item, at int32) int { return int(it.start - at) })
		if n == 0 || o.items[n-1].kind != function || o.items[n-1].line > b.tokens[0].line {
			continue
		}
		if it := o.items[n-1]; it.end >= b.to && it.line >= o.tokens[o.tokenAt(b.from)].line {
			o.readSpareHead(b, n-1)
		}
	}
}

func (o *outliner) tokenAt(offset int32) int {
	i, _ := slices.BinarySearchFunc(o.tokens, offset, func(t token, at int32) int { return int(t.start - at) })
	return min(i, len(o.tokens)-1)
}

func (o *outliner) readSpareHead(b spareBranch, n int) {
	it := o.items[n]
	first, last := o.tokenRange(&it)
	from, to := o.tokenAt(b.from), min(o.tokenAt(b.to), last)
	other := outliner{lexer: lexer{dialect: o.dialect, text: o.text}}
	other.tokens = slices.Concat(o.tokens[min(first, from):from], b.tokens, o.tokens[to:last+1])
	other.pairBrackets()
	other.cDeclarations(0, len(other.tokens), "", 0)
	for _, found := range other.items {
		switch {
		case found.kind != function:
		case found.end != it.end:
			o.notePassedOver(found.line)
		case it.name != found.name && !strings.HasSuffix(it.name, "::"+found.name) &&
			!slices.Contains(o.items[n].aliases, found.name):
			o.items[n].aliases = append(o.items[n].aliases, strings.Clone(found.name))
		}
	}
}

// notePassedOver notes the line of a function that is not among the items.
func (o *outliner) notePassedOver(line int32) { o.unnamed = append(o.unnamed, line) }

// isBody reports whether a block that follows no name is statements, and not the members or the value of something.
func (o *outliner) isBody(h cHead, open, last int) bool {
	declares := o.kind(last+1) == ';' || o.kind(last+1) == ',' || o.kind(last+1) == word && o.kind(last+2) == ';'
	n := len(o.items) - 1
	// Under #else, a function may have a second body.
	isVariant := h.first == open && open > 0 && n >= 0 && o.items[n].kind == function &&
		o.items[n].end == o.tokens[open-1].end
	if declares || isVariant || o.str(h.first) == "typedef" {
		return false
	}
	for i := open + 1; i < last; i++ {
		if o.kind(i) == ';' {
			return true
		}
	}
	return o.kind(open-1) == ')'
}

// isMacroHead recognises the first parenthesis of `HANDLER(timer, 3)(int irq)`.
func (o *outliner) isMacroHead(open int) bool {
	return o.kind(open-1) == word && !notCalled(o.str(open-1)) && o.kind(o.skip(open)+1) == '(' &&
		o.kind(open+1) != '*' && (len(o.argumentRanges(open)) > 1 || o.kind(open+1) == literal ||
		o.kind(open+1) == word && isDigit(o.str(open + 1)[0]))
}

// macroHead names a function by the macro that stands for its name, with the arguments as they are written.
func (o *outliner) macroHead(h cHead) string {
	var arguments []string
	for _, a := range o.argumentRanges(h.name + 1) {
		written := ""
		for i := a.first; i < a.end; i++ {
			written += o.str(i)
		}
		arguments = append(arguments, written)
	}
	return o.str(h.name) + "(" + strings.Join(arguments, ", ") + ")"
}
