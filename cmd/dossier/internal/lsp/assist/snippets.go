package assist

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/grammar"
	"github.com/dossier/dossier/internal/lazy"
)

// A snippet is a whole wording with fields to fill in. As they stand, the snippets make a sound project.
type snippet struct{ name, body string }

var behaviourSnippets = []snippet{
	{"service behaviour", "When the ${1:START} service is called with the following parameter conditions:\n" +
		"- ${2:COUNT} is ${3:greater than} ${4:0}\n\nThe software shall perform the following actions:\n" +
		"1. Set ${5:DONE} to ${6:true}"},
	{"operational behaviour", "When ${1:MODE} becomes ${2:ON}, the software shall set ${3:ALARM} to ${4:true} " +
		"within ${5:100} ms."},
	{"operational behaviour: state-driven",
		"While ${1:MODE} is ${2:OFF}, the software shall set ${3:ALARM} to ${4:false}."},
	{"operational behaviour: unwanted",
		"If ${1:LEVEL} exceeds ${2:90}, then the software shall set ${3:ALARM} to ${4:true}."},
	{"operational behaviour: optional feature",
		"Where ${1:MODE} is ${2:ON}, the software shall keep ${3:ALARM} unchanged."},
	{"operational behaviour: ubiquitous", "${1:LEVEL} shall not exceed ${2:95}."},
	{"data interaction", "If ${1:MODE} is equal to ${2:OFF}, then ${3:LEVEL} shall be ${4:less than} ${5:10}."},
}

var dataSnippets = []snippet{
	{"simple type: enumeration", "The ${1:MODE_TYPE} type shall be an enumeration of ${2:OFF} and ${3:ON}."},
	{"simple type: integer", "The ${1:COUNT_TYPE} type shall be an integer within [${2:0}, ${3:100}] range."},
	{"simple type: real",
		"The ${1:LEVEL_TYPE} type shall be a real within [${2:0}, ${3:100}] range with resolution ${4:0.1}."},
	{"simple type: with a unit", "The ${1:SPEED_TYPE} type shall be a real within [${2:0}, ${3:400}] range " +
		"with resolution ${4:0.1}, measured in ${5:kt}."},
	{"simple type: float", "The ${1:GAIN_TYPE} type shall be a ${2:32}-bit float."},
	{"simple type: boolean", "The ${1:FLAG_TYPE} type shall be a boolean."},
	{"simple type: string", "The ${1:NAME_TYPE} type shall be a string of length within [${2:1}, ${3:30}] range."},
	{"composite type", "The ${1:STATUS_TYPE} type shall be composed of:\n- ${2:COUNT} of type ${3:COUNT_TYPE}"},
	{"composite type: array", "The ${1:ROW_TYPE} type shall be an array of ${2:4} ${3:COUNT_TYPE}."},
	{"data definition", "The ${1:LEVEL} parameter shall be of type ${2:LEVEL_TYPE}."},
	{"data definition: input", "The ${1:MODE} parameter shall be of type ${2:MODE_TYPE}. It is an input."},
	{"data definition: output", "The ${1:ALARM} parameter shall be of type ${2:FLAG_TYPE}. It is an output."},
	{"entity definition", "The ${1:door} entity shall be in exactly one of the states ${2:open} and ${3:closed}."},
	{"entity definition: attributes", "The ${1:door} entity shall have the following attributes:\n" +
		"- ${2:ANGLE} of type ${3:COUNT_TYPE}"},
	{"service interface", "The ${1:START} service shall have the following parameters:\n" +
		"- in ${2:COUNT} of type ${3:COUNT_TYPE}\n- out ${4:DONE} of type ${5:FLAG_TYPE}"},
	{"service interface: stub", "The ${1:read_sensor} stub shall have the following parameters:\n" +
		"- out RETURN of type ${2:COUNT_TYPE}"},
}

var fretishSnippets = []snippet{
	{"FRETish", "Upon ${1:MODE = ON} the ${2:software} shall within ${3:5} ticks satisfy ${4:ALARM}"},
	{"FRETish: in a mode", "In ${1:filling} mode the ${2:software} shall always satisfy ${3:ALARM}"},
}

var testletSnippets = []snippet{
	{"whole testlet", "testlet ${1:Switching}\ninput ${2:MODE}\noutput ${3:ALARM}\n\n" +
		"state First { ${2:MODE} = ${4:OFF} }\nstate Second { ${2:MODE} = ${5:ON} }\n\n" +
		"First -> Second after ${6:1} s\nSecond -> end after ${7:1} s\n"},
}

func snippetsFor(at place) []snippet {
	switch {
	case at.notation == grammar.Template:
		return slices.Concat(behaviourSnippets, dataSnippets)
	case at.notation == grammar.FRETish:
		return slices.Concat(fretishSnippets, dataSnippets)
	case at.notation == grammar.Testlet && strings.TrimSpace(at.context.Testlet) == at.text:
		return testletSnippets
	}
	return nil
}

// worded puts in who acts in the document.
func (s snippet) worded(actor string) string {
	if actor == "" {
		return s.body
	}
	const shall = " shall"
	return strings.NewReplacer(
		grammar.DefaultActor+shall, actor+shall,
		capitalised(grammar.DefaultActor)+shall, capitalised(actor)+shall,
	).Replace(s.body)
}

func capitalised(actor string) string {
	if rest, found := strings.CutPrefix(actor, "the "); found {
		return "The " + rest
	}
	return actor
}

var field = lazy.Regexp(`\$\{\d+:([^}]*)\}`)

// filledIn is for an editor that knows no snippets.
func filledIn(body string) string { return field.ReplaceAllString(body, "$1") }
