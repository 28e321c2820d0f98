package main

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/protocol"

	"github.com/dossier/dossier/internal/lspclient"
)

// newPumpProject has one system requirement, and an empty document below it.
func newPumpProject(t *testing.T) (dir string) {
	dir = t.TempDir()
	for name, text := range map[string]string{
		"dossier.toml": "[project]\nname = 'Pump'\nsoftware_level = 'C'\n" +
			"[[documents]]\nlevel = 'system'\npaths = ['system.md']\n" +
			"[[documents]]\nlevel = 'high'\npaths = ['pump.md']\ntemplates = true\n",
		"system.md": "### SYS-1: Guard the pump\nThe pump shall not run too fast.\n",
		"pump.md":   "",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// An author writes pump.md through the built program.
type author struct {
	*lspclient.Client
	t *testing.T
}

const pump = "pump.md"

func newAuthor(t *testing.T, dir string) author {
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	server := exec.CommandContext(ctx, "dossier", "lsp")
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	a := author{t: t}
	a.must(server.Start())
	stream := struct {
		io.Reader
		io.WriteCloser
	}{out, in}
	client, err := lspclient.Connect(ctx, stream, dir)
	a.must(err)
	t.Cleanup(func() {
		defer stop()
		a.must(client.Close())
		a.must(server.Wait())
	})
	a.Client = client
	return a
}

func (a author) must(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

// ownWords matches all that the author may type: a new name, a number, or white space.
var ownWords = regexp.MustCompile(`^([A-Z_]+|\d+|\s+)$`)

// writes types what starts with "=", and takes all else from the completions. It parts them with spaces.
func (a author) writes(steps ...string) {
	a.t.Helper()
	for _, step := range steps {
		own, typed := strings.CutPrefix(step, "=")
		switch {
		case typed && !ownWords.MatchString(own):
			a.t.Fatalf("%q may not be typed", own)
		case typed:
			a.must(a.Type(pump, own))
		default:
			a.must(a.Pick(pump, lspclient.End, step))
		}
		if text := a.Text(pump); !strings.ContainsAny(text[len(text)-1:], "\n[") {
			a.must(a.Type(pump, " "))
		}
	}
}

const writtenByTheAuthor = `### HLR-1: Title
The SPEED_TYPE type shall be an integer within [0, 100] range.

### HLR-4: ACCEPTED_TYPE

The ACCEPTED_TYPE type shall be a boolean.

### HLR-2: Title
The SET_SPEED service shall have the following parameters:
- in SPEED of type SPEED_TYPE
- out ACCEPTED of type ACCEPTED_TYPE

### HLR-3: Title
- Parents: SYS-1

When the SET_SPEED service is called with the following parameter conditions:
- SPEED is greater than 80

The software shall perform the following actions:
1. Set ACCEPTED to false

### HLR-5: SET_SPEED

When the SET_SPEED service is called with the following parameter conditions:
- SPEED is less than or equal to 80

The software shall perform the following actions:
1. Set ACCEPTED to true`

func TestAnAuthorGetsFromAnEmptyFileToCases(t *testing.T) {
	dir := newPumpProject(t)
	a := newAuthor(t, dir)
	a.must(a.Open(pump, ""))

	a.writes("### HLR-1", "=\n", "The", "=SPEED_TYPE", "type shall be", "an integer within [", "=0", ",", "=100",
		"] range", ".", "=\n\n")
	a.writes("### HLR-2", "=\n", "The", "=SET_SPEED", "service shall have", "the following parameters:",
		"-", "in", "=SPEED", "of type", "SPEED_TYPE", "=\n\n")
	a.writes("### HLR-3", "=\n", "- Parents:", "SYS-1", "=\n\n",
		"When the", "SET_SPEED", "service is called", "with the following parameter conditions:",
		"-", "=SPEDE", "is", "greater than", "=80",
		"The software shall", "perform the following actions:", "1.", "Set", "=ACCEPTED", "to", "false")

	a.must(a.Fix(pump, "SPEDE", "Write SPEED"))
	a.must(a.Fix(pump, "ACCEPTED", "Add ACCEPTED to SET_SPEED as an output, a boolean"))
	a.must(a.Fix(pump, "HLR-2", "Draft the requirement for SET_SPEED where SPEED is less than or equal to 80"))
	a.must(a.Pick(pump, "1. TBD‸", "Set"))
	a.writes("= ", "ACCEPTED", "to", "true")

	text := regexp.MustCompile(` +`).ReplaceAllString(a.Text(pump), " ")
	if text = strings.TrimSpace(strings.ReplaceAll(text, " \n", "\n")); text != writtenByTheAuthor {
		t.Errorf("the author has written\n%s", text)
	}
	shown, err := a.Settled()
	a.must(err)
	for _, d := range shown[pump] {
		if d.Code == nil || d.Code == protocol.String("unspecified-input") || d.Code == protocol.String("placeholder") {
			t.Errorf("left: %v", d.Message)
		}
	}

	a.must(os.WriteFile(filepath.Join(dir, pump), []byte(a.Text(pump)), 0o666))
	cases, err := exec.Command("dossier", "-C", dir, "cases").CombinedOutput()
	for _, want := range []string{`(?m)^.*HLR-3.*SPEED = 81\b`, `(?m)^.*HLR-5.*SPEED = 80\b`} {
		if err != nil || !regexp.MustCompile(want).Match(cases) {
			t.Errorf("the cases lack %s: %v\n%s", want, err, cases)
		}
	}
}

// TestNeovim runs the lines of the manual as they stand.
func TestNeovim(t *testing.T) {
	err := exec.Command("nvim", "--clean", "--headless", "-c", "if !has('nvim-0.11') | cquit | endif", "-c", "quit").Run()
	if err != nil {
		t.Skip("needs Neovim 0.11 or later:", err)
	}
	page, err := os.ReadFile("../../docs/editor.md")
	if err != nil {
		t.Fatal(err)
	}
	_, lines, _ := strings.Cut(string(page), "```lua\n")
	lines, _, _ = strings.Cut(lines, "```")
	home := t.TempDir()
	setUp := filepath.Join(home, "init.lua")
	if err := os.WriteFile(setUp, []byte(lines), 0o666); err != nil {
		t.Fatal(err)
	}
	script, _ := filepath.Abs("testdata/neovim.lua")
	ctx, stop := context.WithTimeout(t.Context(), 3*time.Minute)
	defer stop()
	editor := exec.CommandContext(ctx, "nvim", "--clean", "--headless", "-n", "-u", setUp, "-l", script)
	editor.Dir = newPumpProject(t)
	editor.Env = append(os.Environ(), "HOME="+home, "XDG_STATE_HOME="+home, "XDG_CACHE_HOME="+home)
	if output, err := editor.CombinedOutput(); err != nil || !strings.Contains(string(output), "all went well") {
		t.Errorf("%v\n%s", err, output)
	}
}
