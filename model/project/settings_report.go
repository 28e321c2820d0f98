package project

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/dossier/dossier/model/diag"
)

// maxReportText is the length of a text that stands on every page. A printed
// sheet's header holds 255 characters, in which some count twice.
const maxReportText = 100

// ReportSettings is the table [report].
type ReportSettings struct {
	Title          string `toml:"title"`
	DocumentNumber string `toml:"document_number"`
	Revision       string `toml:"revision"`
	// Marking stands on every page, such as "Company confidential".
	Marking string `toml:"marking"`
	// Paper is "A4" or "Letter", in any letter case.
	Paper string `toml:"paper"`
	// Logo and Font are files of the project.
	Logo string `toml:"logo"`
	Font string `toml:"font"`
	// OmitListings leaves the text of the code out of the listings, which keep each line's number and coverage.
	OmitListings bool `toml:"omit_listings"`
}

// Letter reports whether the paper is US Letter, and not A4.
func (r ReportSettings) Letter() bool { return strings.EqualFold(r.Paper, "Letter") }

// ReportPath returns the value of logo or font as a path of the tree.
func ReportPath(setting string) string { return path.Clean(strings.ReplaceAll(setting, `\`, "/")) }

func (s *Settings) checkReport(problems *diag.List) {
	r := s.Report
	if r.Paper != "" && !r.Letter() && !strings.EqualFold(r.Paper, "A4") {
		problems.Add(s.At("report.paper"), fmt.Sprintf("unknown paper size %q", r.Paper),
			`write paper = "A4" or "Letter"`)
	}
	for _, text := range []struct {
		key, value string
		limit      int
	}{
		{"title", r.Title, maxReportText},
		{"marking", r.Marking, maxReportText},
		{"document_number", r.DocumentNumber, maxReportText * 0.6},
		{"revision", r.Revision, maxReportText * 0.2},
	} {
		hasControl := strings.ContainsFunc(text.value, func(r rune) bool { return r < ' ' })
		if utf8.RuneCountInString(text.value) > text.limit || hasControl {
			problems.Add(s.At("report."+text.key), text.key+" does not fit on a line of every page",
				fmt.Sprintf("keep it to one line of at most %d characters", text.limit))
		}
	}
	for _, file := range []struct{ key, path string }{{"logo", r.Logo}, {"font", r.Font}} {
		if name := ReportPath(file.path); !fs.ValidPath(name) || strings.Contains(name, ":") {
			problems.Add(s.At("report."+file.key),
				fmt.Sprintf("the %s %q lies outside the project", file.key, file.path),
				"commit the file, and give its path from the folder of "+SettingsFile)
		}
	}
}
