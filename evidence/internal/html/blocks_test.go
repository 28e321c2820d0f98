package html

import (
	"net/url"
	"strings"
	"testing"

	"github.com/dossier/dossier/evidence/internal/report"
)

func TestBackticksMarkCodeInProseAlone(t *testing.T) {
	for want, text := range map[string]report.Text{
		"<code>a &lt; b</code> and <code>$1</code>.": report.Plain("`a < b` and `$1`."),
		"<code>a`b</code>":                           report.Plain("``a`b``"),
		"cut <code>kernel_st…</code>":                report.Plain("cut `kernel_st…"),
		"one ` alone&#10;and ` another":              report.Plain("one ` alone\nand ` another"),
		"`a value`":                                  report.Verbatim("`a value`"),
		"<code>s := `raw`</code>":                    report.Styled(report.Code, "s := `raw`"),
	} {
		var p page
		p.cell(text)
		if p.String() != want {
			t.Errorf("%q is written as %q, not %q", text, p.String(), want)
		}
	}
}

func TestAddressesAreEscapedAsQueriesAre(t *testing.T) {
	for b := range 256 {
		anchor := "case/" + string([]byte{byte(b)})
		want := strings.ReplaceAll(url.QueryEscape(anchor), "%2F", "/")
		if got := address(report.Anchor(anchor)); got != want {
			t.Errorf("%q is written as %q, not %q", anchor, got, want)
		}
	}
}
