package pdf

import (
	"math"

	"github.com/dossier/dossier/evidence/internal/pades"
	"github.com/dossier/dossier/evidence/internal/report"
	"github.com/dossier/dossier/internal/drawing"
)

// signOffRows is the most rows that a cover keeps for later signers.
const signOffRows = 10

// approvals draws the approval block down to a height: the builder's row, and
// empty ones that each later signature fills with its own appearance.
func (w *writer) approvals(builder *report.Approval, end float64) {
	const height = pades.RowHeight
	heading := strong(9.5, drawing.Navy)
	w.lines([]line{w.label("Approvals", heading)}, left, heading)
	// A signature's place is given in whole points from the foot of the page.
	w.y = w.paper.Y - math.Floor(w.paper.Y-w.y-3)
	row := func(style look, cells ...string) {
		for i, text := range cells {
			room := float64(pades.Columns[i+1] - pades.Columns[i] - 4)
			w.write(w.fitted(text, style, room), left+float64(pades.Columns[i]), w.y+height-5)
		}
		w.y += height
		w.fill(left, w.y-0.25, w.width, 0.5, drawing.Rule)
	}
	w.fill(left, w.y, w.width, height, drawing.GreyTint)
	row(strong(small.size, drawing.Navy), "Role", "Signer", "Signed", "Certificate")
	row(small, builder.Role, builder.Name, "with the build", builder.Fingerprint[:16])
	block := pades.Block{
		Left: left, Top: int(math.Round(w.paper.Y - w.y)), Rows: max(1, min(signOffRows, int((end-w.y)/height))),
	}
	w.keywords = block.Keywords()
	for range block.Rows {
		row(small)
	}
}
