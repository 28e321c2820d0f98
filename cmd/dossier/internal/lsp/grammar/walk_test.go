package grammar

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/execute"
	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	tree "github.com/dossier/dossier/model/source"
)

var walks = flag.Int("walks", 96, "how many texts to write by taking offers at random")

const settings = `[project]
name = "Walk"
software_level = "C"
[[documents]]
level = "system"
paths = ["system.md"]
[[documents]]
level = "high"
paths = ["data.md", "templates.md"]
templates = true
[[documents]]
level = "low"
paths = ["fretish.md"]
notation = "fretish"
[tests]
step = "10 ms"
`

var dictionary = []string{
	"The N type shall be an integer within [-5000, 5000] range.",
	"The V type shall be a real within [0, 5000] range with resolution 0.25",
	"The F type shall be a 64-bit float.",
	"The M type shall be an enumeration of IDLE, RUN and HALT.",
	"The CODE type shall be an enumeration of GOOD = 0 and BAD = 4.",
	"The B type shall be a boolean.",
	"The WORD type shall be a string of length within [0, 8] range.",
	"The PAIR type shall be composed of:\n- LEFT of type N\n- RIGHT of type N",
	"The ROW type shall be an array of 3 N.",
	"The MODE parameter shall be of type M. It is an input.",
	"The COUNT parameter shall be of type N.",
	"The COUNT parameter of the table shall be of type N.",
	"The LIMIT parameter shall be of type N. Its value is fixed to 7.",
	"The LEVEL parameter shall be of type V. It is an input.",
	"The GAIN parameter shall be of type F.",
	"The ALARM parameter shall be of type B. It is an output.",
	"The RESET parameter shall be of type B. It is an input.",
	"The SAVED parameter shall be of type PAIR.",
	"The CELLS parameter shall be of type ROW.",
	"The OPEN service shall have the following parameters:\n- in SIZE of type N\n" +
		"- in out KEY of type WORD, which may be NULL\n- out RESULT of type CODE",
	"The fetch stub shall have the following parameters:\n- in channel of type N\n- out RETURN of type CODE",
	"The KNOTS type shall be a real within [0, 5000] range with resolution 0.5, measured in kt.",
	"The FEET type shall be a 64-bit float, measured in ft.",
	"The PACE parameter shall be of type KNOTS.",
	"The HEIGHT parameter shall be of type FEET.",
	"The door entity shall be in exactly one of the states open, ajar and closed.",
	"When the driver brakes, while the buffer is full, the software shall light the trailer.",
}

func document(stem string, texts []string) string {
	var b strings.Builder
	for i, text := range texts {
		fmt.Fprintf(&b, "### %s-%d\n\n%s\n\n", stem, i, text)
	}
	return b.String()
}

func files() tree.Memory {
	return tree.Memory{
		"dossier.toml": settings, "system.md": "### SYS-1: Brake\nThe car shall brake.\n",
		"data.md": document("D", dictionary), "templates.md": "",
		"fretish.md": document("L", []string{"the mixer shall always satisfy ALARM"}),
	}
}

func dictionaryContext(t testing.TB) Context {
	p, err := ingest.Load(t.Context(), files(), ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return Context{Project: p, Tier: project.Tier{Level: project.High}}
}

// A walker writes texts by taking offers at random.
type walker struct {
	*rand.Rand
	Context
	notation Notation
	names    int
	// taken counts how often each wording was, so that the rare ones get their turn.
	taken map[string]int
}

func newWalker(notation Notation, c Context) *walker {
	return &walker{Rand: rand.New(rand.NewPCG(1, 2)), Context: c, notation: notation, taken: map[string]int{}}
}

// walk gives "" for a text that has not come to an end.
func (w *walker) walk(text string) string {
	for step := 1; step < 30; step++ {
		offers := slices.DeleteFunc(Next(w.notation, text, w.Context), func(o Offer) bool {
			return o.Guessed || o.Undefined || o.Blank && o.Kind == Phrase
		})
		if len(offers) == 0 || w.IntN(12) < step {
			if read(w.notation, text, w.Context).doubtOfWhole == 0 {
				return strings.TrimSpace(text)
			}
		}
		if len(offers) == 0 {
			break
		}
		// Left to chance, a formula would open brackets faster than it closes them.
		lengthens := func(o Offer) bool { return strings.HasSuffix(o.Text, "(") || strings.Contains("+-*/&|!", o.Text) }
		if shorter := slices.DeleteFunc(slices.Clone(offers), lengthens); len(shorter) > 0 && w.IntN(8) < step-1 {
			offers = shorter
		}
		if i := slices.IndexFunc(offers, func(o Offer) bool { return o.Text == ")" }); i >= 0 {
			offers = offers[i : i+1]
		}
		o := offers[w.IntN(len(offers))]
		if other := offers[w.IntN(len(offers))]; w.taken[other.Text] < w.taken[o.Text] {
			o = other
		}
		w.taken[o.Text]++
		if o.Blank {
			w.names++
			o.Text = map[Kind]string{Name: fmt.Sprint("X", w.names), Number: fmt.Sprint(step), Text: `"text"`}[o.Kind]
		}
		text = text[:o.From] + o.Lead + o.Text + " "
	}
	return ""
}

// redefinition matches where a walk has taken the name of the entity for a new one.
var redefinition = regexp.MustCompile(`^The door (type|parameter|service|stub|entity)`)

func (w *walker) texts(t *testing.T, n int, starts ...string) (texts []string) {
	for i := range n {
		start := strings.Replace(starts[i%len(starts)], "NEW", fmt.Sprint("NEW", i), 1)
		if text := w.walk(start); text != "" && !redefinition.MatchString(text) {
			texts = append(texts, text)
		}
	}
	if len(texts) < n/3 {
		t.Fatalf("only %d of %d walks came to an end", len(texts), n)
	}
	return texts
}

// ofValues matches the complaints about values, which the tables do not work out: the order of
// a range's ends, and whether a formula of FRETish is constant or of one dimension.
var ofValues = regexp.MustCompile(`is empty$|reads no signal|^L-\d+: .* (is in|has a unit|has no unit)`)

// complaints fails for what the real readers say of a document, and shows the requirement.
func complaints(t *testing.T, all tree.Memory, path string) *project.Project {
	p, err := ingest.Load(t.Context(), all, ingest.Options{})
	problems, _ := errors.AsType[diag.List](err)
	if p != nil {
		for _, notice := range p.Notices {
			if notice.Rule == "nearly-template" || notice.Rule == "undefined-value" {
				problems = append(problems, notice.Problem)
			}
		}
	}
	lines := strings.SplitAfter(all[path], "\n")
	for _, problem := range problems {
		if ofValues.MatchString(problem.Message) {
			continue
		}
		before := strings.Join(lines[:min(problem.Line, len(lines))], "")
		t.Errorf("%s%v", before[max(0, strings.LastIndex(before, "###")):], problem)
	}
	return p
}

var knownPhrase = regexp.MustCompile(`^the (driver brakes|buffer is (not )?full|door is (not )?(open|ajar|closed))$`)

func TestWalkedTemplatesAreRead(t *testing.T) {
	w := newWalker(Template, dictionaryContext(t))
	texts := w.texts(t, *walks, "", "", "", called, "The NEW type shall be ", "The NEW type shall be an array of ",
		"The NEW parameter ", "The NEW service ", "The NEW entity ", "If RESET is true, then MODE shall be equal to ")
	all := files()
	all["templates.md"] = document("T", texts)
	p := complaints(t, all, "templates.md")
	if p == nil {
		return
	}
	seen := map[project.Template]bool{}
	for _, r := range p.Requirements {
		if r.File != "templates.md" {
			continue
		}
		seen[r.Template] = true
		if r.Behaviour == nil {
			continue
		}
		for _, a := range r.Behaviour.Actions {
			if a.Target == nil && a.Demanded.State == nil && a.Text != "light the trailer" {
				t.Errorf("%s\nhas the phrase %q", r.Text, a.Text)
			}
		}
		for _, v := range r.Behaviour.Variables() {
			if v.Parameter == nil && !knownPhrase.MatchString(v.Name) {
				t.Errorf("%s\nhas the phrase %q", r.Text, v.Name)
			}
		}
	}
	if len(seen) < 8 || seen[project.FreeText] {
		t.Errorf("the walks reached %v", seen)
	}
}

func TestWalkedFRETishIsRead(t *testing.T) {
	w := newWalker(FRETish, dictionaryContext(t))
	all := files()
	all["fretish.md"] = document("L", w.texts(t, *walks/2, "", "the mixer shall ", "the mixer shall always satisfy "))
	complaints(t, all, "fretish.md")
}

const testlet = `testlet Walk
input MODE, LEVEL, RESET
output ALARM, COUNT
local SEEN: integer = 0
const TOP = 5
MODE = IDLE; LEVEL = 0; RESET = false
state Low
state High
Low -> High after 1 s
High -> end after 1 s
`

// ofWording matches what the reader of testlets says of a statement's words and types. A
// statement by itself may well break the rules on the whole testlet.
var ofWording = regexp.MustCompile(
	`expected|does not start|there is no (channel|function|type)|chained|` +
		`does not compare|twice$|is given|is needed|not closed|paired`)

func TestWalkedStatementsOfTestletsAreRead(t *testing.T) {
	c := dictionaryContext(t)
	c.Testlet = testlet
	for _, statement := range newWalker(Testlet, c).texts(t, *walks/2, "", "", "always ", "LEVEL = ", "Low -> High ") {
		if strings.HasSuffix(statement, "{") {
			statement += "}"
		}
		c.Project.Testlets = []project.File{{Path: "a.testlet", Text: testlet + statement + "\n"}}
		_, err := execute.Load(c.Project)
		problems, _ := errors.AsType[diag.List](err)
		for _, problem := range problems {
			if ofWording.MatchString(problem.Message) {
				t.Errorf("%s\n%v", statement, problem)
			}
		}
	}
}
