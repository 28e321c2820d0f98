// Package qualify runs the cases of the qualification kit against a program, through its command line.
//
// Call ReadCases for the cases, Survey for the machine, Bench.RunAll, and then Deliver.
package qualify

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/kit"
)

// A Case is one script of the kit.
type Case struct {
	kit.Case
	Script []byte

	// variables are those that the script sets for the programs that it starts.
	variables []string
}

// ReadCases reads every case of a kit, in the order of their names.
func ReadCases(files fs.FS) ([]Case, error) {
	var cases []Case
	err := fs.WalkDir(files, "cases", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		script, err := fs.ReadFile(files, file)
		if err != nil {
			return err
		}
		c, err := readCase(file, script)
		cases = append(cases, c)
		return err
	})
	return cases, err
}

func readCase(file string, script []byte) (Case, error) {
	c := Case{Script: script}
	c.Name = strings.TrimSuffix(strings.TrimPrefix(file, "cases/"), ".txtar")
	problem := func(line int, message, remedy string) error {
		return diag.Problem{Position: diag.Position{File: file, Line: line}, Message: message, Remedy: remedy}
	}
	if path.Ext(file) != ".txtar" || strings.Count(c.Name, "/") != 1 {
		return c, problem(1, "this file would not be run", "name it cases/AREA/NAME.txtar")
	}
	inHeader := true
	for i, line := range strings.Split(string(txtar.Parse(script).Comment), "\n") {
		text, isComment := strings.CutPrefix(line, "#")
		inHeader = inHeader && isComment
		var err error
		if inHeader {
			err = c.readHeader(strings.TrimSpace(text))
		} else if !isComment {
			err = c.readCommand(strings.Fields(line))
		}
		if err != nil {
			return c, problem(i+1, err.Error(), "see docs/qualification.md")
		}
	}
	if c.Title == "" || len(c.Requirements) == 0 || c.Kind == "" || c.Needs == nil {
		return c, problem(1, "the header is incomplete", "start with a sentence, then the requirements, Kind: and Needs:")
	}
	return c, nil
}

func (c *Case) readHeader(text string) error {
	ids, isTag := strings.CutPrefix(text, "@verifies ")
	if isTag {
		c.Requirements = append(c.Requirements, listed(ids)...)
		return nil
	}
	key, value, _ := strings.Cut(text, ":")
	switch key {
	case "Kind":
		c.Kind = kit.Kind(strings.TrimSpace(value))
		if c.Kind != kit.Pass && c.Kind != kit.Defect {
			return fmt.Errorf("the kind is %q, and neither %s nor %s", c.Kind, kit.Pass, kit.Defect)
		}
	case "Needs":
		return c.readNeeds(listed(value))
	default:
		c.Title = strings.TrimSpace(c.Title + " " + text)
	}
	return nil
}

func listed(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

func (c *Case) readNeeds(words []string) error {
	c.Needs = []kit.ToolName{}
	if slices.Equal(words, []string{"nothing"}) {
		return nil
	}
	for _, word := range words {
		if !slices.Contains(toolNames, kit.ToolName(word)) {
			return fmt.Errorf("the tool %q is none of %v", word, toolNames)
		}
		c.Needs = append(c.Needs, kit.ToolName(word))
	}
	return nil
}

// refused are testscript's commands that would let a case pass without reaching its end, or start a program that is
// neither named as a tool nor stopped by Ctrl-C.
var refused = []string{"exec", "kill", "skip", "stdin", "stop", "ttyin", "ttyout", "wait"}

func (c *Case) readCommand(words []string) error {
	negated := len(words) > 0 && words[0] == "!"
	if negated {
		words = words[1:]
	}
	if len(words) == 0 {
		return nil
	}
	if negated && slices.Contains([]string{"dossier", "git", "cc"}, words[0]) {
		return fmt.Errorf("any failure of %s would do; name its status with exits", words[0])
	}
	if slices.Contains(refused, words[0]) || strings.HasPrefix(words[0], "[") {
		return fmt.Errorf("a case cannot use %s", words[0])
	}
	if words[0] != "env" {
		return nil
	}
	for _, word := range words[1:] {
		name, _, assigns := strings.Cut(strings.TrimPrefix(word, "'"), "=")
		if assigns {
			c.variables = append(c.variables, name)
		}
	}
	return nil
}

// needs reports whether the case names a tool. Coverage is measured with the compiler.
func (c Case) needs(tool kit.ToolName) bool {
	return slices.Contains(c.Needs, tool) || tool == kit.Compiler && slices.Contains(c.Needs, kit.Coverage)
}

// IsAmong reports whether a name is that of the case or of its area.
func (c Case) IsAmong(name string) bool { return name == c.Name || name == path.Dir(c.Name) }
