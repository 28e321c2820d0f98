package xmlscan

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/dossier/dossier/internal/diag"
)

// The depth is exact whatever stands between the tags, and wherever reads end.
func TestMeasureDepth(t *testing.T) {
	const level = `<a b="x/>" c='"'>some > text<e f="g"/><!-- <h> --><![CDATA[<i>]]><?j k?><l></l>`
	for depth, refused := range map[int]bool{MaxDepth - 1: false, MaxDepth: true} {
		text := strings.Repeat(level, depth)
		for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			if err := Measure(diag.Position{}, r); (err != nil) != refused {
				t.Errorf("%d levels with children: %v", depth, err)
			}
		}
	}
}

func TestMeasureElements(t *testing.T) {
	err := Measure(diag.Position{}, strings.NewReader(strings.Repeat("<r/>", MaxElements+1)))
	if err == nil || !strings.Contains(err.Error(), "more elements than the limit") {
		t.Error(err)
	}
}
