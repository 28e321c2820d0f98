package modelfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
)

var (
	actsHeading  = lazy.Regexp(`^\[([A-Za-z ]+)\]\s*(--.*)?$`)
	actsSections = []string{"system", "parameter", "relation", "constraint", "test set"}
)

// acts reads the text format of ACTS. Its sections may come in any order.
func (r *reader) acts(text string) {
	sections, current := map[string][]span{}, ""
	for _, line := range lines(r.path, text) {
		line = line.trim()
		heading := actsHeading.FindStringSubmatch(line.text)
		switch {
		case line.text == "" || strings.HasPrefix(line.text, "--"):
		case heading != nil:
			current = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(heading[1])), "s")
			if !slices.Contains(actsSections, current) {
				r.fail(line.at, "the section ["+heading[1]+"] is not known", "use [System], [Parameter], [Relation], [Constraint] or [Test Set]")
			}
		case current == "":
			r.fail(line.at, "the line is in no section", "move it under a heading, or start it with -- to make it a comment")
		default:
			sections[current] = append(sections[current], line)
		}
	}
	for _, line := range sections["system"] {
		key, name, _ := line.cut(":")
		if r.model.Name = name.text; !strings.EqualFold(key.text, "Name") {
			r.fail(line.at, "[System] holds only a name", `write "Name: TEXT", and parameters under [Parameter]`)
		}
	}
	for _, line := range sections["parameter"] {
		r.actsParameter(line)
	}
	for _, line := range sections["relation"] {
		r.actsRelation(line)
	}
	for _, line := range sections["constraint"] {
		r.actsConstraint(line)
	}
	r.actsTests(sections["test set"])
}

func (r *reader) actsParameter(line span) {
	head, list, ok := line.cut(":")
	name, kind, typed := head.cut("(")
	if !ok || typed && !strings.HasSuffix(kind.text, ")") {
		r.fail(line.at, "the parameter cannot be read", `write "Name (enum) : value, value"`)
		return
	}
	if kind.text = strings.TrimSpace(strings.TrimSuffix(kind.text, ")")); !typed {
		kind.text = "enum"
	}
	if strings.Contains(list.text, ";") {
		r.fail(list.at, "the values of "+name.text+" hold a semicolon", "separate them by commas; invalid values need a PICT model")
		list.text = strings.ReplaceAll(list.text, ";", ",")
	}
	r.declare(name, r.actsValues(kind, r.list(list)))
}

func (r *reader) actsValues(kind span, list []span) []Value {
	fits, ok := map[string]func(string) bool{
		"enum":    func(text string) bool { return text != "" },
		"boolean": isBoolean,
		"int": func(text string) bool {
			_, err := strconv.ParseInt(text, 10, 64)
			return err == nil
		},
	}[strings.ToLower(kind.text)]
	if !ok {
		r.fail(kind.at, fmt.Sprintf("the type %q is not known", kind.text), "use int, boolean or enum")
	}
	var values []Value
	for _, v := range list {
		if ok && !fits(v.text) {
			r.fail(v.at, fmt.Sprintf("%q is not a value of the type %s", v.text, kind.text), "list each value by itself, or make the parameter an enum")
		}
		values = append(values, Value{Text: v.text})
	}
	return values
}

func isBoolean(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

func (r *reader) actsRelation(line span) {
	_, rest, _ := line.cut("(")
	inside, after, closed := rest.cut(")")
	items := inside.split(",")
	if !closed || after.text != "" || len(items) < 2 {
		r.fail(line.at, "the relation cannot be read", `write "R1 : (A, B, C, 3)", with the strength last`)
		return
	}
	r.group(line.at, r.members(items[:len(items)-1]), items[len(items)-1])
}

// actsTests reads rows to extend. Without a header, their columns are the
// parameters in order.
func (r *reader) actsTests(rows []span) {
	columns := make([]int, len(r.domains))
	for p := range columns {
		columns[p] = p
	}
	for i, row := range rows {
		cells := row.split(",")
		if i == 0 && !slices.ContainsFunc(cells, func(c span) bool { _, ok := r.parameters.find(c.text); return !ok }) {
			columns = r.header(cells)
		} else if len(cells) < len(columns) {
			r.fail(row.at, fmt.Sprintf("the row has values for %d of %d columns", len(cells), len(columns)), "write * for any value")
		} else {
			r.seed(columns, cells)
		}
	}
}
