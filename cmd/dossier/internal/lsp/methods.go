package lsp

import (
	"context"
	"fmt"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/assist"
	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
	"github.com/dossier/dossier/internal/lspclient"
	"github.com/dossier/dossier/pipeline"
)

// methods lists the messages that the server acts on.
var methods = map[string]method{
	protocol.MethodInitialize: (*server).initialize,
	protocol.MethodShutdown:   (*server).shutdown,
	lspclient.MethodSettle:    (*server).settle,

	protocol.MethodCancelRequest:                      notification((*server).cancel),
	protocol.MethodInitialized:                        notification((*server).initialized),
	protocol.MethodTextDocumentDidOpen:                notification((*server).didOpen),
	protocol.MethodTextDocumentDidChange:              notification((*server).didChange),
	protocol.MethodTextDocumentDidClose:               notification((*server).didClose),
	protocol.MethodTextDocumentDidSave:                notification((*server).didChangeOnDisk),
	protocol.MethodWorkspaceDidChangeWatchedFiles:     notification((*server).didChangeOnDisk),
	protocol.MethodWorkspaceDidChangeWorkspaceFolders: notification((*server).didChangeFolders),

	protocol.MethodTextDocumentHover:          request(hover),
	protocol.MethodTextDocumentDefinition:     request(definition),
	protocol.MethodTextDocumentImplementation: request(implementation),
	protocol.MethodTextDocumentReferences:     request(references),
	protocol.MethodTextDocumentDocumentSymbol: request(documentSymbols),
	protocol.MethodTextDocumentPrepareRename:  request(prepareRename),
	protocol.MethodTextDocumentRename:         request(rename),

	protocol.MethodTextDocumentCompletion: request(assist.Complete),
	protocol.MethodTextDocumentCodeAction: request(assist.Fix),
}

func capabilities() protocol.ServerCapabilities {
	return protocol.ServerCapabilities{
		CompletionProvider: &protocol.CompletionOptions{TriggerCharacters: assist.Triggers},
		CodeActionProvider: &protocol.CodeActionOptions{
			CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix},
		},
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true),
			Change:    new(protocol.TextDocumentSyncKindIncremental),
			Save:      protocol.Boolean(true),
		},
		HoverProvider:          protocol.Boolean(true),
		DefinitionProvider:     protocol.Boolean(true),
		ImplementationProvider: protocol.Boolean(true),
		ReferencesProvider:     protocol.Boolean(true),
		DocumentSymbolProvider: protocol.Boolean(true),
		RenameProvider:         &protocol.RenameOptions{PrepareProvider: new(true)},
	}
}

// A method takes in a message while no other is read. What may take long it returns as work.
type method func(s *server, params []byte) (work, error)

// Work gives the answer to a request.
type work func(context.Context) (any, error)

func decode[P any](data []byte) (*P, error) {
	params := new(P)
	if len(data) == 0 {
		return params, nil
	}
	err := protocol.Unmarshal(data, params)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", jsonrpc2.ErrInvalidParams, err)
	}
	return params, nil
}

func notification[P any](take func(*server, *P)) method {
	return func(s *server, data []byte) (work, error) {
		params, err := decode[P](data)
		if err == nil {
			take(s, params)
		}
		return nil, err
	}
}

// request answers a question about a file, and with null if that belongs to no project.
func request[P, R any](answer func(context.Context, *workspace.File, *P) (R, error)) method {
	return func(s *server, data []byte) (work, error) {
		params, err := decode[P](data)
		if err != nil {
			return nil, err
		}
		about, err := decode[protocol.DocumentSymbolParams](data) // it has the document and no more
		if err != nil {
			return nil, err
		}
		file := s.file(about.TextDocument.URI)
		if file == nil {
			return nil, nil
		}
		return func(ctx context.Context) (any, error) { return answer(ctx, file, params) }, nil
	}
}

func (s *server) initialize(data []byte) (work, error) {
	params, err := decode[protocol.InitializeParams](data)
	if err != nil {
		return nil, err
	}
	s.phase, s.client, s.folders = serving, params.Capabilities, foldersOf(params, s.dir)
	result := &protocol.InitializeResult{
		Capabilities: capabilities(),
		ServerInfo:   protocol.ServerInfo{Name: "dossier", Version: protocol.NewOptional(pipeline.Version())},
	}
	return func(context.Context) (any, error) { return result, nil }, nil
}

func (s *server) shutdown([]byte) (work, error) {
	s.phase = shutDown
	return nil, nil
}

// settle answers once the diagnostics of the present state, on disk and in the editor, are all published.
func (s *server) settle([]byte) (work, error) {
	s.arrange()
	var all []*workspace.Workspace
	for _, w := range s.workspaces {
		all = append(all, w)
	}
	return func(ctx context.Context) (any, error) {
		for _, w := range all {
			w.Look()
			_, err := w.Audited(ctx)
			if err != nil {
				return nil, err
			}
		}
		return nil, nil
	}, nil
}
