// Package lsp is the language server behind "dossier lsp". It runs nothing and writes no file.
//
// Call Serve. The table in methods.go lists what it answers, and package workspace keeps the analysis.
package lsp

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
	"github.com/dossier/dossier/internal/lspclient"
)

// ErrAbruptExit is the outcome of "exit" without "shutdown" before it.
var ErrAbruptExit = errors.New("the editor sent exit without shutdown")

// A phase is how far a session has come.
type phase int

const (
	starting phase = iota
	serving
	shutDown
)

type server struct {
	ctx  context.Context
	conn jsonrpc2.Conn
	exit chan error
	// dir is the folder to serve if the editor names none.
	dir string

	// mu guards the rest, which the messages of the editor change in their order.
	mu        sync.Mutex
	phase     phase
	client    protocol.ClientCapabilities
	folders   []string
	documents map[string]*document
	// workspaces are by the folder of their dossier.toml.
	workspaces map[string]*workspace.Workspace

	// pending has the function that cancels each request at work, and failures what the user was told of.
	pending, failures sync.Map
}

// Serve speaks the protocol on a stream until the editor ends the session, or ctx ends.
func Serve(ctx context.Context, stream io.ReadWriteCloser, dir string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{ctx: ctx, dir: dir, exit: make(chan error, 1)}
	s.documents, s.workspaces = map[string]*document{}, map[string]*workspace.Workspace{}
	s.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(stream), jsonrpc2.WithCodec(lspclient.Codec{}))
	s.conn.Go(ctx, s.handle)
	go s.watchSettings()
	select {
	case <-s.conn.Done():
		return s.conn.Err()
	case err := <-s.exit:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// handle runs on the goroutine that reads, so messages take effect in their order. Only the work of a request is
// then done beside later messages.
func (s *server) handle(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
	err = workspace.Guarded(func() error {
		answer, err := s.begin(req)
		if answer == nil {
			return err
		}
		// The library reuses ctx for another message while a context derived from it may still look at it, which
		// also rules out its CancelHandler.
		own, cancel := context.WithCancel(s.ctx)
		defer cancel()
		s.pending.Store(req.ID(), cancel)
		defer s.pending.Delete(req.ID())
		if req.Method() != protocol.MethodInitialize {
			jsonrpc2.Async(ctx)
		}
		result, err = answer(own)
		return err
	})
	if err != nil && !req.IsCall() {
		// An error from a notification would end the connection.
		go s.log(protocol.MessageTypeWarning, err.Error())
		return nil, nil
	}
	return result, err
}

func (s *server) begin(req *jsonrpc2.Request) (work, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	name := req.Method()
	m, known := methods[name]
	switch {
	case name == protocol.MethodExit && s.phase == shutDown:
		s.leave(nil)
	case name == protocol.MethodExit:
		s.leave(ErrAbruptExit)
	case s.phase == starting && name != protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send initialize first")
	case s.phase == shutDown || s.phase == serving && name == protocol.MethodInitialize:
		return nil, jsonrpc2.ErrInvalidRequest
	case known:
		return m(s, req.Params())
	case req.IsCall():
		return nil, jsonrpc2.ErrMethodNotFound
	}
	return nil, nil
}

func (s *server) cancel(params *protocol.CancelParams) {
	var id jsonrpc2.ID
	switch named := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(named))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(named))
	}
	cancel, atWork := s.pending.Load(id)
	if atWork {
		cancel.(context.CancelFunc)()
	}
}

func (s *server) leave(err error) {
	select {
	case s.exit <- err:
	default:
	}
}

// Publish sends the diagnostics of a file. Whoever reads notices if the editor is gone.
func (s *server) Publish(params *protocol.PublishDiagnosticsParams) {
	_ = s.conn.Notify(s.ctx, protocol.MethodTextDocumentPublishDiagnostics, params)
}

// Fail tells the user once, and the log each time.
func (s *server) Fail(err error) {
	s.log(protocol.MessageTypeError, err.Error())
	_, told := s.failures.LoadOrStore(firstLine(err.Error()), true)
	if !told {
		s.Warn("The diagnostics are out of date: " + firstLine(err.Error()))
	}
}

// Warn shows the author a message.
func (s *server) Warn(message string) {
	params := &protocol.ShowMessageParams{Type: protocol.MessageTypeWarning, Message: message}
	_ = s.conn.Notify(s.ctx, protocol.MethodWindowShowMessage, params)
}

func (s *server) log(kind protocol.MessageType, message string) {
	_ = s.conn.Notify(s.ctx, protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: kind, Message: message})
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
