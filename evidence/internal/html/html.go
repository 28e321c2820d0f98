// Package html renders a report as one page that needs no server and no network.
//
// All markup is made here. The page's script only shows, hides, pages and
// filters it. Rows past a table's first page, and the entries, wait as lines of
// inert text, so that a large report costs the browser little until it is read.
package html

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"

	"github.com/dossier/dossier/evidence/internal/report"
)

var (
	//go:embed page.css
	styles string
	//go:embed page.js
	script string
)

// A page is the file being written.
type page struct {
	bytes.Buffer
	ctx       context.Context
	plainSize int
	// isInert is set within inert text, which cannot hold more of the kind.
	isInert bool
	chunk   []byte
}

// Render returns the page. Once it has plainSize bytes, further inert text is
// compressed.
func Render(ctx context.Context, document *report.Document, plainSize int) ([]byte, error) {
	p := &page{ctx: ctx, plainSize: plainSize}
	// The policy lets the page load nothing, and run no script but its own.
	digest := sha256.Sum256([]byte(script))
	p.printf(`<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'">
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="generator" content="%s">
<title>%s</title><link rel="icon" href="data:,">
<style>%s%s</style></head><body>
<a class="skip" href="#content">Skip to the content</a>
`, base64.StdEncoding.EncodeToString(digest[:]), escape(document.Tool), escape(document.Project+": "+document.Title), palette(), styles)
	p.banner(document)
	p.navigation(document.Sections)
	p.WriteString(`<main id="content" tabindex="-1"><noscript><p class="callout doubtful">Scripts are turned off, so long tables show their first rows only. The workbook has them whole.</p></noscript>` + "\n")
	for i, section := range document.Sections {
		p.section(section, i == 0, &document.Cover)
	}
	p.WriteString(`<section id="view" hidden></section>`)
	p.printf("<footer><span>%s</span><span>%s</span><span>%s</span></footer></main>\n", escape(document.Reference), escape(document.Source), escape(document.Marking))
	p.entries(document)
	p.printf("<script>%s</script>\n</body></html>\n", script)
	return p.Bytes(), ctx.Err()
}

func (p *page) printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

// palette gives the style sheet the colours of the tones.
func palette() string {
	var b strings.Builder
	for tone := report.NoTone; tone <= report.Neutral; tone++ {
		fmt.Fprintf(&b, ".%s{--tone:%s;--tint:%s}\n", tone, tone.Ink(), tone.Tint())
	}
	return b.String()
}

// address returns an anchor as it stands after the # of a link.
func address(anchor report.Anchor) string {
	return strings.ReplaceAll(url.QueryEscape(string(anchor)), "%2F", "/")
}

func (p *page) banner(document *report.Document) {
	p.WriteString("<header>")
	if document.Logo != nil {
		p.printf(`<img alt="Logo" src="data:image/png;base64,%s">`, base64.StdEncoding.EncodeToString(document.Logo))
	}
	p.printf(`<a class="home" href="#%s"><b>%s</b> <span>%s</span></a>`, address(document.Sections[0].Anchor), escape(document.Project), escape(document.Title))
	if document.Marking != "" {
		p.printf(`<span class="marking">%s</span>`, escape(document.Marking))
	}
	if document.Unsigned {
		p.WriteString(`<span class="unsigned">` + report.UnsignedMark + `</span>`)
	}
	p.WriteString(`<form role="search"><input id="search" type="search" autocomplete="off" aria-label="Search the package" placeholder="Search IDs and text  ( / )"></form></header>` + "\n")
}

func (p *page) navigation(sections []*report.Section) {
	item := func(s *report.Section) {
		p.printf(`<li><a href="#%s"><span>%s</span>%s</a>`, address(s.Anchor), s.Number, escape(s.Title))
	}
	p.WriteString(`<nav aria-label="Contents"><ol>`)
	for _, section := range sections {
		item(section)
		if len(section.Parts) > 0 {
			p.WriteString("<ol>")
			for _, part := range section.Parts {
				item(part)
			}
			p.WriteString("</ol>")
		}
	}
	p.WriteString("</ol></nav>\n")
}

func (p *page) section(section *report.Section, first bool, cover *report.Cover) {
	p.printf(`<section class="chapter" id="%s"><h1 tabindex="-1"><span>%s</span> %s</h1>`+"\n", address(section.Anchor), section.Number, escape(section.Title))
	p.blocks(section.Blocks)
	if first {
		p.blocks([]report.Block{report.Heading{Text: "About this document"}, cover.Facts, report.Paragraph{Text: report.Styled(report.Muted, cover.Notice)}})
	}
	for _, part := range section.Parts {
		p.printf(`<h2 id="%s" tabindex="-1"><span>%s</span> %s</h2>`+"\n", address(part.Anchor), part.Number, escape(part.Title))
		p.blocks(part.Blocks)
	}
	p.WriteString("</section>\n")
}

// entries writes a line for each entry, with tabs between its fields.
func (p *page) entries(document *report.Document) {
	addresses := func(anchors []report.Anchor) string {
		list := make([]string, len(anchors))
		for i, anchor := range anchors {
			list[i] = address(anchor)
		}
		return strings.Join(list, " ")
	}
	p.WriteString(`<div id="entries" hidden>`)
	p.inert(func(endLine func()) {
		for entry := range document.Entries {
			if p.ctx.Err() != nil {
				return
			}
			for _, field := range []string{address(entry.Anchor), escape(entry.Kind), escape(entry.Name), escape(entry.Title),
				entry.Status.Tone.String(), escape(entry.Status.String()), escape(entry.Unit), addresses(entry.Up), addresses(entry.Down)} {
				p.WriteString(field)
				p.WriteByte('\t')
			}
			p.blocks(entry.Blocks)
			endLine()
		}
	})
	p.WriteString("</div>\n")
}
