package pdf

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// A file is a PDF taken apart, so that its objects can be replaced.
type file struct {
	header, trailer []byte
	// objects has the body of each by its number. The first is empty.
	objects [][]byte
}

const (
	objectEnd = "\nendobj\n"
	freeEntry = "0000000000 65535 f \n"
)

var errLayout = errors.New("gofpdf's file is not laid out as expected")

// parseFile reads what gofpdf writes: objects, one cross-reference table and the trailer.
func parseFile(data []byte) (*file, error) {
	// Neither the table nor the trailer holds a user's text.
	end := bytes.LastIndex(data, []byte("\nxref\n0 ")) + 1
	_, table, hasTable := bytes.Cut(data[end:], []byte(freeEntry))
	table, trailer, hasTrailer := bytes.Cut(table, []byte("trailer\n"))
	trailer, _, hasEnd := bytes.Cut(trailer, []byte("startxref\n"))
	if end == 0 || !hasTable || !hasTrailer || !hasEnd {
		return nil, errLayout
	}
	var starts []int
	for entry := range bytes.Lines(table) {
		digits, _, _ := bytes.Cut(entry, []byte(" "))
		start, err := strconv.Atoi(string(digits))
		if err != nil || start < 0 || start >= end {
			return nil, errLayout
		}
		starts = append(starts, start)
	}
	// An object runs to the start of the next, whatever its strings hold.
	bounds := append(slices.Sorted(slices.Values(starts)), end)
	f := &file{header: data[:bounds[0]], trailer: trailer, objects: [][]byte{nil}}
	for i, start := range starts {
		at, _ := slices.BinarySearch(bounds, start)
		body, opened := bytes.CutPrefix(data[start:bounds[at+1]], fmt.Appendf(nil, "%d 0 obj\n", i+1))
		body, closed := bytes.CutSuffix(body, []byte(objectEnd))
		if !opened || !closed {
			return nil, errLayout
		}
		f.objects = append(f.objects, body)
	}
	return f, nil
}

func (f *file) bytes() []byte {
	const wrapping = len("1000000 0 obj\n" + objectEnd + freeEntry)
	size := len(f.header) + len(f.trailer) + 2*wrapping
	for _, body := range f.objects {
		size += len(body) + wrapping
	}
	data := append(make([]byte, 0, size), f.header...)
	table := fmt.Appendf(nil, "xref\n0 %d\n%s", len(f.objects), freeEntry)
	for i, body := range f.objects[1:] {
		table = fmt.Appendf(table, "%010d 00000 n \n", len(data))
		data = fmt.Appendf(data, "%d 0 obj\n", i+1)
		data = append(append(data, body...), objectEnd...)
	}
	start := len(data)
	return fmt.Appendf(append(data, table...), "trailer\n%sstartxref\n%d\n%%%%EOF\n", f.trailer, start)
}
