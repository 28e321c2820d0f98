package qualify

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// This file reads as much of PDF as dossier writes: plain objects, one list of pages, and characters of two bytes.
// It shares nothing with the code that writes it.

// A pdfObject is a dictionary, and the stream that may follow it.
type pdfObject struct {
	dictionary string
	stream     []byte
}

// pdfLines returns the text of each page in turn, a line for each baseline.
func pdfLines(data []byte) ([]string, error) {
	objects := pdfObjects(data)
	root := objects[lastMatch(`/Root (\d+) 0 R`, string(data))]
	pages := objects[lastMatch(`/Pages (\d+) 0 R`, root.dictionary)]
	kids := regexp.MustCompile(`(\d+) 0 R`).FindAllStringSubmatch(lastMatch(`/Kids ?\[([^\]]*)\]`, pages.dictionary), -1)
	if len(kids) == 0 {
		return nil, errors.New("it has no pages")
	}
	var lines []string
	for i, kid := range kids {
		page := objects[kid[1]]
		contents := objects[lastMatch(`/Contents (\d+) 0 R`, page.dictionary)]
		inflated, err := zlib.NewReader(bytes.NewReader(contents.stream))
		var stream []byte
		if err == nil {
			stream, err = io.ReadAll(inflated)
		}
		if err != nil {
			return nil, fmt.Errorf("page %d: %w", i+1, err)
		}
		box := numbers(lastMatch(`/MediaBox ?\[([^\]]*)\]`, pages.dictionary+page.dictionary))
		if len(box) != 4 {
			return nil, fmt.Errorf("page %d has no size", i+1)
		}
		offPage := func(r textRun) bool { return r.x < box[0] || r.y < box[1] || r.x > box[2] || r.y > box[3] }
		lines = append(lines, byBaseline(slices.DeleteFunc(textRuns(stream), offPage))...)
	}
	return lines, nil
}

// lastMatch returns the group of a pattern where it matches last, or nothing.
func lastMatch(pattern, text string) string {
	all := regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1)
	if len(all) == 0 {
		return ""
	}
	return all[len(all)-1][1]
}

func numbers(text string) (all []float64) {
	for word := range strings.FieldsSeq(text) {
		number, _ := strconv.ParseFloat(word, 64)
		all = append(all, number)
	}
	return all
}

// pdfObjects holds objects by their number. One that a signature has added takes the place of the earlier.
func pdfObjects(data []byte) map[string]pdfObject {
	head := regexp.MustCompile(`(?s)(\d+) 0 obj\s(.*?)\s(endobj|stream\r?\n)`)
	objects := map[string]pdfObject{}
	for {
		at := head.FindSubmatchIndex(data)
		if at == nil {
			return objects
		}
		object := pdfObject{dictionary: string(data[at[4]:at[5]])}
		length, _ := strconv.Atoi(lastMatch(`/Length (\d+)`, object.dictionary))
		end := at[1]
		if data[at[6]] == 's' {
			end += min(length, len(data)-end)
		}
		object.stream = data[at[1]:end]
		objects[string(data[at[2]:at[3]])] = object
		data = data[end:]
	}
}

// A textRun is some text, and where it starts. The page is measured from its foot.
type textRun struct {
	x, y float64
	text string
}

// textRuns follows the operators of a page that start, place and show text.
func textRuns(stream []byte) []textRun {
	var runs []textRun
	var x, y float64
	var words []string
	for len(stream) > 0 {
		if stream[0] == '(' {
			var text string
			text, stream = pdfString(stream[1:])
			words = append(words, text)
			continue
		}
		end := bytes.IndexAny(stream, " \n(")
		if end < 0 {
			end = len(stream)
		}
		word := string(stream[:end])
		stream = stream[max(end, 1):]
		switch {
		case word == "":
		case word == "BT":
			x, y = 0, 0
		case word == "Td" && len(words) >= 2:
			across, _ := strconv.ParseFloat(words[len(words)-2], 64)
			up, _ := strconv.ParseFloat(words[len(words)-1], 64)
			x += across
			y += up
		case word == "Tj" && len(words) >= 1:
			runs = append(runs, textRun{x: x, y: y, text: words[len(words)-1]})
		default:
			words = append(words, word)
		}
	}
	return runs
}

// pdfString reads a string up to its closing parenthesis.
func pdfString(stream []byte) (text string, rest []byte) {
	var coded []byte
	for len(stream) > 1 && stream[0] != ')' {
		b := stream[0]
		if b == '\\' {
			stream = stream[1:]
			b = stream[0]
			if b == 'r' {
				b = '\r'
			}
		}
		coded = append(coded, b)
		stream = stream[1:]
	}
	var units []uint16
	for i := 0; i+1 < len(coded); i += 2 {
		units = append(units, uint16(coded[i])<<8|uint16(coded[i+1]))
	}
	return string(utf16.Decode(units)), stream[min(1, len(stream)):]
}

// byBaseline joins the runs that stand side by side, from the top of the page down.
func byBaseline(runs []textRun) (lines []string) {
	// Type of two sizes in one row differs by less than this, in points.
	const slack = 2.5
	slices.SortStableFunc(runs, func(a, b textRun) int { return cmp.Compare(b.y, a.y) })
	for len(runs) > 0 {
		n := 1
		for n < len(runs) && runs[0].y-runs[n].y < slack {
			n++
		}
		slices.SortStableFunc(runs[:n], func(a, b textRun) int { return cmp.Compare(a.x, b.x) })
		var texts []string
		for _, run := range runs[:n] {
			texts = append(texts, run.text)
		}
		lines = append(lines, asLine(texts))
		runs = runs[n:]
	}
	return lines
}
