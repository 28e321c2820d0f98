// Package lazy compiles a regular expression when it is first used. The program has some two hundred, and a command
// needs a few of them: compiling all would be half of its start-up.
package lazy

import (
	"os"
	"regexp"
	"strings"
	"sync"
)

// isTest is false for the thousands of copies that the test binary starts of itself under the program's name.
var isTest = len(os.Args) > 0 && strings.HasSuffix(strings.TrimSuffix(os.Args[0], ".exe"), ".test")

// A Pattern has the methods of regexp.Regexp that are in use. It is safe for concurrent use.
type Pattern struct {
	compiled func() *regexp.Regexp
}

// Regexp stands for regexp.MustCompile in the declaration of a package's variable. Under test it compiles at once,
// so that a faulty expression cannot wait for a user to meet it.
func Regexp(expression string) *Pattern {
	p := &Pattern{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}
	if isTest {
		p.compiled()
	}
	return p
}

func (p *Pattern) String() string { return p.compiled().String() }

func (p *Pattern) Match(b []byte) bool { return p.compiled().Match(b) }

func (p *Pattern) MatchString(s string) bool { return p.compiled().MatchString(s) }

func (p *Pattern) Find(b []byte) []byte { return p.compiled().Find(b) }

func (p *Pattern) FindString(s string) string { return p.compiled().FindString(s) }

func (p *Pattern) FindStringIndex(s string) []int { return p.compiled().FindStringIndex(s) }

func (p *Pattern) FindSubmatch(b []byte) [][]byte { return p.compiled().FindSubmatch(b) }

func (p *Pattern) FindStringSubmatch(s string) []string {
	return p.compiled().FindStringSubmatch(s)
}

func (p *Pattern) FindStringSubmatchIndex(s string) []int {
	return p.compiled().FindStringSubmatchIndex(s)
}

func (p *Pattern) FindAllString(s string, n int) []string {
	return p.compiled().FindAllString(s, n)
}

func (p *Pattern) FindAllStringIndex(s string, n int) [][]int {
	return p.compiled().FindAllStringIndex(s, n)
}

func (p *Pattern) FindAllSubmatch(b []byte, n int) [][][]byte {
	return p.compiled().FindAllSubmatch(b, n)
}

func (p *Pattern) FindAllStringSubmatch(s string, n int) [][]string {
	return p.compiled().FindAllStringSubmatch(s, n)
}

func (p *Pattern) FindAllStringSubmatchIndex(s string, n int) [][]int {
	return p.compiled().FindAllStringSubmatchIndex(s, n)
}

func (p *Pattern) ReplaceAll(b, template []byte) []byte {
	return p.compiled().ReplaceAll(b, template)
}

func (p *Pattern) ReplaceAllFunc(b []byte, replace func([]byte) []byte) []byte {
	return p.compiled().ReplaceAllFunc(b, replace)
}

func (p *Pattern) ReplaceAllString(s, template string) string {
	return p.compiled().ReplaceAllString(s, template)
}

func (p *Pattern) ReplaceAllLiteralString(s, literal string) string {
	return p.compiled().ReplaceAllLiteralString(s, literal)
}

func (p *Pattern) ReplaceAllStringFunc(s string, replace func(string) string) string {
	return p.compiled().ReplaceAllStringFunc(s, replace)
}

func (p *Pattern) Split(s string, n int) []string { return p.compiled().Split(s, n) }
