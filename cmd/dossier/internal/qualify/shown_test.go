package qualify

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"fmt"
	"slices"
	"testing"
	"testing/fstest"
)

func pdfWith(stream string) []byte {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write([]byte(stream))
	_ = w.Close()
	return fmt.Appendf(nil, "%%PDF-1.3\n1 0 obj\n<</Pages 2 0 R>>\nendobj\n"+
		"2 0 obj\n<</Kids [3 0 R] /MediaBox [0 0 100 100]>>\nendobj\n3 0 obj\n<</Contents 4 0 R>>\nendobj\n"+
		"4 0 obj\n<</Length %d>>\nstream\n%s\nendstream\nendobj\ntrailer\n<</Root 1 0 R>>\n", packed.Len(), packed.Bytes())
}

func TestAPDFShowsOnlyWhatIsOnItsPages(t *testing.T) {
	data := pdfWith("BT\n50 20 Td(\x00c)Tj\n0 30 Td(\x00\\))Tj\n-40 1 Td(\x00a)Tj\nET\nBT\n10 -5 Td(\x00x)Tj\nET\n")
	lines, err := pdfLines(data)
	if err != nil || !slices.Equal(lines, []string{"a )", "c"}) {
		t.Errorf("found %q, %v", lines, err)
	}
	for end := range bytes.Index(data, []byte("/Root")) {
		if _, err := pdfLines(data[:end]); err == nil {
			t.Errorf("its first %d bytes are read", end)
		}
	}
}

func TestAWorkbookShowsNothingThatIsHidden(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	_ = archive.AddFS(fstest.MapFS{
		"xl/workbook.xml": {Data: []byte(`<workbook><sheets>
			<sheet name="A" id="1"/><sheet name="B" id="1" state="hidden"/></sheets></workbook>`)},
		"xl/_rels/workbook.xml.rels": {Data: []byte(`<r><Relationship Id="1" Target="a.xml"/></r>`)},
		"xl/sharedStrings.xml":       {Data: []byte(`<sst><si><r><t>fai</t></r><r><t>led</t></r></si></sst>`)},
		"xl/a.xml": {Data: []byte(`<worksheet><sheetData>
			<row><c><is><t>HLR-1</t></is></c><c/><c t="s"><v>0</v></c><c><v>2</v></c></row>
			<row hidden="1"><c><v>3</v></c></row></sheetData></worksheet>`)},
	})
	_ = archive.Close()
	lines, err := workbookLines(packed.Bytes())
	if err != nil || !slices.Equal(lines, []string{"A: HLR-1 failed 2"}) {
		t.Errorf("found %q, %v", lines, err)
	}
}
