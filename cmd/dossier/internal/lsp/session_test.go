package lsp_test

import (
	"context"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/protocol"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp"
	"github.com/dossier/dossier/internal/lspclient"
)

// A session is an editor with its server, on a project in a temporary folder.
type session struct {
	*lspclient.Client
	t   testing.TB
	dir string
}

func start(t testing.TB, files map[string]string) *session {
	t.Helper()
	s := &session{t: t, dir: filepath.Join(t.TempDir(), "a prøject")}
	for path, text := range files {
		s.save(path, text)
	}
	s.connect()
	return s
}

func (s *session) connect() {
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	editor, server := net.Pipe()
	served := make(chan error, 1)
	go func() { served <- lsp.Serve(ctx, server, s.dir) }()
	client, err := lspclient.Connect(ctx, editor, s.dir)
	s.must(err)
	s.Client = client
	s.t.Cleanup(func() {
		defer stop()
		s.must(client.Close())
		s.must(<-served)
	})
}

func (s *session) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// save writes a file behind the editor's back.
func (s *session) save(path, text string) {
	s.t.Helper()
	file := filepath.Join(s.dir, path)
	s.must(os.MkdirAll(filepath.Dir(file), 0o777))
	s.must(os.WriteFile(file, []byte(text), 0o666))
}

// replace types over the first place at which some words stand.
func (s *session) replace(path, old, with string) {
	s.t.Helper()
	if !strings.Contains(s.Text(path), old) {
		s.t.Fatalf("%s has no %q", path, old)
	}
	r := protocol.Range{Start: s.At(path, old).Position, End: s.At(path, old+"‸").Position}
	s.must(s.Edit(path, r, with))
}

// shown lists the settled diagnostics as `file:line rule «words»`.
func (s *session) shown() (lines []string) {
	s.t.Helper()
	all, err := s.Settled()
	s.must(err)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		for _, d := range all[path] {
			rule := "error"
			if d.Code != nil {
				rule = fmt.Sprint(d.Code)
			}
			lines = append(
				lines,
				fmt.Sprintf("%s:%d %s «%s»", path, d.Range.Start.Line+1, rule, s.Covered(path, d.Range)),
			)
		}
	}
	return lines
}

func (s *session) expect(want ...string) {
	s.t.Helper()
	got := s.shown()
	if !slices.Equal(got, want) {
		all, _ := s.Settled()
		s.t.Errorf(
			"the editor shows\n\t%s\nand not\n\t%s\n%v",
			strings.Join(got, "\n\t"),
			strings.Join(want, "\n\t"),
			all,
		)
	}
}
