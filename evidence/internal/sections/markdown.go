package sections

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/dossier/dossier/evidence/internal/report"
)

// textChapter sets one of the kit's own texts: headings, paragraphs and lists. Its title is the chapter's.
func textChapter(anchor report.Anchor, title string, markdown []byte) *report.Section {
	chapter := part(anchor, title)
	current := chapter
	root := goldmark.DefaultParser().Parse(text.NewReader(markdown))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || node.Type() != ast.TypeBlock || node.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		words := unwrapped(string(node.Lines().Value(markdown)))
		heading, isHeading := node.(*ast.Heading)
		switch {
		case isHeading && (heading.Level == 1 || words == title):
		case isHeading:
			current = part(report.Anchor(fmt.Sprintf("%s-%d", anchor, len(chapter.Parts)+1)), words)
			chapter.Parts = append(chapter.Parts, current)
		case node.Parent().Kind() == ast.KindListItem:
			current.Blocks = append(current.Blocks, report.Paragraph{Text: inline("• " + words)})
		case node.Parent().Kind() == ast.KindBlockquote:
			current.Blocks = append(current.Blocks, report.Paragraph{Text: inline(words), Tone: report.Noted})
		default:
			current.Blocks = append(current.Blocks, report.Paragraph{Text: inline(words)})
		}
		return ast.WalkSkipChildren, nil
	})
	return chapter
}

// unwrapped joins the lines of a text, but for those that start an item or a paragraph.
func unwrapped(lines string) string {
	var kept []string
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(lines, "\n- ", "\n\n• "), "\n\n") {
		kept = append(kept, strings.Join(strings.Fields(paragraph), " "))
	}
	return strings.Join(kept, "\n")
}

// inline sets what stands between backticks as code.
func inline(words string) report.Text {
	var spans report.Text
	for i, piece := range strings.Split(words, "`") {
		span := report.Span{Text: piece}
		if i%2 == 1 {
			span.Style = report.Code
		}
		spans = append(spans, span)
	}
	return spans
}
