package lsp

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/dossier/dossier/cmd/dossier/internal/lsp/workspace"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// A document is a file that the editor has open.
type document struct {
	text *workspace.Text
	// home is the project of the nearest dossier.toml above it, or nil.
	home *workspace.Workspace
}

// fileOf is empty for what is no file, such as a new buffer or a version from git.
func fileOf(u uri.URI) string {
	if !u.IsFile() {
		return ""
	}
	return filepath.Clean(u.FsPath())
}

func foldersOf(params *protocol.InitializeParams, fallback string) (folders []string) {
	named, _ := params.WorkspaceFolders.Get()
	for _, folder := range named {
		folders = append(folders, fileOf(folder.URI))
	}
	root := params.RootURI //nolint:staticcheck // editors still send it alone
	if len(folders) == 0 && root != nil {
		folders = append(folders, fileOf(*root))
	}
	if len(folders) == 0 {
		dir, _ := filepath.Abs(fallback)
		folders = append(folders, dir)
	}
	return folders
}

func (s *server) initialized(*protocol.InitializedParams) {
	s.arrange()
	if len(s.workspaces) == 0 {
		go s.log(protocol.MessageTypeInfo, `There is no dossier.toml here or above; "dossier init" writes one.`)
	}
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) {
	item := params.TextDocument
	file := fileOf(item.URI)
	if file != "" {
		s.documents[file] = &document{text: workspace.NewText("", item.Text).As("", item.Version)}
		s.arrange()
	}
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) {
	d := s.documents[fileOf(params.TextDocument.URI)]
	if d == nil {
		return
	}
	t := d.text
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangePartial:
			t = t.Edited(change.Range, change.Text)
		case *protocol.TextDocumentContentChangeWholeDocument:
			t = workspace.NewText(t.Path, change.Text)
		}
	}
	d.text = t.As(t.Path, params.TextDocument.Version)
	if d.home != nil {
		d.home.Set(d.text)
	}
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	file := fileOf(params.TextDocument.URI)
	d := s.documents[file]
	delete(s.documents, file)
	if d != nil && d.home != nil {
		d.home.Unset(d.text.Path)
	}
	s.arrange()
}

func (s *server) didChangeOnDisk(*struct{}) {
	s.arrange()
	for _, w := range s.workspaces {
		w.Refresh()
	}
}

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) {
	for _, folder := range params.Event.Removed {
		s.folders = slices.DeleteFunc(s.folders, func(dir string) bool { return dir == fileOf(folder.URI) })
	}
	for _, folder := range params.Event.Added {
		s.folders = append(s.folders, fileOf(folder.URI))
	}
	s.arrange()
}

// arrange keeps a workspace for the project of each folder and each open file, and no other.
func (s *server) arrange() {
	needed := map[*workspace.Workspace]bool{}
	for _, folder := range s.folders {
		home, _ := s.homeOf(filepath.Join(folder, project.SettingsFile))
		needed[home] = true
	}
	for file, d := range s.documents {
		home, path := s.homeOf(file)
		needed[home] = true
		if home == d.home {
			continue
		}
		if d.home != nil {
			d.home.Unset(d.text.Path)
		}
		d.home, d.text = home, d.text.As(path, d.text.Version)
		if home != nil {
			home.Set(d.text)
		}
	}
	for root, w := range s.workspaces {
		if !needed[w] {
			w.Close()
			delete(s.workspaces, root)
		}
	}
}

// homeOf finds the project of a file, if it has one, and its path there.
func (s *server) homeOf(file string) (*workspace.Workspace, string) {
	root, found := workspace.Above(filepath.Dir(file), project.SettingsFile)
	path, err := filepath.Rel(root, file)
	if !found || err != nil || !filepath.IsAbs(file) {
		return nil, ""
	}
	if s.workspaces[root] == nil {
		s.workspaces[root] = workspace.New(s.ctx, root, s)
	}
	return s.workspaces[root], filepath.ToSlash(path)
}

// watchSettings notices a dossier.toml that comes or goes.
func (s *server) watchSettings() {
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(time.Second):
		}
		s.mu.Lock()
		if s.phase == serving {
			s.arrange()
		}
		s.mu.Unlock()
	}
}

// file returns what a request is about, or nil if that is in no project.
func (s *server) file(u uri.URI) *workspace.File {
	name := fileOf(u)
	d := s.documents[name]
	if d == nil {
		d = s.saved(name)
	}
	if d.home == nil {
		return nil
	}
	return &workspace.File{Text: d.text, Workspace: d.home, URI: u, Client: s.client}
}

// saved reads a file that the editor asks about without opening it.
func (s *server) saved(file string) *document {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > source.MaxFileSize {
		return &document{}
	}
	data, _ := os.ReadFile(file) // what cannot be read has no words to ask about
	content, _ := source.Text(file, data)
	home, path := s.homeOf(file)
	return &document{text: workspace.NewText(path, content), home: home}
}
