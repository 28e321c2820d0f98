package pades

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jung-kurt/gofpdf"

	"github.com/dossier/dossier/evidence/internal/keys"
)

// Stored signatures are checked by drawing them again, so these shapes may never change.
func TestOutlinesStayAsTheyWereStored(t *testing.T) {
	const stored = "83e3261be9843fa3df1d9fe786995316b99e793abe134dec278b069f43dd026e"
	if got := fmt.Sprintf("%x", sha256.Sum256([]byte(outlines("Łódź Жук Ωμέγα 語 א", 104, 196)))); got != stored {
		t.Errorf("the shapes have the digest %s", got)
	}
}

func TestCodesStayAsTheyWereStored(t *testing.T) {
	const stored = "a0907600aa108b85c9044f4563641df4f3f39c271e1d48682737eb1fc7a0af4b"
	drawn := codes("語", "", 4, 96) + codes("品質保証部 Жук <U+8A9E>", "team@example.com", 104, 196)
	if got := fmt.Sprintf("%x", sha256.Sum256([]byte(drawn))); got != stored {
		t.Errorf("the lines have the digest %s", got)
	}
}

func TestNoTwoNamesArePrintedAlike(t *testing.T) {
	for name, want := range map[string]string{"Жук <a>": "Жук <a>", "語": "<U+8A9E>", "<U+8A9E>": "<U+003C>U+8A9E>"} {
		if got := PrintedAs(name); got != want {
			t.Errorf("%s is printed as %s, want %s", name, got, want)
		}
	}
}

func TestSignOffsOfEveryMannerOpen(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Team Łódź 語"}, EmailAddresses: []string{"team@example.com"},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	must(err)
	certificate, err := x509.ParseCertificate(der)
	must(err)
	key, err := keys.InMemory(private, []*x509.Certificate{certificate})
	must(err)
	mark := keys.Mark{Chain: key.Chain, Role: "reviewer", Time: time.Now()}

	page := gofpdf.New("P", "pt", "A4", "")
	page.SetKeywords(Block{Left: 48, Top: 300, Rows: 2}.Keywords(), false)
	page.AddPage()
	var unsigned bytes.Buffer
	must(page.Output(&unsigned))
	d, err := Open(unsigned.Bytes(), unsigned.Len(), nil)
	must(err)
	built, err := d.Sign(t.Context(), mark, key, nil)
	must(err)
	d, err = Open(built, unsigned.Len(), []keys.Mark{mark})
	must(err)

	for how := invisible; how <= addressed; how++ {
		const room = 4096
		head, tail, _ := d.update(mark, 2*room, how)
		digest := sha256.Sum256(slices.Concat(built, head[:len(head)-1], tail[1:]))
		cms, err := signCMS(t.Context(), digest[:], key, nil)
		must(err)
		signed := slices.Concat(built, head, hex.AppendEncode(nil, append(cms, make([]byte, room-len(cms))...)), tail)
		_, err = Open(signed, unsigned.Len(), []keys.Mark{mark, mark})
		must(err)
		if strings.Contains(string(tail), fmt.Sprintf("%X", "<U+0141>")) != (how == spelt) {
			t.Errorf("manner %d spells the name, or fails to", how)
		}
	}
	signed, err := d.Sign(t.Context(), mark, key, nil)
	must(err)
	if !bytes.Contains(signed, []byte(outlines("Team Łódź <U+8A9E>", 0, 261))) ||
		!bytes.Contains(signed, fmt.Appendf(nil, "<%X>", "(team@example.com)")) {
		t.Error("a new sign-off does not draw the name and the address")
	}
}
