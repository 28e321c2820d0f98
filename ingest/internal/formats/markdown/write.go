package markdown

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/model/diag"
)

// Write gives items as a document. parents lists the IDs of an item's parents.
// It refuses the items that would not be read back as they are.
func Write(items []document.Item, parents func(*document.Item) []string) ([]byte, error) {
	const deepest = 5
	var (
		out      bytes.Buffer
		problems diag.List
	)
	items = slices.Clone(items)
	for i := range items {
		if path := items[i].Section; len(path) > deepest {
			items[i].Section = append(slices.Clone(path[:deepest-1]), strings.Join(path[deepest-1:], " > "))
		}
	}
	enter := func(path []string) {
		name := cmp.Or(oneLine(path[len(path)-1]), "Untitled")
		if id, _ := opening(name); id != "" || reqtraqID.MatchString(name) {
			name = "Section " + name
		}
		fmt.Fprintf(&out, "%s %s\n\n", strings.Repeat("#", len(path)), name)
	}
	document.Walk(items, enter, func(int) {}, func(i int) {
		item := &items[i]
		if id, rest := document.CutID(item.ID); id == "" || rest != "" {
			problems.Add(item.Position, fmt.Sprintf("%q cannot be an ID in Markdown, where it is one word that starts with a letter and holds a digit", item.ID),
				"convert to xml instead, or rename it")
			return
		}
		text, attributes := block(item, parents(item))
		back, err := Read(document.Input{Data: []byte(text)})
		if err != nil || len(back.Items) != 1 || len(back.Items[0].Attributes) != attributes || essence(back.Items[0].Text) != essence(item.Text) {
			problems.Add(item.Position, item.ID+" would not be read back from Markdown as it is", "convert to xml instead")
		}
		out.WriteString(text)
	})
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), problems.Err()
}

// essence is a text without the white space and escapes that writing may change.
func essence(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\\' || unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
}

func oneLine(text string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "<!--", `<\!--`)
}

// block writes one item, and counts the attributes in it.
func block(item *document.Item, parents []string) (text string, attributes int) {
	var b strings.Builder
	b.WriteString(strings.Repeat("#", len(item.Section)+1) + " " + item.ID)
	if item.Title != "" {
		b.WriteString(": " + oneLine(item.Title))
	}
	b.WriteByte('\n')
	list := slices.DeleteFunc(slices.Clone(item.Attributes), func(a document.Attribute) bool { return a.Key == document.ParentsKey })
	if len(parents) > 0 {
		list = slices.Insert(list, 0, document.Attribute{Key: document.ParentsKey, Value: strings.Join(parents, ", ")})
	}
	for _, a := range list {
		fmt.Fprintf(&b, "- %s: %s\n", plainKey(a.Key), strings.ReplaceAll(escaped(a.Value, true), "\n", "\n  "))
	}
	if text := escaped(item.Text, false); text != "" {
		if len(list) > 0 {
			b.WriteByte('\n')
		}
		b.WriteString(text + "\n")
	}
	return b.String() + "\n", len(list)
}

// plainKey makes another tool's name for a field into a key.
func plainKey(key string) string {
	if isKey(key) && !strings.ContainsAny(key, ":*`") && !strings.HasSuffix(key, "_") {
		return key
	}
	key = strings.Join(strings.FieldsFunc(key, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
	if !isKey(key) || document.KnownKey(key) != "" {
		key = "Field " + key
	}
	return strings.TrimSpace(strings.ToValidUTF8(key[:min(len(key), maxKey)], ""))
}

// escaped puts a backslash before whatever in a text would be read as structure.
func escaped(text string, inList bool) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i := 0; i < len(lines); i++ {
		content := strings.TrimLeft(lines[i], " \t")
		lead := lines[i][:len(lines[i])-len(content)]
		if fence := openingFence(content); fence != "" {
			end := slices.IndexFunc(lines[i+1:], func(l string) bool { return closes(unindented(l), fence) })
			if end >= 0 && !inList {
				i += end + 1
				continue
			}
			content = strings.Replace(content, fence, `\`+fence, 1)
		}
		if _, isHeading := atx(line{text: content}); isHeading && indent(lead) < 4 || isUnderline(content) || isRule(content) {
			content = `\` + content
		}
		if key, _, ok := attributeItem(line{text: content}); ok && (i == 0 && !inList || inList && document.KnownKey(key) != "") {
			content = strings.Replace(content, ":", `\:`, 1)
		}
		lines[i] = lead + withoutCommentSigns(content)
	}
	return strings.Join(lines, "\n")
}

// withoutCommentSigns escapes what would open a comment. A string stays as it is,
// since a backslash would become a part of its value.
func withoutCommentSigns(text string) string {
	if !strings.Contains(text, "<!--") {
		return text
	}
	var b strings.Builder
	quotes := quotations{line: text}
	for i, c := range text {
		b.WriteRune(c)
		if !quotes.holds(i) && strings.HasPrefix(text[i:], "<!--") {
			b.WriteByte('\\')
		}
	}
	return b.String()
}
