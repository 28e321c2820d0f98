package harness

import (
	"fmt"
	"strings"

	"github.com/dossier/dossier/internal/spec"
)

// A place is a parameter, or a field of one, on the wire and in C.
type place struct {
	// path is the name from the parameter down, and key the last part of it.
	path, key string
	lvalue    string
	typ       *spec.Type
}

// A marshaller writes the functions that carry values between requests and the
// user's code.
type marshaller struct {
	listing
	*names
	// tables holds the enumerations met, since C warns of an unused table.
	tables map[*spec.Type]bool
}

func harnessSource(s *spec.Specification, n *names) []byte {
	m := &marshaller{names: n, tables: map[*spec.Type]bool{}}
	for _, service := range s.Services {
		m.service(service)
	}
	for _, p := range state(s) {
		m.state(p)
	}

	var l listing
	l.line("%s\n *\n * Carries values between the protocol and the software under test. */\n#include \"harness.h\"\n", notice)
	for _, t := range s.Types {
		if !m.tables[t] {
			continue
		}
		l.line("static const harness_literal harness_literals_%s[] = {", n.types[t])
		for i, literal := range t.Literals {
			l.line("    {%s, %s},", quote(literal), n.parts[t][i])
		}
		l.line("    {0, 0}\n};\n")
	}
	if len(state(s)) > 0 {
		l.line("static harness_value harness_v;\n")
	}
	l.Write(m.Bytes())
	l.line("static const harness_service harness_services[] = {")
	for _, service := range s.Services {
		l.line("    {%s, harness_call_%s},", quote(service.Name), n.services[service])
	}
	l.line("    {0, 0}\n};\n\nstatic const harness_state harness_states[] = {")
	for _, p := range state(s) {
		l.line("    {%s, harness_set_%s, harness_get_%[2]s},", quote(p.Name), n.states[p])
	}
	l.line("    {0, 0, 0}\n};\n\nconst harness_target harness_this_target = {")
	l.line("    ADAPTER_NAME, ADAPTER_VERSION, harness_services, harness_states, adapter_reset, adapter_step\n};")
	return l.Bytes()
}

func (m *marshaller) service(s *spec.Service) {
	places, arguments := make([]place, len(s.Parameters)), make([]string, len(s.Parameters))
	m.line("static void harness_call_%s(void)\n{", m.services[s])
	for i, p := range s.Parameters {
		at := place{p.Name, p.Name, "p_" + m.arguments[s][i], p.Type}
		places[i], arguments[i] = at, at.lvalue
		switch {
		// A pointer to void suits char, unsigned char and array types alike.
		case p.Type.Kind == spec.String && p.In:
			m.line("    void *%s = harness_read_string(%s, %d);", at.lvalue, quote(at.path), room(p.Type))
		case p.Type.Kind == spec.String:
			m.line("    void *%s = harness_new_string(%d);", at.lvalue, room(p.Type))
		default:
			m.line("    %s %s;", m.types[p.Type], at.lvalue)
		}
		if byAddress(p) {
			arguments[i] = "&" + at.lvalue
		}
	}
	for i, p := range s.Parameters {
		switch {
		case p.Type.Kind == spec.String:
		case p.In:
			if p.Type.Kind == spec.Composite {
				m.line("    harness_clear(&%s, sizeof %[1]s);", places[i].lvalue)
			}
			for _, leaf := range m.leaves(places[i]) {
				m.line("    %s;", m.read(leaf))
			}
		default:
			m.mark(places[i])
		}
	}
	m.line("    if (!harness_inputs_taken())\n        return;")
	m.line("    %s(%s);", m.services[s], strings.Join(arguments, ", "))
	for i, p := range s.Parameters {
		if p.Out && p.Type.Kind == spec.String {
			m.line("    harness_write_string(%s, %s, %d);", quote(p.Name), places[i].lvalue, room(p.Type))
		} else if p.Out {
			m.write(places[i])
		}
	}
	m.line("}\n")
}

func (m *marshaller) state(p *spec.Parameter) {
	name := m.states[p]
	at := place{p.Name, p.Name, "harness_v." + name, p.Type}
	m.line("static int harness_set_%s(void)\n{", name)
	if leaves := m.leaves(at); p.Type.Kind == spec.Composite {
		// The fields that a request leaves out keep their values.
		m.line("    if (harness_count(%s) < %d && !adapter_get(STATE_%s, &harness_v))\n        return 0;", quote(p.Name), len(leaves), name)
		for _, leaf := range leaves {
			m.line("    if (harness_count(%s))\n        %s;", quote(leaf.path), m.read(leaf))
		}
	} else {
		m.line("    %s;", m.read(at))
	}
	m.line("    return !harness_refused() && adapter_set(STATE_%s, &harness_v);\n}\n", name)

	m.line("static int harness_get_%s(void)\n{", name)
	m.mark(at)
	m.line("    if (!adapter_get(STATE_%s, &harness_v))\n        return 0;", name)
	m.write(at)
	m.line("    return 1;\n}\n")
}

func (m *marshaller) fields(at place) []place {
	fields := make([]place, len(at.typ.Fields))
	for i, field := range at.typ.Fields {
		fields[i] = place{at.path + "." + field.Name, field.Name, at.lvalue + "." + m.parts[at.typ][i], field.Type}
	}
	return fields
}

func (m *marshaller) leaves(at place) []place {
	if at.typ.Kind != spec.Composite {
		return []place{at}
	}
	var leaves []place
	for _, field := range m.fields(at) {
		leaves = append(leaves, m.leaves(field)...)
	}
	return leaves
}

// mark prepares an output. Strings start empty, because code that returns a
// length need not end its text with a NUL.
func (m *marshaller) mark(at place) {
	if at.typ.Kind != spec.String {
		m.line("    harness_mark(&%s, sizeof %[1]s);", at.lvalue)
	}
	for _, leaf := range m.leaves(at) {
		if leaf.typ.Kind == spec.String {
			m.line("    harness_clear(%s, sizeof %[1]s);", leaf.lvalue)
		}
	}
}

// macros names the macros of protocol.h for each kind of simple type.
var macros = map[spec.Kind]string{
	spec.Integer: "INTEGER", spec.Real: "REAL", spec.Boolean: "BOOLEAN", spec.Enumeration: "LITERAL", spec.String: "ARRAY",
}

func (m *marshaller) macro(verb, name string, at place, more string) string {
	m.tables[at.typ] = at.typ.Kind == spec.Enumeration
	return fmt.Sprintf("HARNESS_%s_%s(%s, %s, %s%s)", verb, macros[at.typ.Kind], quote(name), m.types[at.typ], at.lvalue, more)
}

func (m *marshaller) read(at place) string {
	resolution := ""
	if at.typ.Kind == spec.Real {
		resolution = fmt.Sprintf(", %g", at.typ.Step.Float64())
	}
	return m.macro("READ", at.path, at, resolution)
}

func (m *marshaller) write(at place) {
	if at.typ.Kind != spec.Composite {
		m.line("    %s;", m.macro("WRITE", at.key, at, ""))
		return
	}
	m.line("    harness_open(%s);", quote(at.key))
	for _, field := range m.fields(at) {
		m.write(field)
	}
	m.line("    harness_close();")
}
