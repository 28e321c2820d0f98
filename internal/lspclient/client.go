// Package lspclient plays an editor towards "dossier lsp", for tests and benchmarks.
//
// Call Connect. Paths are slash-separated and relative to the project. The client counts positions by itself, so
// that it can judge those of the server.
package lspclient

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A Client is one session. One goroutine may use it.
type Client struct {
	// Capabilities are those of the server.
	Capabilities protocol.ServerCapabilities

	ctx      context.Context
	conn     jsonrpc2.Conn
	dir      string
	texts    map[string]string
	versions map[string]int32
	sent     time.Time

	mu sync.Mutex
	// shown holds the last publication for each file, and arrived is closed at the next.
	shown    map[string]protocol.PublishDiagnosticsParams
	arrived  chan struct{}
	failures error
	messages []string
}

// Connect starts a session for the project in a folder.
func Connect(ctx context.Context, stream io.ReadWriteCloser, dir string) (*Client, error) {
	c := &Client{ctx: ctx, dir: dir, texts: map[string]string{}, versions: map[string]int32{}}
	c.shown, c.arrived = map[string]protocol.PublishDiagnosticsParams{}, make(chan struct{})
	c.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(stream), jsonrpc2.WithCodec(Codec{}))
	c.conn.Go(ctx, c.listen)
	params := &protocol.InitializeParams{}
	params.WorkspaceFolders = protocol.NewNullable([]protocol.WorkspaceFolder{{URI: uri.File(dir), Name: "project"}})
	const abilities = `{"textDocument": {"completion": {"completionItem": {"snippetSupport": true}}}}`
	var result protocol.InitializeResult
	err := cmp.Or(
		protocol.Unmarshal([]byte(abilities), &params.Capabilities),
		c.Call(protocol.MethodInitialize, params, &result),
		c.Notify(protocol.MethodInitialized, &protocol.InitializedParams{}),
	)
	c.Capabilities = result.Capabilities
	return c, err
}

func (c *Client) listen(_ context.Context, req *jsonrpc2.Request) (any, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch req.Method() {
	case protocol.MethodTextDocumentPublishDiagnostics:
		var params protocol.PublishDiagnosticsParams
		c.failures = errors.Join(c.failures, protocol.Unmarshal(req.Params(), &params))
		c.shown[c.Path(params.URI)] = params
		close(c.arrived)
		c.arrived = make(chan struct{})
	case protocol.MethodWindowShowMessage:
		var params protocol.ShowMessageParams
		c.failures = errors.Join(c.failures, protocol.Unmarshal(req.Params(), &params))
		c.messages = append(c.messages, params.Message)
	case protocol.MethodWindowLogMessage:
		var params protocol.LogMessageParams
		c.failures = errors.Join(c.failures, protocol.Unmarshal(req.Params(), &params))
		if params.Type == protocol.MessageTypeError {
			c.failures = errors.Join(c.failures, errors.New(params.Message))
		}
	}
	return nil, nil
}

// Messages lists what the server has had shown to the author.
func (c *Client) Messages() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.messages)
}

// Call sends a request and waits for its result.
func (c *Client) Call(method string, params, result any) error {
	_, err := c.conn.Call(c.ctx, method, params, result)
	return err
}

// Notify sends a notification.
func (c *Client) Notify(method string, params any) error { return c.conn.Notify(c.ctx, method, params) }

// Close ends the session as the protocol asks.
func (c *Client) Close() error {
	err := cmp.Or(c.Call(protocol.MethodShutdown, nil, nil), c.Notify(protocol.MethodExit, nil))
	_ = c.conn.Close() // the server may have left already
	return err
}

// URI names a file to the server.
func (c *Client) URI(path string) uri.URI {
	return uri.File(filepath.Join(c.dir, filepath.FromSlash(path)))
}

// Path is the inverse of URI.
func (c *Client) Path(u uri.URI) string {
	path, _ := filepath.Rel(c.dir, u.FsPath())
	return filepath.ToSlash(path)
}

// Text returns a file as the editor has it, or else as it is on disk.
func (c *Client) Text(path string) string {
	text, open := c.texts[path]
	if open {
		return text
	}
	data, _ := os.ReadFile(filepath.Join(c.dir, path)) // a new file is empty
	return strings.TrimPrefix(string(data), "\ufeff")
}

// Open shows a file in the editor.
func (c *Client) Open(path, text string) error {
	c.texts[path] = text
	c.versions[path]++
	return c.Notify(protocol.MethodTextDocumentDidOpen, &protocol.DidOpenTextDocumentParams{
		TextDocument: protocol.TextDocumentItem{URI: c.URI(path), Version: c.versions[path], Text: text},
	})
}

// CloseFile drops a file, with what was not saved.
func (c *Client) CloseFile(path string) error {
	delete(c.texts, path)
	return c.Notify(protocol.MethodTextDocumentDidClose, &protocol.DidCloseTextDocumentParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: c.URI(path)},
	})
}

// Change replaces the whole text of a file.
func (c *Client) Change(path, text string) error {
	return c.change(path, text, &protocol.TextDocumentContentChangeWholeDocument{Text: text})
}

// Edit replaces a range of a file.
func (c *Client) Edit(path string, r protocol.Range, with string) error {
	text := c.Text(path)
	text = text[:offsetOf(text, r.Start)] + with + text[offsetOf(text, r.End):]
	return c.change(path, text, &protocol.TextDocumentContentChangePartial{Range: r, Text: with})
}

// change opens the file first, if need be.
func (c *Client) change(path, text string, event protocol.TextDocumentContentChangeEvent) error {
	var err error
	_, open := c.texts[path]
	if !open {
		err = c.Open(path, c.Text(path))
	}
	c.texts[path] = text
	c.versions[path]++
	params := &protocol.DidChangeTextDocumentParams{ContentChanges: []protocol.TextDocumentContentChangeEvent{event}}
	params.TextDocument.URI, params.TextDocument.Version = c.URI(path), c.versions[path]
	c.sent = time.Now()
	return cmp.Or(err, c.Notify(protocol.MethodTextDocumentDidChange, params))
}

// Sent is when the last change began to be sent.
func (c *Client) Sent() time.Time { return c.sent }

// Apply makes the changes of an edit in the editor, and saves none.
func (c *Client) Apply(edit *protocol.WorkspaceEdit) error {
	var err error
	for _, u := range slices.Sorted(maps.Keys(edit.Changes)) {
		edits := slices.Clone(edit.Changes[u])
		slices.SortStableFunc(edits, func(a, b protocol.TextEdit) int {
			from, to := a.Range.Start, b.Range.Start
			return cmp.Or(cmp.Compare(from.Line, to.Line), cmp.Compare(from.Character, to.Character))
		})
		for _, e := range slices.Backward(edits) {
			err = cmp.Or(err, c.Edit(c.Path(u), e.Range, e.NewText))
		}
	}
	return err
}

// Settled waits for the whole analysis, and returns the diagnostics of each file that has any. Its error also has
// those that the server has logged.
func (c *Client) Settled() (map[string][]protocol.Diagnostic, error) {
	err := c.Call(MethodSettle, nil, nil)
	c.mu.Lock()
	defer c.mu.Unlock()
	all := map[string][]protocol.Diagnostic{}
	for path, params := range c.shown {
		if len(params.Diagnostics) > 0 {
			all[path] = params.Diagnostics
		}
	}
	return all, errors.Join(err, c.failures)
}

// Await waits, without asking for anything, until the diagnostics of a file's present text are as wanted.
func (c *Client) Await(path string, wanted func([]protocol.Diagnostic) bool) error {
	_, open := c.texts[path]
	for {
		c.mu.Lock()
		params, published := c.shown[path]
		next := c.arrived
		c.mu.Unlock()
		version, _ := params.Version.Get()
		if published && (!open || version == c.versions[path]) && wanted(params.Diagnostics) {
			return nil
		}
		select {
		case <-next:
		case <-c.conn.Done():
			return cmp.Or(c.conn.Err(), io.ErrUnexpectedEOF)
		case <-c.ctx.Done():
			return c.ctx.Err()
		}
	}
}

// At is the place in a file at which some words first stand. The sign ‸ among them marks another spot than their
// start. If they are not there, it is the end of the file.
func (c *Client) At(path, words string) protocol.TextDocumentPositionParams {
	text := c.Text(path)
	offset := strings.Index(text, strings.Replace(words, "‸", "", 1))
	if offset < 0 {
		offset = len(text)
	} else {
		offset += max(strings.Index(words, "‸"), 0)
	}
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return protocol.TextDocumentPositionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: c.URI(path)},
		Position: protocol.Position{
			Line:      uint32(strings.Count(text[:offset], "\n")),
			Character: uint32(len(utf16.Encode([]rune(line)))),
		},
	}
}

// Covered returns what a range of a file holds.
func (c *Client) Covered(path string, r protocol.Range) string {
	text := c.Text(path)
	return text[offsetOf(text, r.Start):offsetOf(text, r.End)]
}

func offsetOf(text string, p protocol.Position) int {
	rest := text
	for range p.Line {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	line, _, _ := strings.Cut(rest, "\n")
	units := utf16.Encode([]rune(strings.TrimSuffix(line, "\r")))
	return len(text) - len(rest) + len(string(utf16.Decode(units[:min(int(p.Character), len(units))])))
}
