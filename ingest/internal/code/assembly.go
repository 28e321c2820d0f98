package code

// @relation(TOR-TAG-3, scope=file)

import "strings"

func assemblyQuoted(text string, at int, _ string) int {
	switch {
	case text[at] == '"':
		return escapedEnd(text, at, `"`, false)
	case text[at] == '\'' && at+2 < len(text) && text[at+2] == '\'':
		return at + 3
	}
	return 0
}

var cDirectives = wordSet("if ifdef ifndef elif else endif define undef include error pragma")

// assemblyComment returns what opens a line comment at i, if anything does. Assemblers differ, and one's mark is
// another's operator: #1 is a number, and f@PLT a name.
func assemblyComment(l *lexer, i int) string {
	rest := l.text[i+1:]
	spaced := rest == "" || rest[0] <= ' ' || rest[0] == l.text[i]
	switch mark := l.text[i : i+1]; {
	case mark == "/" && strings.HasPrefix(rest, "/"):
		return "//"
	case mark == ";", mark == "#" && (l.alone(i) || spaced) && !isDirective(l, i):
		return mark
	case mark == "@" && (i == 0 || l.text[i-1] <= ' ') && l.kind(len(l.tokens)-1) != ',', mark == "@" && spaced:
		return mark
	case mark == "!" && (l.alone(i) || spaced && l.text[i-1] <= ' '), mark == "*" && (i == 0 || l.text[i-1] == '\n'):
		return mark
	}
	return ""
}

func isDirective(l *lexer, i int) bool {
	rest := strings.TrimLeft(l.text[i+1:lineEnd(l.text, i)], " \t")
	name := rest[:len(rest)-len(strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz"))]
	// "# if the flag is set" is prose.
	isProse := len(strings.Fields(rest)) > 2 && l.text[i+1] <= ' ' && !strings.ContainsAny(rest, "_(<\"")
	return l.alone(i) && cDirectives[name] && !isProse
}

// The words of assemblers, in lower case and without their dot.
var (
	exportWords  = wordSet("global globl weak public pubweak export xdef def ent func")
	callWords    = wordSet("call callq calll bl blx jal jsr bsr rcall lcall acall")
	sectionWords = wordSet("section text data bss rodata area rseg segment sect")
	startWords   = wordSet("proc function")
	endWords     = wordSet("size endp endfunc end endproc")
	dataWords    = wordSet("word long byte short hword quad int ascii asciz string space skip zero fill float double " +
		"2byte 4byte 8byte dcd dcb dcw dc ds dc8 dc16 dc32 ds8 ds16 ds32 db dw dd dq resb resw resd resq equ set equiv")
	// settingWords are the directives that some assemblers write without a dot.
	settingWords = wordSet("align thumb arm preserve8 require8 import extern xref include get code16 code32 bits " +
		"ltorg org module name")
	// The macros of Linux, the BSDs, Zephyr and others around a function.
	startMacros = wordSet("ENTRY FUNC FUNC_START FUNCTION LEAF NESTED SYM_FUNC_START SYM_FUNC_START_LOCAL " +
		"SYM_FUNC_START_WEAK SYM_CODE_START SYM_CODE_START_LOCAL SECTION_FUNC SECTION_SUBSEC_FUNC _GLOBAL")
	endMacros = wordSet("END ENDPROC END_FUNC FUNC_END SYM_FUNC_END SYM_CODE_END")
)

type lineKind byte

const (
	instructionLine lineKind = iota
	settingLine
	dataLine
	// macroLine is a whole definition of a macro.
	macroLine
	startLine
	endLine
)

// An assemblyLine is a label, or a statement without its label.
type assemblyLine struct {
	first, last int
	label       string
	kind        lineKind
	// inData says that it lies in a section for data.
	inData bool
}

// An assemblyReader parts a file into lines, and notes the labels that are entered from elsewhere.
type assemblyReader struct {
	*outliner
	lines   []assemblyLine
	entries map[string]bool
	inData  bool
}

// outlineAssembly takes for a function a label that is exported, typed as one or called, or that has code and is in
// no other function. It ends with its last instruction.
func outlineAssembly(o *outliner) {
	r := assemblyReader{outliner: o, entries: map[string]bool{}}
	for first := 0; first < len(o.tokens); {
		first = r.readLine(first) + 1
	}
	o.lostAt = 0         // brackets make no blocks here
	open, lead := -1, -1 // the function being read, and the first token of the directives before this line
	for n, line := range r.lines {
		if lead < 0 {
			lead = line.first
		}
		switch {
		case line.kind == settingLine && line.label == "":
			continue
		case line.kind == startLine || line.label != "" && r.startsCode(n) && (open < 0 || r.entries[line.label]):
			o.add(function, line.label, lead, line.first, line.last)
			open = len(o.items) - 1
		case line.label != "" && (line.inData || r.entries[line.label] || open < 0):
			o.add(declaration, "", lead, line.first, r.dataEnd(n))
			open = -1
		case open >= 0 && !line.inData && line.kind != macroLine:
			o.items[open].end, o.items[open].endLine = o.tokens[line.last].end, o.tokens[line.last].line
			if line.kind == endLine {
				open = -1
			}
		case line.kind == macroLine || line.kind == dataLine && !r.followsLabel(n):
			o.add(declaration, "", line.first, line.first, line.last)
		}
		lead = -1
	}
}

// startsCode reports whether an instruction is the first thing after a label.
func (r *assemblyReader) startsCode(n int) bool {
	for _, line := range r.lines[n:min(n+maxNesting, len(r.lines))] {
		if line.kind != settingLine {
			return line.kind == instructionLine && !line.inData
		}
	}
	return false
}

func (r *assemblyReader) dataEnd(n int) int {
	for n+1 < len(r.lines) && r.lines[n+1].kind == dataLine && r.lines[n+1].label == "" {
		n++
	}
	return r.lines[n].last
}

// followsLabel reports whether a line of data is within the declaration that was added last.
func (r *assemblyReader) followsLabel(n int) bool {
	last := len(r.items) - 1
	return last >= len(r.defines) && r.items[last].end > r.tokens[r.lines[n].first].start
}

// symbolAt returns the name that starts at a token, with its dots, and its last token.
func (r *assemblyReader) symbolAt(i int) (string, int) {
	isPart := func(i int) bool { return r.kind(i) == word || r.kind(i) == '.' || r.kind(i) == '?' }
	if !isPart(i) {
		return "", i
	}
	last := i
	for isPart(last+1) && r.tokens[last+1].start == r.tokens[last].end {
		last++
	}
	return r.text[r.tokens[i].start:r.tokens[last].end], last
}

func keyword(symbol string) string { return strings.ToLower(strings.TrimPrefix(symbol, ".")) }

func (r *assemblyReader) lastOnLine(i int) int {
	for i+1 < len(r.tokens) && r.tokens[i+1].line == r.tokens[i].line {
		i++
	}
	return i
}

// readLine returns the last token that it has used.
func (r *assemblyReader) readLine(first int) int {
	line := assemblyLine{first: first, last: r.lastOnLine(first)}
	symbol, end := r.symbolAt(first)
	second := ""
	if end < line.last {
		second, _ = r.symbolAt(end + 1)
	}
	// ARM's and TI's assemblers know a label by its column.
	standsAlone := symbol != "" && end == line.last && r.column(r.tokens[first].start) == 0 && r.entries[symbol]
	switch what := keyword(symbol); {
	case symbol != "" && r.kind(end+1) == ':' && end < line.last, standsAlone:
		line.last, line.kind = min(end+1, line.last), settingLine
		if !isDigit(symbol[0]) && symbol[0] != '.' {
			line.label = symbol
		}
	case what == "macro" || keyword(second) == "macro" || symbol == "" && keyword(r.str(first+1)) == "macro":
		line.last, line.kind = r.macroEnd(line.last), macroLine
	case startWords[keyword(second)] && symbol != "" && symbol[0] != '.' && what != "cfi":
		line.label, line.kind = symbol, startLine
	case startMacros[symbol] && r.kind(end+1) == '(' && r.isName(end+2):
		line.label, line.kind = r.str(min(r.skip(end+1), line.last)-1), startLine
		if symbol == "NESTED" {
			line.label = r.str(end + 2)
		}
	case endWords[what] && (what != "size" || second != "") || endMacros[symbol] || keyword(second) == "endp":
		line.kind = endLine
	default:
		line.kind = r.readStatement(symbol, second, end, line.last)
	}
	line.inData = r.inData
	r.lines = append(r.lines, line)
	return line.last
}

func (r *assemblyReader) macroEnd(i int) int {
	for ; i+1 < len(r.tokens); i++ {
		if what := keyword(r.str(i)); what == "endm" || what == "mend" || what == "endmacro" {
			break
		}
	}
	return i
}

func (r *assemblyReader) readStatement(symbol, second string, end, last int) lineKind {
	what := keyword(symbol)
	operands := strings.ToLower(r.text[r.tokens[end].end:r.tokens[last].end])
	isDotted := strings.HasPrefix(symbol, ".")
	switch {
	case sectionWords[what]:
		name := what + operands
		r.inData = !strings.Contains(name, "text") && !strings.Contains(name, "code") &&
			(strings.Contains(name, "data") || strings.Contains(name, "bss") || strings.Contains(name, "const"))
	case exportWords[what], what == "type" && strings.Contains(operands, "func"):
		for i := end + 1; i <= last; i++ {
			var name string
			name, i = r.symbolAt(i)
			r.entries[name] = true
		}
	case what == "thumb_func":
		name, _ := r.symbolAt(last + 1)
		r.entries[name] = true
	case callWords[what]:
		r.entries[second], r.entries[r.str(last)] = true, true
		return instructionLine
	case dataWords[what] && (what != "int" && what != "set" || isDotted && (what == "int" || r.kind(end+2) == ',')),
		dataWords[keyword(second)] && !isDotted && r.column(r.tokens[end].start) == 0, r.kind(end+1) == '=':
		return dataLine
	case what == "inst" || what == "insn" || !isDotted && !settingWords[what]:
		return instructionLine
	}
	return settingLine
}
