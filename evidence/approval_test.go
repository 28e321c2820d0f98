package evidence

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/jung-kurt/gofpdf"

	"github.com/dossier/dossier/evidence/internal/pades"
)

func TestSignOffsFillTheApprovalBlock(t *testing.T) {
	page := gofpdf.New("P", "pt", "A4", "")
	page.SetKeywords(pades.Block{Left: 48, Top: 300, Rows: 2}.Keywords(), false)
	page.AddPage()
	var out bytes.Buffer
	noError(t, page.Output(&out))
	draft := draftFiles(t, "text")
	draft["report.pdf"] = out.Bytes()
	team := issue(t, "Team 語", nil)
	stages := signedBy(t, draft, team.as("author"), team.as("reviewer"), team.as("quality"), team.as("customer"))
	last := stages[len(stages)-1]
	wantFaults(t, verifyFiles(t, last, &Policy{Trust: certificatesOf(team)}))

	drawn := func(text string) string { return fmt.Sprintf("<%X> Tj", text) }
	signed := string(last["report.pdf"])
	for text, want := range map[string]int{
		"author": 0, "reviewer": 1, "quality": 1, "Team <U+8A9E>": 2, "customer": 0, "2 more sign-offs": 1,
	} {
		if got := strings.Count(signed, drawn(text)); got != want {
			t.Errorf("%q is drawn %d times, want %d", text, got, want)
		}
	}
	if bytes.Contains(last["ism.pdf"], []byte("/AP")) {
		t.Error("a document with no block has a visible signature")
	}

	// The row is held against the manifest before the signature over it is looked at.
	in, err := inspect(filesShelf(last))
	noError(t, err)
	changed := strings.Replace(signed, drawn("reviewer"), drawn("approver"), 1)
	_, err = openSignable("report.pdf", []byte(changed), out.Len(), in.marks())
	refused(t, err, "signature 2 is not just that signature")
}
