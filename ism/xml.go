package ism

import (
	"encoding/xml"
	"io"
	"strings"
)

type xmlModel struct {
	Name        string         `xml:"name,attr"`
	Section     string         `xml:"section,attr,omitempty"`
	Requirement []string       `xml:"requirement"`
	Parameter   []xmlParameter `xml:"parameter"`
	Constraint  []string       `xml:"constraint"`
}

type xmlParameter struct {
	Name        string      `xml:"name,attr"`
	Abstraction Abstraction `xml:"abstraction,attr"`
	DataType    string      `xml:"data-type,attr,omitempty"`
	Unit        string      `xml:"physical-unit,attr,omitempty"`
	Rules       string      `xml:"rules,attr"`
	Requirement []string    `xml:"requirement"`
	Condition   []string    `xml:"condition"`
	Value       []xmlValue  `xml:"value"`
}

type xmlValue struct {
	Text      string      `xml:"text,attr"`
	Level     ValueLevel  `xml:"level,attr"`
	Invalid   bool        `xml:"invalid,attr,omitempty"`
	Satisfies []string    `xml:"satisfies"`
	Origin    []xmlOrigin `xml:"origin"`
}

type xmlOrigin struct {
	Rule   string `xml:"rule,attr"`
	Source string `xml:"source,attr"`
}

// WriteXML writes the models as the document ism.xml.
func WriteXML(w io.Writer, models []*Model) error {
	document := struct {
		XMLName xml.Name   `xml:"input-space-models"`
		Schema  int        `xml:"schema,attr"`
		Model   []xmlModel `xml:"model"`
	}{Schema: 1}
	for _, m := range models {
		model := xmlModel{
			Name: m.Name, Section: strings.Join(m.Section, " / "),
			Requirement: m.Requirements, Constraint: m.Constraints,
		}
		for _, p := range m.Parameters {
			parameter := xmlParameter{
				Name: p.Name, Abstraction: p.Abstraction, DataType: p.DataType, Unit: p.Unit,
				Rules: strings.Join(p.Rules, " "), Requirement: p.Requirements, Condition: p.Conditions,
			}
			for _, v := range p.Tried() {
				value := xmlValue{Text: v.Text, Level: v.Level, Invalid: v.Invalid, Satisfies: v.Satisfies}
				for _, o := range v.Origins {
					value.Origin = append(value.Origin, xmlOrigin(o))
				}
				parameter.Value = append(parameter.Value, value)
			}
			model.Parameter = append(model.Parameter, parameter)
		}
		document.Model = append(document.Model, model)
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}
