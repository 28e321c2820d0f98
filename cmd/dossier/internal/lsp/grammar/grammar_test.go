package grammar

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/examples"
	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/model/project"
	tree "github.com/dossier/dossier/model/source"
)

func TestEachNameInARuleMeansOneThing(t *testing.T) {
	var check func(*node)
	check = func(n *node) {
		_, isSlot := slots[n.text]
		meanings := []bool{isSlot, rules()[n.text] != nil, guards[n.text] != nil, bullets[n.text] != nil}
		if n.form == named && len(slices.DeleteFunc(meanings, func(has bool) bool { return !has })) != 1 {
			t.Errorf("%s has no meaning, or several", n.text)
		}
		for _, part := range n.parts {
			check(part)
		}
	}
	for _, rule := range rules() {
		check(rule)
	}
}

const called = "When the OPEN service is called with the following parameter conditions:\n"

func TestOnlyWhatFitsIsOffered(t *testing.T) {
	c := dictionaryContext(t)
	for _, test := range []struct {
		notation   Notation
		text       string
		kind       Kind
		want, what string
	}{
		{Template, "While MODE is equal to ", Literal, "IDLE RUN HALT", "the literals of its type"},
		{Template, "While **`MODE`** is r", Literal, "RUN", "through markup, and in any letter case"},
		{Template, "While SPED is above 5 and MODE is ", Literal, "IDLE RUN HALT", "after an unknown name"},
		{Template, "When the moon rises, the big pump shall set ALARM to ", Literal, "true false", "after phrases"},
		{Template, "When the ", Service, "OPEN", "services, and no stubs"},
		{Template, called + "- S", Parameter, "SIZE SAVED.LEFT SAVED.RIGHT", "inputs and state"},
		{Template, called + "- RES", Parameter, "RESET", "no output in a condition"},
		{Template, called + "- RETURN of fetch is ", Literal, "GOOD BAD", "what a stub returns"},
		{Template, called + "- RESET is true\n\nThe OS shall perform the following actions:\n1. Set RES", Parameter, "RESULT",
			"no input in an action"},
		{Template, "The software shall set L", Parameter, "LEFT of SAVED", "no constant in an action"},
		{Template, "While CELLS[COUNT + 1] is equal to LI", Parameter, "LIMIT", "any index"},
		{Template, "While the buffer is not ", Phrase, "full", "the states of that object"},
		{Template, "While COUNT is greater than or ", Fixed, "equal to", "the rest of a wording"},
		{Template, "While RESET is gr", Fixed, "", "no order of booleans"},
		{Template, "The X parameter shall be of type M. Its default value is ", Literal, "IDLE RUN HALT", "values"},
		{Template, "While the door is not ", State, "open ajar closed", "the states of an entity"},
		{Template, "While PACE exceeds 250 ", Unit, "kt fpm kph mph", "the units of a speed"},
		{Template, "While PACE exceeds HE", Parameter, "", "no length against a speed"},
		{Template, "While COUNT exceeds 250 ", Unit, "", "no unit where the type has none"},
		{FRETish, "upon PACE > 250 k", Unit, "kt kph", "units"},
		{FRETish, "upon MODE = ", Literal, "IDLE RUN HALT", "literals"},
		{FRETish, "in ", Parameter, "ALARM RESET", "booleans as modes"},
		{Attribute, "Parents: ", Requirement, "SYS-1", "the level above"},
		{Tag, "@implements ", Requirement, "L-0", "the lowest level"},
		{Tag, "@verifies L-0, D-", Requirement, "D-26", "what is to be tested"},
		{Testlet, "MODE = ", Literal, "IDLE RUN HALT", "literals"},
		{Testlet, "Low -> ", State, "Low High", "states"},
		{Testlet, "AL", Parameter, "", "no equation for an output"},
		{Testlet, "output L", Parameter, "", "no input or constant as an output"},
		{Testlet, "output A", Parameter, "ALARM", "outputs"},
	} {
		c.Testlet = map[Notation]string{Testlet: testlet}[test.notation]
		var got []string
		for _, o := range Next(test.notation, test.text, c) {
			if o.Kind == test.kind && !o.Blank {
				got = append(got, o.Text)
			}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: after %q come %q, want %q", test.what, test.text, got, test.want)
		}
	}
}

// reach fails unless the text is followed to its end. Anything would pass as a phrase, so it may have no
// more of those than the real reader found.
func reach(t *testing.T, notation Notation, text string, c Context, phrases int) {
	if guesses := read(notation, text, c).doubtOfWhole / guess; guesses > phrases {
		t.Errorf("%s is not reached (%d guesses):\n%s", c.Requirement, guesses, text)
	}
}

// freeWords counts the blanks for phrases that a requirement needs at most.
func freeWords(r *project.Requirement) (n int) {
	if r.Behaviour == nil {
		return 2 * strings.Count(r.Text, " the ")
	}
	for _, v := range r.Behaviour.Variables() {
		if v.Parameter == nil {
			n += 2
		}
	}
	for _, a := range r.Behaviour.Actions {
		if a.Target == nil {
			n++
		}
	}
	return n
}

func TestTheExamplesCanBeReached(t *testing.T) {
	texts := 0
	for _, name := range examples.Names() {
		releases, _ := examples.Releases(name)
		all := tree.Memory{}
		for file, data := range releases[len(releases)-1].Files {
			all[file] = string(data)
		}
		p, err := ingest.Load(t.Context(), all, ingest.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range p.Requirements {
			c := Context{Project: p, Requirement: r.ID, Actor: ActorIn(r.Text)}
			switch {
			case r.Template == project.FreeText:
				continue
			case r.Behaviour != nil && r.Behaviour.Pattern != nil:
				reach(t, FRETish, r.Text, c, freeWords(r))
			default:
				reach(t, Template, r.Text, c, freeWords(r))
			}
			texts++
		}
		for _, file := range p.Testlets {
			c := Context{Project: p, Requirement: file.Path, Testlet: file.Text}
			for _, found := range regexp.MustCompile(`include "(.*)"`).FindAllStringSubmatch(file.Text, -1) {
				c.Testlet += all[path.Join(path.Dir(file.Path), found[1])]
			}
			for end := range len(file.Text) {
				notation, start := Statement(file.Text, end)
				if strings.IndexByte("\n;}#", file.Text[end]) < 0 || start < 0 {
					continue
				}
				_, nextStart := Statement(file.Text, end+1)
				if statement := strings.TrimSpace(file.Text[start:end]); statement != "" && nextStart != start {
					// A dialogue may call the operations of scripts, whose names only a run can tell.
					reach(t, notation, statement, c, map[Notation]int{Dialogue: len(statement)}[notation])
					texts++
				}
			}
		}
	}
	if texts < 100 {
		t.Errorf("only %d texts were tried", texts)
	}
}

func BenchmarkNext(b *testing.B) {
	var texts []string
	for i := range 2000 {
		texts = append(texts, fmt.Sprintf("The P%d parameter shall be of type N.", i))
		for j := range 4 {
			texts = append(texts, fmt.Sprintf("While P%d is equal to %d, the software shall set COUNT to 1.", i, j))
		}
	}
	all := files()
	all["templates.md"] = document("T", texts)
	p, err := ingest.Load(b.Context(), all, ingest.Options{})
	if err != nil {
		b.Fatal(err)
	}
	text := called + strings.Repeat("- P1999 is greater than P7 + 1\n", 10) + "- SIZE is less than "
	for b.Loop() {
		if len(Next(Template, text, Context{Project: p})) < 2000 {
			b.Fatal("the parameters are not offered")
		}
	}
}

func FuzzNext(f *testing.F) {
	c := dictionaryContext(f)
	for _, text := range dictionary {
		f.Add(text)
	}
	f.Add("While " + strings.Repeat("(", 5000))
	f.Add("always " + strings.Repeat("prev((", 500))
	f.Fuzz(func(t *testing.T, text string) {
		c.Testlet = text
		Statement(text, len(text))
		for _, notation := range []Notation{Template, FRETish, Testlet, Dialogue, Attribute, Tag} {
			for _, o := range Next(notation, text, c) {
				if o.From > len(text) || o.Text == "" || strings.Contains(text[o.From:], "\n") {
					t.Errorf("%s offers %+v", notation, o)
				}
			}
		}
	})
}
