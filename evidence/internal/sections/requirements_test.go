package sections

import (
	"strings"
	"testing"
)

func TestOnlyLinesThatAMarginBrokeAreJoined(t *testing.T) {
	long := strings.Repeat("word ", 14) + "word"
	if got := reflowed(long + "\ngoes on."); got != long+" goes on." {
		t.Errorf("not joined: %q", got)
	}
	for _, text := range []string{
		"short\nlines", long + "\n- item", long + "\na) item", long + "\n1. item", long + ":\nA = 1", long + "\n\nNext",
		long + "\n  set in",
	} {
		if got := reflowed(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
