package workspace

import (
	"maps"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A publisher knows what the editor shows. Its lock is never taken while a message is read, so an editor that is
// slow to listen cannot block its own messages.
type publisher struct {
	mu   sync.Mutex
	sent map[string]publication
}

// A publication is the diagnostics of one file.
type publication struct {
	uri    uri.URI
	text   *Text
	isOpen bool
	list   []Diagnostic
}

func (p publication) equals(q publication) bool {
	return q.text != nil && p.isOpen == q.isOpen && p.text.Version == q.text.Version &&
		p.text.Content == q.text.Content && slices.Equal(p.list, q.list)
}

// publishAll sends what an audit has changed, the open files first.
func (w *Workspace) publishAll(r *round) {
	w.publisher.mu.Lock()
	defer w.publisher.mu.Unlock()
	s := r.audited.snapshot
	paths := slices.Concat(
		slices.Sorted(maps.Keys(s.open)),
		slices.Sorted(maps.Keys(w.publisher.sent)),
		slices.Sorted(maps.Keys(s.Diagnostics)),
	)
	for _, path := range paths {
		if r.ctx.Err() != nil {
			return
		}
		w.send(publication{uri: s.URI(path), text: s.Text(path), isOpen: s.IsOpen(path), list: s.Diagnostics[path]})
	}
}

// publishRevised sends the diagnostics of an edited file, unless something newer has overtaken them.
func (w *Workspace) publishRevised(base *Snapshot, t *Text, list []Diagnostic) {
	w.publisher.mu.Lock()
	defer w.publisher.mu.Unlock()
	w.mu.Lock()
	isCurrent := w.open[t.Path] == t && w.base == base && w.ctx.Err() == nil
	w.mu.Unlock()
	if isCurrent {
		w.send(publication{uri: base.URI(t.Path), text: t, isOpen: true, list: list})
	}
}

func (w *Workspace) withdraw() {
	w.publisher.mu.Lock()
	defer w.publisher.mu.Unlock()
	for _, p := range w.publisher.sent {
		w.send(publication{uri: p.uri, text: p.text})
	}
}

func (w *Workspace) send(p publication) {
	earlier, shown := w.publisher.sent[p.text.Path]
	isBlank := !p.isOpen && len(p.list) == 0
	if p.equals(earlier) || isBlank && !shown {
		return
	}
	w.publisher.sent[p.text.Path] = p
	if isBlank {
		delete(w.publisher.sent, p.text.Path)
	}
	params := &protocol.PublishDiagnosticsParams{URI: p.uri, Diagnostics: make([]protocol.Diagnostic, len(p.list))}
	if p.isOpen {
		params.Version = protocol.NewOptional(p.text.Version)
	}
	for i, d := range p.list {
		params.Diagnostics[i] = d.Protocol(p.text)
	}
	w.editor.Publish(params)
}
