package workbook

import (
	"cmp"

	"github.com/xuri/excelize/v2"

	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

const (
	fontFamily = "Arial"
	fontSize   = 10.0
)

// A role is the part that a cell plays on its sheet.
type role int

const (
	dataRole role = iota
	nameRole
	headerRole
	titleRole
	bannerRole
	proseRole
	noteRole
)

// A style is the look of a cell.
type style struct {
	role                     role
	size                     float64
	tone                     report.Tone
	bold, total, link, right bool
	// format is that of a number.
	format string
	// filter is set for a header that has a filter's button.
	filter bool
}

func (s style) points() float64 { return cmp.Or(s.size, fontSize) }

// style returns the workbook's number for a look.
func (b *book) style(look style) int {
	if id, ok := b.styles[look]; ok {
		return id
	}
	ink, fill := drawing.Ink, drawing.Colour(0)
	format := excelize.Style{
		Font:      &excelize.Font{Family: fontFamily, Size: look.points(), Bold: look.bold || look.total},
		Alignment: &excelize.Alignment{Horizontal: "left", Vertical: "top", WrapText: true},
	}
	switch look.role {
	case nameRole, noteRole:
		ink = drawing.Grey
	case headerRole, bannerRole:
		ink, fill, format.Font.Bold, format.Alignment.Vertical = drawing.White, drawing.Navy, true, "center"
	case titleRole:
		ink, format.Font.Bold, format.Alignment.Vertical = drawing.Navy, true, "center"
	}
	if look.role == dataRole || look.role == nameRole {
		for _, side := range []string{"left", "right", "top", "bottom"} {
			format.Border = append(format.Border, excelize.Border{Type: side, Color: drawing.Rule.String(), Style: 1})
		}
	}
	switch {
	case look.tone != report.NoTone:
		ink, fill = look.tone.Ink(), look.tone.Tint()
	case look.total:
		fill = drawing.GreyTint
	}
	if look.link {
		ink, format.Font.Underline = drawing.Blue, "single"
	}
	if look.right {
		format.Alignment.Horizontal, format.Alignment.Indent = "right", 1
	}
	if look.format != "" {
		// LibreOffice indents only some of the numbers in a column, so their format leaves the room.
		format.CustomNumFmt, format.Alignment.Indent = new(look.format+"_0_0"), 0
	}
	if look.right && look.filter {
		format.Alignment.Indent = 2 // clear of the filter's button
	}
	format.Font.Color = ink.String()
	if fill != 0 {
		format.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{fill.String()}}
	}
	id, err := b.file.NewStyle(&format)
	b.check(err)
	b.styles[look] = id
	return id
}
