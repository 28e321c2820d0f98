//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/dossier/dossier/internal/lspclient"
)

// slipsPerRound is how often one session makes its slip.
const slipsPerRound = 7

// An edit is a slip that is typed in an editor, and then mended.
type edit struct {
	name string
	// audit is the whole audit of the same project.
	audit *trial
	// The slip is typed at the sign ‸ in the words at. The diagnostic of it has the words want.
	path, at, slip, want string

	// marked is the seconds until the slip is shown, and settled until all the project's diagnostics are new.
	marked, settled []float64
}

// planEditor types in the middle of the largest document, in code and in a template.
func (b *benchmark) planEditor() error {
	size := b.sizes[0]
	p := newProgramme(dossierNotation, size)
	prose, err := b.project("editor", size, p.writeAll)
	if err != nil {
		return err
	}
	templated, err := b.project("editor-services", b.services, func(r *repository) { writeServices(r, b.services) })
	ofProse := b.add(fmt.Sprintf("audit, %d", size), prose, strconv.Itoa(dangling), b.dossier, "audit")
	ofTemplates := b.add(fmt.Sprintf("audit, %d services", b.services), templated,
		fmt.Sprintf("%d requirements", serviceRequirements(b.services)), b.dossier, "audit")
	const document = "requirements/low-0.md"
	b.edits = []*edit{
		{
			name: "a vague word", audit: ofProse, path: document,
			at: fmt.Sprintf("of channel %d ‸within", p.count(low)/2), slip: "quickly, ", want: `"quickly"`,
		},
		{
			name: "a wrong parent", audit: ofProse, path: document,
			at: "Parents: " + p.id(high, p.count(high)/2) + "‸", slip: "x", want: "x, which does not exist",
		},
		{
			name: "a wrong tag in code", audit: ofProse, path: "src/part0/unit0.c",
			at: p.id(low, 20) + "‸", slip: "x", want: "x, which does not exist",
		},
		{
			name: "a wrong name in a template", audit: ofTemplates, path: "requirements/services-0.md",
			at: "- SIZE‸ is within", slip: "X", want: "SIZEX",
		},
	}
	return err
}

// run has one session with the program, through its standard input and output.
func (e *edit) run(ctx context.Context, program string) error {
	ctx, stop := context.WithTimeout(ctx, 10*time.Minute)
	defer stop()
	cmd := exec.CommandContext(ctx, program, "lsp")
	cmd.Dir, cmd.Stderr = e.audit.dir, os.Stderr
	input, errInput := cmd.StdinPipe()
	output, errOutput := cmd.StdoutPipe()
	err := cmp.Or(errInput, errOutput, cmd.Start())
	if err != nil {
		return err
	}
	c, err := lspclient.Connect(ctx, struct {
		io.Reader
		io.WriteCloser
	}{output, input}, cmd.Dir)
	if err == nil {
		err = e.play(c)
	}
	err = cmp.Or(err, c.Close(), cmd.Wait())
	if err != nil {
		return fmt.Errorf("%s, with %s: %w", cmd, e.name, err)
	}
	return nil
}

func (e *edit) play(c *lspclient.Client) error {
	shows := func(list []protocol.Diagnostic) bool {
		return slices.ContainsFunc(list, func(d protocol.Diagnostic) bool {
			return strings.Contains(fmt.Sprint(d.Message), e.want)
		})
	}
	err := c.Open(e.path, c.Text(e.path))
	from := c.At(e.path, e.at).Position
	to := protocol.Position{Line: from.Line, Character: from.Character + uint32(len(e.slip))}
	for range slipsPerRound {
		before, errBefore := c.Settled()
		err = cmp.Or(err, errBefore)
		if err != nil || shows(before[e.path]) {
			return cmp.Or(err, fmt.Errorf("%q is shown without the slip", e.want))
		}
		err = cmp.Or(c.Edit(e.path, protocol.Range{Start: from, End: from}, e.slip), c.Await(e.path, shows))
		sent := c.Sent()
		e.marked = append(e.marked, time.Since(sent).Seconds())
		_, errAfter := c.Settled()
		e.settled = append(e.settled, time.Since(sent).Seconds())
		err = cmp.Or(err, errAfter, c.Edit(e.path, protocol.Range{Start: from, End: to}, ""))
	}
	return err
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func reportEdits(w io.Writer, edits []*edit) {
	if len(edits) == 0 {
		return
	}
	fmt.Fprint(w, "\n| slip in an editor | marked after, ms | set against | share | whole project, ms |\n")
	fmt.Fprint(w, "|---|---|---|---|---|\n")
	for _, e := range edits {
		audit := e.audit.cost().wall
		fmt.Fprintf(w, "| %s | %.1f | %s: %.0f ms | %.1f%% | %.0f |\n",
			e.name, 1000*median(e.marked), e.audit.name, 1000*audit, 100*median(e.marked)/audit, 1000*median(e.settled))
	}
}
