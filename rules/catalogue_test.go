package rules

import (
	"os"
	"strings"
	"testing"
)

func TestTheManualNamesEveryRule(t *testing.T) {
	manual, err := os.ReadFile("../docs/audit.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range catalogue {
		if !strings.Contains(string(manual), "`"+string(r.name)+"`") {
			t.Errorf("docs/audit.md does not name %s", r.name)
		}
	}
}
