package main

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/xuri/excelize/v2"
)

func init() {
	scriptCommands["mkxlsx"] = makeWorkbook
	scriptCommands["mkdocx"] = makeWordFile
	scriptCommands["requirements"] = listRequirements
	scriptCommands["saveas"] = saveAs
}

// saveAs is "saveas OUT IN [FLAG...]": LibreOffice converts a file. Calc and
// Writer are installed separately, so $SOFFICE names the program only if it wrote
// the file, and "[!exec:$SOFFICE] skip" covers every way in which it can be absent.
func saveAs(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec("soffice", slices.Concat(args[2:], []string{"--headless", "--convert-to", filepath.Ext(args[0])[1:], args[1]})...)
	if err == nil {
		_, err = os.Stat(ts.MkAbs(args[0]))
	}
	if ts.Setenv("SOFFICE", "soffice"); err != nil {
		ts.Logf("%v", err)
		ts.Setenv("SOFFICE", "")
	}
}

// makeWorkbook is "mkxlsx OUT CSV...": a sheet for each file, by its name.
func makeWorkbook(ts *testscript.TestScript, _ bool, args []string) {
	book := excelize.NewFile()
	for _, name := range args[1:] {
		sheet := strings.TrimSuffix(filepath.Base(name), ".csv")
		_, err := book.NewSheet(sheet)
		ts.Check(err)
		r := csv.NewReader(strings.NewReader(ts.ReadFile(name)))
		r.FieldsPerRecord = -1
		rows, err := r.ReadAll()
		ts.Check(err)
		for i := range rows {
			ts.Check(book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &rows[i]))
		}
	}
	ts.Check(book.SaveAs(ts.MkAbs(args[0])))
}

// makeWordFile is "mkdocx OUT TEXT": a paragraph for each line.
func makeWordFile(ts *testscript.TestScript, _ bool, args []string) {
	body := ""
	for line := range strings.Lines(ts.ReadFile(args[1])) {
		body += "<p><r><t>" + html.EscapeString(strings.TrimSpace(line)) + "</t></r></p>"
	}
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for name, content := range map[string]string{
		"_rels/.rels":       `<Relationships><Relationship Type="x/officeDocument" Target="word/document.xml"/></Relationships>`,
		"word/document.xml": "<document><body>" + body + "</body></document>",
	} {
		w, err := z.Create(name)
		ts.Check(err)
		_, err = w.Write([]byte(content))
		ts.Check(err)
	}
	ts.Check(z.Close())
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), out.Bytes(), 0o666))
}

// listRequirements is "requirements DIR": from "dossier trace", a sorted line for
// each requirement with what no format may change, and then the totals.
func listRequirements(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("dossier", "-C", args[0], "trace", "--format", "json"))
	var trace struct {
		Requirements []struct {
			ID, Level, Title, Text, Template, Verification, Rationale string
			Derived                                                   bool
			Parents, Children                                         []string
		}
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &trace))
	var lines []string
	links := 0
	for _, r := range trace.Requirements {
		r.Text = strings.Join(strings.Fields(strings.ReplaceAll(r.Text, `\`, "")), " ")
		r.Rationale = strings.Join(strings.Fields(strings.ReplaceAll(r.Rationale, `\`, "")), " ")
		lines, links = append(lines, fmt.Sprintf("%v\n", r)), links+len(r.Parents)
	}
	slices.Sort(lines)
	_, _ = fmt.Fprintf(ts.Stdout(), "%s%d requirements, %d links\n", strings.Join(lines, ""), len(lines), links)
}
