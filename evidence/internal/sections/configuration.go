package sections

import (
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/project"
)

func (x *index) configuration() *report.Section {
	return chapter("configuration", "Configuration index",
		part("inputs", "Files", &report.Table{
			Sheet: "Configuration index", Note: "Every file that this evidence rests on, with the digest of the bytes that were read.", Empty: "No file was read.",
			Columns: []report.Column{column("File"), filter("Read as"), column("Bytes"), column("SHA-256")},
			Rows: report.Each(x.Inputs, func(input project.Input) report.Row {
				return report.Cells(plain(input.Path), plain(string(input.Kind)), report.Count(input.Size), code(input.SHA256))
			}),
		}),
		part("passed-over", "Passed over", &report.Table{
			Sheet: "Passed over", Note: "The parts of the requirements documents that were not read as requirements.", Empty: "Nothing in the requirements documents was passed over.",
			Columns: []report.Column{column("Source"), column("What"), filter("Why")},
			Rows: report.Each(x.Project.Skipped, func(s project.Skipped) report.Row {
				return report.Cells(place(s.Position), plain(s.What), plain(s.Why))
			}),
		}))
}
