package main

import (
	"path"
	"regexp"
	"testing"
)

var (
	code      = regexp.MustCompile("(?ms)^```.*?^```|`[^`\n]*`")
	localLink = regexp.MustCompile(`\]\(([^)\s#:]+)[)#]`)
)

func TestTheManualLinksOnlyWithinTheArchive(t *testing.T) {
	t.Chdir("../..")
	files, err := manual()
	if err != nil {
		t.Fatal(err)
	}
	held := map[string]bool{}
	for _, f := range files {
		held[f.name] = true
		held[path.Dir(f.name)] = true
	}
	links := 0
	for _, f := range files {
		if path.Ext(f.name) != ".md" {
			continue
		}
		for _, match := range localLink.FindAllSubmatch(code.ReplaceAll(f.data, nil), -1) {
			links++
			if !held[path.Join(path.Dir(f.name), string(match[1]))] {
				t.Errorf("%s links to %s, which no archive holds", f.name, match[1])
			}
		}
	}
	if links == 0 {
		t.Error("found no link")
	}
}
