package pades

import (
	"crypto/x509"
	"fmt"
	"strings"

	"github.com/dossier/dossier/evidence/internal/keys"
)

// codeStart opens the code of a character, as in "<U+8A9E>".
const codeStart = "<U+"

// PrintedAs returns a role or a name as a sign-off's row has it: with the code of each character that cannot be drawn.
func PrintedAs(text string) string { return strings.Join(spell(text), "") }

// spell returns each character or its code. Text that only looks like a code has its "<" spelt too, so that no two
// names are printed alike.
func spell(text string) []string {
	var letters []string
	for i, r := range text {
		drawn := isLatin(r) || glyphOf(r) != 0
		if drawn && !strings.HasPrefix(text[i:], codeStart) {
			letters = append(letters, string(r))
		} else {
			letters = append(letters, fmt.Sprintf("%s%04X>", codeStart, r))
		}
	}
	return letters
}

// readableAddress returns the first of a holder's mail addresses that needs no codes, or nothing.
func readableAddress(c *x509.Certificate) string {
	for _, address := range keys.Addresses(c) {
		if PrintedAs(address) == address {
			return address
		}
	}
	return ""
}

// codes draws text that has codes, and then an address if there is one. What is too long for a line goes on two smaller
// ones, since a code is as wide as eight letters.
func codes(text, address string, x, width int) string {
	pieces := spell(text)
	if address != "" {
		pieces = append(pieces, " ("+address+")")
	}
	whole := strings.Join(pieces, "")
	_, breadth := latin(whole)
	if breadth*fontSize <= 1000*width {
		return lettering(whole, x, width, outlined)
	}
	cut, taken := 1, len(pieces[0])
	for cut < len(pieces)-1 && 2*taken < len(whole) {
		taken += len(pieces[cut])
		cut++
	}
	lines := [2]string{strings.Join(pieces[:cut], ""), strings.TrimSpace(strings.Join(pieces[cut:], ""))}
	var drawn strings.Builder
	for i, rise := range [...]string{"4.5", "-1.5"} {
		fmt.Fprintf(&drawn, "q 0.75 0 0 0.75 %d %s cm\n%sQ\n", x, rise, lettering(lines[i], 0, width*4/3, outlined))
	}
	return drawn.String()
}

// HasBlock reports whether a PDF keeps rows for sign-offs.
func HasBlock(pdf []byte) bool { return blockPattern.Match(pdf) }
