package xmlscan

// @relation(TOR-INPUT-5, scope=file)

import (
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dossier/dossier/model/diag"
)

// The limits of a document. An element costs some fifty times more memory than
// the four bytes in which it can be written, so size alone bounds too little.
const (
	MaxDepth    = 256
	MaxElements = 10_000_000
)

// Measure fails once the XML has too many elements. It keeps nothing, and is many
// times faster than a parser, so that such a file is refused early. What looks
// like a start tag in a comment or a CDATA section counts as one.
func Measure(at diag.Position, r io.Reader) error {
	_, err := io.Copy(&counter{at: at}, transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder())))
	return err
}

// A counter counts the start tags that are written to it.
type counter struct {
	at       diag.Position
	elements int
	last     byte
}

func (c *counter) Write(p []byte) (int, error) {
	for _, b := range p {
		if c.last == '<' && b != '/' && b != '!' && b != '?' {
			c.elements++
		}
		c.last = b
	}
	if c.elements > MaxElements {
		message := fmt.Sprintf("the XML has more elements than the limit of %d", MaxElements)
		return 0, diag.Problem{Position: c.at, Message: message, Remedy: "split the document"}
	}
	return len(p), nil
}

// CheckDepth is for XML that only another library parses, and so finds no other fault.
func CheckDepth(at diag.Position, text string) error {
	_, err := walk(at, newDecoder(text), &builder{wanted: Named(""), around: []string{""}})
	if problem, _ := errors.AsType[diag.Problem](err); problem.Remedy == flatten {
		return err
	}
	return nil
}

const flatten = "flatten the document"

func tooDeep(at diag.Position) error {
	message := fmt.Sprintf("elements nest deeper than the limit of %d", MaxDepth)
	return diag.Problem{Position: at, Message: message, Remedy: flatten}
}
