package lsp_test

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/dossier/dossier/pipeline"
)

func (s *session) git(args ...string) {
	s.t.Helper()
	_, err := exec.LookPath("git")
	if err != nil {
		s.t.Skip("git is not installed")
	}
	cmd := exec.Command(
		"git",
		append([]string{"-c", "user.name=Author", "-c", "user.email=author@example.com"}, args...)...)
	cmd.Dir = s.dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("git %s: %v: %s", args[0], err, output)
	}
}

func (s *session) commit() {
	s.git("init")
	s.git("add", ".")
	s.git("commit", "-m", "Write")
}

func (s *session) files() (all []string) {
	s.must(fs.WalkDir(os.DirFS(s.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		info, _ := entry.Info()
		all = append(all, fmt.Sprint(path, info.Size(), info.ModTime()))
		return err
	}))
	return all
}

func TestUnsavedTextHasTheFindingsOfItsAudit(t *testing.T) {
	s := start(t, tankWith(map[string]string{
		"system.md":    tank["system.md"] + "\n### SYS-2: Later\n\nThe tank shall TBD.\n",
		"waivers.toml": waiver("childless", "SYS-2", "The tank shall TBD."),
	}))
	s.commit()
	untouched := s.files()
	s.replace("system.md", "not overflow", "never overflow")
	s.replace("high/tank.md", "less than or equal to 90", "less than 80")
	s.replace("src/tank.c", "HLR-4", "HLR-44")
	all, err := s.Settled()
	s.must(err)
	if !slices.Equal(s.files(), untouched) {
		t.Errorf("the server has written in its folder:\n%s", strings.Join(s.files(), "\n"))
	}
	var shown, found []string
	for path, list := range all {
		s.save(path, s.Text(path))
		for _, d := range list {
			shown = append(shown, fmt.Sprintf("%s %s %s", path, d.Code, d.Message))
		}
	}

	source, err := pipeline.Open(s.dir, "")
	s.must(err)
	defer source.Close()
	audit, err := pipeline.Audit(context.Background(), source, pipeline.Options{})
	s.must(err)
	for _, f := range audit.Findings.Findings {
		found = append(found, fmt.Sprintf("%s %s %s; %s", f.File, f.Rule, f.Message, f.Remedy))
	}
	slices.Sort(shown)
	slices.Sort(found)
	text := strings.Join(shown, "\n")
	if !slices.Equal(shown, found) || !strings.Contains(text, "suspect-link") || strings.Contains(text, "childless") {
		t.Errorf("the editor shows\n%s\nand the audit finds\n%s", text, strings.Join(found, "\n"))
	}
}

func TestAfterRandomEditsTheEditorShowsWhatANewOneDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	typed := []string{"", "x", "1", "\n", "\r\n", "😀", "é", "\n### HLR-2: Twin\n", " TBD ", "- Parents: SYS-9\n", "```"}
	paths := []string{"system.md", "high/data.md", "high/tank.md", "src/tank.c", "tests/fill.testlet"}
	s := start(t, tank)
	for range 5 {
		for range 8 {
			path := paths[random.IntN(len(paths))]
			words := strings.Fields(s.Text(path))
			s.replace(path, words[random.IntN(len(words))], typed[random.IntN(len(typed))])
		}
		s.must(s.CloseFile(paths[random.IntN(len(paths))]))
		files := maps.Clone(tank)
		for _, path := range paths {
			files[path] = s.Text(path)
		}
		got, err := s.Settled()
		s.must(err)
		want, err := start(t, files).Settled()
		s.must(err)
		if len(want) == 0 || !reflect.DeepEqual(got, want) {
			t.Fatalf("the editor shows\n%v\nand a new one\n%v", got, want)
		}
	}
}

func TestHoverGivesTheStatusInTheLastPackage(t *testing.T) {
	s := start(t, map[string]string{
		"dossier.toml": "[project]\nname = \"p\"\nsoftware_level = \"D\"\n[[documents]]\nlevel = \"high\"\npaths = [\"h.md\"]\n" +
			"[results]\njunit = [\"r.xml\"]\n",
		"h.md": "### HLR-1\n\nIt shall start.\n\n### HLR-2\n\nIt shall stop.\n",
		"r.xml": `<testsuite name="s"><testcase name="test_hlr_1"/>` +
			`<testcase name="test_hlr_2"><failure message="no"/></testcase></testsuite>`,
	})
	s.commit()
	s.git("tag", "v1")
	s.git("config", "user.name", "Author")
	s.git("config", "user.email", "author@example.com")
	source, err := pipeline.Open(s.dir, "v1")
	s.must(err)
	defer source.Close()
	_, err = pipeline.Build(context.Background(), source, pipeline.BuildOptions{})
	s.must(err)
	ends := func(id, start, end string) {
		t.Helper()
		got := s.hover("h.md", id)
		got = got[strings.LastIndex(got, "\n")+1:]
		if !strings.HasPrefix(got, start) || !strings.Contains(got, end) {
			t.Errorf("the hover on %s ends in %q", id, got)
		}
	}
	ends("HLR-1", "Status in the last package, v1 of ", ": verified.")
	ends("HLR-2", "Status in the last package, v1 of ", ": failed")
	s.replace("h.md", "shall start.\n", "shall start soon.\n### HLR-3\n")
	ends("HLR-1", "**Its text has changed** since the last package, v1", "The status of the earlier text: verified.")
	ends("HLR-3", "It is not in the last package", "v1")
}

// FuzzAnyText types anything into any file, and asks every question at some place in it.
func FuzzAnyText(f *testing.F) {
	paths := slices.Sorted(maps.Keys(tank))
	for i, path := range paths {
		f.Add(uint8(i), tank[path], uint8(7), uint8(9))
		f.Add(uint8(i), "\ufeff\x00\r"+tank[path][:len(tank[path])/2]+"\xff_\\_😀", uint8(200), uint8(0))
	}
	s := start(f, tank)
	f.Fuzz(func(t *testing.T, file uint8, text string, line, character uint8) {
		s := &session{Client: s.Client, t: t, dir: s.dir}
		path := paths[int(file)%len(paths)]
		s.must(s.Open(path, text))
		params := &protocol.RenameParams{TextDocumentPositionParams: s.At(path, ""), NewName: "N1"}
		params.Position = protocol.Position{Line: uint32(line % 40), Character: uint32(character % 60)}
		for _, method := range []string{"hover", "definition", "references", "documentSymbol", "rename"} {
			err := s.Call("textDocument/"+method, params, nil)
			if err != nil && !strings.Contains(err.Error(), "cannot be renamed") {
				t.Errorf("%s: %v", method, err)
			}
		}
		_, err := s.Settled()
		s.must(err)
		s.must(s.CloseFile(path))
	})
}
