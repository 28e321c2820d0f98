package ingest

// @relation(TOR-INPUT-1, scope=file)

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// readSettings reads dossier.toml. With unknown keys or wrong values it returns
// the settings beside the error, so that the rest of the project is checked too.
func readSettings(tree source.Tree) (*project.Settings, error) {
	text, err := readText(tree, project.SettingsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Problem{
			Position: diag.Position{File: project.SettingsFile}, Message: "there is no such file here",
			Remedy: `write one with "dossier init" and commit it, or name the project's folder with -C`,
		}
	}
	if err != nil {
		return nil, err
	}
	text = spellOutExclusions(text)
	s := &project.Settings{Tests: project.TestSettings{Strength: 2}}
	var problems diag.List
	err = toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(s)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, e := range unknown.Errors {
			key := e.Key()
			known := keysOf(typeAt(reflect.TypeFor[project.Settings](), key[:len(key)-1]))
			remedy := diag.Suggest(key[len(key)-1], slices.Values(known), "use one of "+strings.Join(known, ", "))
			problems.Add(positionOf(&e), fmt.Sprintf("the key %s is unknown", strings.Join(key, ".")), remedy)
		}
	} else if err != nil {
		return nil, syntaxProblem(err)
	}
	s.Positions = keyPositions([]byte(text))
	s.Project.SoftwareLevel = project.SoftwareLevel(strings.ToUpper(string(s.Project.SoftwareLevel)))
	addHost(s)
	s.Check(&problems)
	return s, problems.Err()
}

func positionOf(e *toml.DecodeError) diag.Position {
	line, column := e.Position()
	return diag.Position{File: project.SettingsFile, Line: line, Column: column}
}

// syntaxProblem words an error of the TOML decoder for someone who has not seen
// our Go types.
func syntaxProblem(err error) diag.Problem {
	p := diag.Problem{
		Position: diag.Position{File: project.SettingsFile, Line: 1, Column: 1},
		Message:  strings.TrimPrefix(err.Error(), "toml: "), Remedy: "correct the TOML syntax",
	}
	e, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return p
	}
	if p.Position = positionOf(e); strings.Contains(p.Message, "U+00C2") || strings.Contains(p.Message, "U+00E2") {
		p.Message, p.Remedy = "there is a no-break space, a curly quotation mark or the like here", `type a plain space or "`
	}
	if t := typeAt(reflect.TypeFor[project.Settings](), e.Key()); t != nil && len(e.Key()) > 0 && strings.HasPrefix(p.Message, "cannot ") {
		key := strings.Join(e.Key(), ".")
		forms := map[reflect.Kind]string{
			reflect.String: "text in quotation marks", reflect.Bool: "true or false", reflect.Int: "a whole number",
			reflect.Slice: `a list, such as ["a", "b"]`, reflect.Float64: "a number",
		}
		form, ok := forms[t.Kind()]
		if !ok {
			form = "a table, [" + key + "]"
		} else if t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct {
			form = "[[" + key + "]], with double brackets"
		}
		p.Message, p.Remedy = "the key "+key+" has the wrong kind of value", "write "+form
	}
	return p
}

// typeAt follows a key through the settings' types, or gives nil.
func typeAt(t reflect.Type, key []string) reflect.Type {
	if len(key) == 0 || t == nil {
		return t
	}
	switch t.Kind() {
	case reflect.Slice, reflect.Pointer:
		return typeAt(t.Elem(), key)
	case reflect.Map:
		return typeAt(t.Elem(), key[1:])
	case reflect.Struct:
		for _, f := range reflect.VisibleFields(t) {
			if f.Tag.Get("toml") == key[0] {
				return typeAt(f.Type, key[1:])
			}
		}
	}
	return nil
}

func keysOf(t reflect.Type) []string {
	for t != nil && (t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer) {
		t = t.Elem()
	}
	if t == nil || t.Kind() != reflect.Struct {
		return nil
	}
	var keys []string
	for _, f := range reflect.VisibleFields(t) {
		if key := f.Tag.Get("toml"); key != "" && key != "-" {
			keys = append(keys, key)
		}
	}
	return keys
}

// keyPositions finds where each key of a valid TOML file is written.
func keyPositions(text []byte) map[string]diag.Position {
	positions := map[string]diag.Position{}
	entries := map[string]int{}
	var p unstable.Parser
	table := ""
	for p.Reset(text); p.NextExpression(); {
		e := p.Expression()
		var parts []string
		var start unstable.Position
		for keys := e.Key(); keys.Next(); {
			if parts == nil {
				start = p.Shape(keys.Node().Raw).Start
			}
			parts = append(parts, string(keys.Node().Data))
		}
		key := strings.Join(parts, ".")
		switch {
		case e.Kind == unstable.ArrayTable:
			entries[key]++
			key += "." + strconv.Itoa(entries[key]-1)
			table = key + "."
		case e.Kind == unstable.Table && entries[parts[0]] > 0:
			key = strings.Join(slices.Insert(parts, 1, strconv.Itoa(entries[parts[0]]-1)), ".")
			table = key + "."
		case e.Kind == unstable.Table:
			table = key + "."
		default:
			key = table + key
		}
		positions[key] = diag.Position{File: project.SettingsFile, Line: start.Line, Column: start.Column}
	}
	return positions
}
