package document

// @relation(TOR-READ-8, scope=file)

import (
	"fmt"
	"strings"
)

// The characters that the font Symbol shows for the codes from 0x20 and from 0xA0. Most of the later ones are
// pieces of large brackets.
var (
	symbolsFromSpace = []rune(" !∀#∃%&∋()∗+,-./0123456789:;<=>?" +
		"≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_" +
		"‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼")
	symbolsFromA0 = []rune("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵" +
		"ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑")
	lateSymbols = map[rune]rune{0xf1: '⟩', 0xf2: '∫'}
)

// IsPictorial reports whether a font shows something other than the letters that were typed in it.
func IsPictorial(font string) bool {
	if font == "" {
		return false
	}
	name := Fold(font)
	return isSymbol(name) || name == "mtextra" ||
		strings.HasPrefix(name, "wingdings") || name == "webdings" || strings.HasSuffix(name, "dingbats")
}

func isSymbol(name string) bool { return name == "symbol" || name == "symbolmt" }

// Shown gives text as it looks in a font: an "m" in Symbol is "µ". A sign that has no known
// character is given by its code, as in "[Wingdings F0FC]", and known is then false.
func Shown(font, text string) (shown string, known bool) {
	if !IsPictorial(font) {
		return text, true
	}
	var b strings.Builder
	known = true
	inSymbol := isSymbol(Fold(font))
	for _, typed := range text {
		code := typed
		if typed >= 0xf000 && typed <= 0xf0ff { // where Windows keeps the signs of such a font
			code -= 0xf000
		}
		switch {
		case code <= ' ' || code > 0xff || typed == '\u00a0':
			b.WriteRune(code)
		case inSymbol && symbolAt(code) != 0:
			b.WriteRune(symbolAt(code))
		default:
			fmt.Fprintf(&b, "[%s %X]", font, typed)
			known = false
		}
	}
	return b.String(), known
}

func symbolAt(code rune) rune {
	switch {
	case int(code-' ') < len(symbolsFromSpace):
		return symbolsFromSpace[code-' ']
	case code >= 0xa0 && int(code-0xa0) < len(symbolsFromA0):
		return symbolsFromA0[code-0xa0]
	}
	return lateSymbols[code]
}
