// Package html renders a report as one page that needs no server and no network.
//
// All content is made here. The page's script shows, hides, pages and
// filters it, and reads values off plots.
//
// Rows past a table's first page, and the entries, wait as lines of
// inert text, so that a large report costs the browser little until it is read.
package html

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/dossier/dossier/evidence/internal/report"
)

var (
	//go:embed page.css
	styles string
	//go:embed tables.js
	tablesScript string
	//go:embed entries.js
	entriesScript string
	//go:embed plots.js
	plotsScript string
	//go:embed search.js
	searchScript string
	//go:embed page.js
	pageScript string

	// script ends with the part that starts it.
	script = `"use strict";` + "\n" + tablesScript + entriesScript + plotsScript + searchScript + pageScript
)

// A page is the file being written.
type page struct {
	bytes.Buffer
	ctx       context.Context
	plainSize int
	// start is how much of the file at least comes before, where this is a part of it.
	start int
	// compressed is set for a page that would be larger than plainSize.
	compressed bool
	// isInert is set within inert text, which cannot hold more of the kind.
	isInert bool
	// The spans of a cell, a block of inert text and its compressor are kept to be used again.
	spans      report.Text
	chunk      bytes.Buffer
	compressor *gzip.Writer
	level      int
	// chunks counts the blocks of inert text, and hasPicture tells of the entry being written.
	chunks     int
	hasPicture bool
}

// Render returns the page. If it would have more than plainSize bytes, its inert
// text is compressed.
func Render(ctx context.Context, document *report.Document, plainSize int) ([]byte, error) {
	p := &page{ctx: ctx, plainSize: plainSize}
	p.document(document)
	if p.Len() > plainSize {
		p = &page{ctx: ctx, compressed: true}
		p.document(document)
	}
	return p.Bytes(), ctx.Err()
}

// stopped reports whether what is being written will be thrown away.
func (p *page) stopped() bool { return p.ctx.Err() != nil || !p.compressed && p.Len() > p.plainSize }

func (p *page) document(document *report.Document) {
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
}

func (p *page) printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

func (p *page) join(markup ...string) {
	for _, each := range markup {
		p.WriteString(each)
	}
}

// element writes text between two pieces of markup.
func (p *page) element(before, text, after string) {
	p.Write(append(appendEscaped(append(p.AvailableBuffer(), before...), text), after...))
}

// palette gives the style sheet the colours of the tones.
func palette() string {
	var b strings.Builder
	for tone := report.NoTone; tone <= report.Neutral; tone++ {
		fmt.Fprintf(&b, ".%s{--tone:%s;--tint:%s}\n", tone, tone.Ink(), tone.Tint())
	}
	return b.String()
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

// entries writes two lines for each entry, with tabs between their fields. Its head
// has what lists and threads show, and says in which block of inert text its body
// is, so that a browser inflates only those that are read.
func (p *page) entries(document *report.Document) {
	p.chunks = 0
	p.WriteString(`<div id="bodies" hidden>`)
	heads := &page{ctx: p.ctx, compressed: p.compressed, start: p.Len()}
	heads.inert(func(endHead func()) {
		p.inert(func(endBody func()) {
			for entry := range document.Entries {
				if p.stopped() {
					return
				}
				p.body(&entry)
				heads.Write(p.appendHead(heads.AvailableBuffer(), &entry))
				endBody()
				endHead()
			}
		})
	})
	p.WriteString(`</div><div id="entries" hidden>`)
	p.Write(heads.Bytes())
	p.WriteString("</div>\n")
}

func (p *page) body(entry *report.Entry) {
	p.hasPicture = false
	p.Write(append(appendAddress(p.AvailableBuffer(), entry.Anchor), '\t'))
	p.blocks(entry.Blocks)
	p.WriteByte('\t')
	p.blocks(entry.Details)
}

// appendHead writes the head of the entry whose body was written last.
func (p *page) appendHead(to []byte, entry *report.Entry) []byte {
	text := func(field string) { to = append(appendEscaped(to, field), '\t') }
	addresses := func(anchors ...report.Anchor) {
		for i, anchor := range anchors {
			if i > 0 {
				to = append(to, ' ')
			}
			to = appendAddress(to, anchor)
		}
		to = append(to, '\t')
	}
	addresses(entry.Anchor)
	text(entry.Kind)
	text(entry.Name)
	to = append(appendProse(to, entry.Title), '\t')
	text(entry.Status.Tone.String())
	text(entry.Status.String())
	text(entry.Unit)
	addresses(entry.Up...)
	addresses(entry.Down...)
	text(strings.Join(entry.Aliases, " "))
	text(strconv.Itoa(p.chunks))
	return strconv.AppendBool(to, p.hasPicture)
}
