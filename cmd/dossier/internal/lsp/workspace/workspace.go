// Package workspace keeps the analysis of one project in step with an editor.
//
// After an edit it checks the edited passage at once, against the last audit, and audits the whole project when
// the typing pauses. That audit is the one of "dossier audit", so nothing that an earlier state left behind can
// stay in the diagnostics.
package workspace

import (
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/dossier/dossier/ingest"
)

const (
	// instant is the time of an audit that can follow each key. A slower one waits for a pause in the typing.
	instant = 20 * time.Millisecond
	pause   = 150 * time.Millisecond
)

// An Editor is told what a workspace finds.
type Editor interface {
	Publish(*protocol.PublishDiagnosticsParams)
	// Fail reports that an analysis could not be made.
	Fail(error)
	// Warn shows the author a message.
	Warn(message string)
}

// A Workspace is a folder with a dossier.toml, and the texts that an editor holds of its files.
type Workspace struct {
	root   string
	editor Editor
	ctx    context.Context
	stop   context.CancelFunc

	mu   sync.Mutex
	open map[string]*Text
	// round is the audit of the present state, base the last that was completed, and took its time.
	round *round
	base  *Snapshot
	took  time.Duration

	// auditing and revising let one of each run at a time.
	auditing, revising sync.Mutex
	publisher          publisher
	disk               disk
}

// A round is one audit of the whole project.
type round struct {
	ctx    context.Context
	cancel context.CancelFunc
	// hurry ends the wait for a pause.
	hurry           func()
	loaded, audited stage
}

// A stage has its outcome once done is closed.
type stage struct {
	done     chan struct{}
	snapshot *Snapshot
	err      error
}

// New starts to analyse a project, and to follow its files on disk.
func New(ctx context.Context, root string, editor Editor) *Workspace {
	w := &Workspace{root: root, editor: editor, open: map[string]*Text{}}
	w.ctx, w.stop = context.WithCancel(ctx)
	w.publisher.sent = map[string]publication{}
	w.Refresh()
	go w.watch()
	return w
}

// Close ends the work, and withdraws the diagnostics.
func (w *Workspace) Close() {
	w.stop()
	go w.withdraw()
}

// Set takes the editor's text of a file.
func (w *Workspace) Set(t *Text) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.open[t.Path] = t
	w.restart()
	if w.base != nil && w.took > instant {
		go w.revise(w.round, w.base, t)
	}
}

// Unset has a file read from the disk again.
func (w *Workspace) Unset(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.open, path)
	w.restart()
}

// Refresh audits anew, since something has changed on disk.
func (w *Workspace) Refresh() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.restart()
}

func (w *Workspace) restart() {
	earlier := w.round
	r := &round{loaded: stage{done: make(chan struct{})}, audited: stage{done: make(chan struct{})}}
	r.ctx, r.cancel = context.WithCancel(w.ctx)
	wait := pause
	if w.took <= instant {
		wait = 0
	}
	waiting, hurry := context.WithTimeout(r.ctx, wait)
	r.hurry = hurry
	w.round = r
	if earlier != nil {
		earlier.cancel()
	}
	open := maps.Clone(w.open)
	go func() {
		<-waiting.Done()
		w.audit(r, open)
	}()
}

func (w *Workspace) audit(r *round, open map[string]*Text) {
	w.auditing.Lock()
	defer w.auditing.Unlock()
	if r.ctx.Err() != nil {
		return
	}
	w.disk.remember(w.root)
	started := time.Now()
	err := Guarded(func() error { return w.inspect(r, open) })
	if r.ctx.Err() != nil {
		return
	}
	if err != nil {
		w.editor.Fail(err)
		r.audited.err = err
		if r.loaded.snapshot == nil {
			r.loaded.err = err
			close(r.loaded.done)
		}
	} else {
		w.mu.Lock()
		w.base, w.took = r.audited.snapshot, time.Since(started)
		w.mu.Unlock()
		w.publishAll(r)
	}
	close(r.audited.done)
}

func (w *Workspace) inspect(r *round, open map[string]*Text) error {
	audited, err := inspect(r.ctx, w.root, open, func(read *ingest.Draft) {
		r.loaded.snapshot = newSnapshot(w.root, read, open)
		close(r.loaded.done)
	})
	if err != nil {
		return err
	}
	r.audited.snapshot = audited
	w.disk.follow(ingest.Inputs(audited.Project), audited.Unread)
	return nil
}

// revise answers an edit while the audit of its round is awaited. That audit reports a fault of the program, if it
// meets it too.
func (w *Workspace) revise(r *round, base *Snapshot, t *Text) {
	_ = Guarded(func() error {
		passage, ok := w.revisePassage(base, t)
		if !ok {
			return nil
		}
		list, ok := passage.withModels(r.ctx)
		if ok {
			w.publishRevised(base, t, list)
		}
		return nil
	})
}

func (w *Workspace) revisePassage(base *Snapshot, t *Text) (*revised, bool) {
	w.revising.Lock()
	defer w.revising.Unlock()
	if !w.holds(t) {
		return nil, false
	}
	passage, ok := base.revise(w.ctx, t)
	if ok {
		w.publishRevised(base, t, passage.list)
	}
	return passage, ok
}

// holds reports whether a text is still the editor's.
func (w *Workspace) holds(t *Text) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.open[t.Path] == t
}

// Warn shows the author a message.
func (w *Workspace) Warn(message string) { w.editor.Warn(message) }

// Guarded turns a panic into an error, so that no text can end the server.
func Guarded(work func() error) (err error) {
	defer func() {
		fault := recover()
		if fault != nil {
			err = fmt.Errorf("dossier has a fault of its own; please report it: %v\n%s", fault, debug.Stack())
		}
	}()
	return work()
}

// Loaded waits until the present state of the project is read.
func (w *Workspace) Loaded(ctx context.Context) (*Snapshot, error) {
	return w.await(ctx, func(r *round) *stage { return &r.loaded })
}

// Audited waits until the present state of the project is audited, and its diagnostics are published.
func (w *Workspace) Audited(ctx context.Context) (*Snapshot, error) {
	return w.await(ctx, func(r *round) *stage { return &r.audited })
}

func (w *Workspace) await(ctx context.Context, stageOf func(*round) *stage) (*Snapshot, error) {
	for w.ctx.Err() == nil {
		w.mu.Lock()
		r := w.round
		w.mu.Unlock()
		r.hurry()
		s := stageOf(r)
		select {
		case <-s.done:
			return s.snapshot, s.err
		case <-ctx.Done():
			return nil, protocol.ErrRequestCancelled
		case <-r.ctx.Done():
		}
	}
	return nil, protocol.ErrContentModified
}

// A File is a file of a workspace as it was when a request came.
type File struct {
	*Text
	*Workspace
	URI    uri.URI
	Client protocol.ClientCapabilities
}
