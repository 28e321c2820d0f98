package workspace

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"go.lsp.dev/protocol"
)

func FuzzEdited(f *testing.F) {
	f.Add("a😀b\r\ncd\ref\n", "x\r\ny", uint8(0), uint8(3), uint8(2), uint8(1))
	f.Add("\ufeffab\n", "\n", uint8(0), uint8(2), uint8(9), uint8(9))
	f.Add("", "é\n\n", uint8(1), uint8(1), uint8(0), uint8(0))
	f.Fuzz(func(t *testing.T, content, with string, fromLine, from, toLine, to uint8) {
		edited := NewText("", content).Edited(protocol.Range{
			Start: protocol.Position{Line: uint32(fromLine), Character: uint32(from)},
			End:   protocol.Position{Line: uint32(toLine), Character: uint32(to)},
		}, with)
		if !slices.Equal(edited.starts(), textOf("", edited.Content).starts()) {
			t.Errorf("the lines of %q start at %v", edited.Content, edited.starts())
		}
		for offset := range edited.Content {
			if utf8.ValidString(edited.Content) && edited.Offset(edited.Position(offset)) != offset {
				t.Errorf("the offset %d of %q is at %v", offset, edited.Content, edited.Position(offset))
			}
		}
	})
}

func TestAWordIsFoundWhereItStandsAlone(t *testing.T) {
	for _, c := range []struct {
		path, text, word string
		lexeme           Lexeme
		want             string
	}{
		{"a.md", "HM-1, HM-12, HM-1.2, HM-1.C2, X-HM-1, HM-1.md, HM-1.", "HM-1", ID, "«», HM-12, HM-1.2, «».C2, X-HM-1, HM-1.md, «»."},
		{"a.md", `A_B A\_B _A_B_ **A_B** X_A_B A_B\_C X\_A_B A_B-1`, "A_B", Name, `«» «» _«»_ **«»** X_A_B A_B\_C X\_A_B «»-1`},
		{"a.c", "_A_ A éA A.x", "A", Name, "_A_ «» éA «».x"},
	} {
		text, got := NewText(c.path, c.text), c.text
		for _, s := range slices.Backward(text.Find(c.word, c.lexeme, Span{End: len(c.text)})) {
			got = strings.Join([]string{got[:s.Start], got[s.End:]}, "«»")
		}
		if got != c.want {
			t.Errorf("%s is found in %s", c.word, got)
		}
	}
}
