// Package gitrepo reads a project from a folder or from any commit, and adds
// commits to a branch that is not checked out. It never starts the git program
// and, outside Init and CommitAll, never writes to HEAD, the index or the
// user's files.
//
// Start with Folder for a work tree, or with Open, Resolve and Tree for a
// commit. A Repo and its trees are safe for concurrent use.
package gitrepo

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/dossier/dossier/model/diag"
)

// ErrNotRepository is what Open returns for a folder outside any repository.
var ErrNotRepository = errors.New("not in a git repository")

// A Repo is a git repository, seen from the folder of one project. The paths
// that it takes and gives are relative to that folder; see Root.
type Repo struct {
	*repository
	prefix string // "" or a slash-separated path
}

type repository struct {
	gitDir    string // HEAD and the index
	commonDir string // objects and refs; not gitDir in a linked work tree
	workTree  string // "" if bare
	objects   *store
	configs   []*config.Config // the weakest first
	// leavesCache has WriteCache do nothing.
	leavesCache bool

	mu      sync.Mutex
	modules map[string]*repository // by git directory
}

// Open finds the repository that holds dir, which is the project's folder.
func Open(dir string) (*Repo, error) {
	start, err := realPath(dir)
	if err != nil {
		return nil, err
	}
	for top := start; ; top = filepath.Dir(top) {
		gitDir, err := gitDirOf(top)
		if err != nil {
			return nil, err
		}
		if gitDir != "" {
			r, err := openGitDir(gitDir, top)
			if err != nil {
				return nil, err
			}
			if top == start {
				return &Repo{r, ""}, nil
			}
			prefix, err := filepath.Rel(top, start)
			return &Repo{r, filepath.ToSlash(prefix)}, err
		}
		if isGitDir(top) {
			r, err := openGitDir(top, "")
			if err != nil {
				return nil, err
			}
			return &Repo{r, ""}, nil
		}
		if top == filepath.Dir(top) {
			return nil, fmt.Errorf("%s is %w; run `git init` there and commit the project", dir, ErrNotRepository)
		}
	}
}

// Root returns the same repository seen from its top folder, which is how the
// evidence branch is read.
func (r *Repo) Root() *Repo { return &Repo{r.repository, ""} }

// Prefix is the project's folder within the repository, or "" at the top.
func (r *Repo) Prefix() string { return r.prefix }

// GitDir is the git directory that all work trees of the repository share: a
// place for a cache.
func (r *Repo) GitDir() string { return r.commonDir }

// Bare reports whether there is no work tree, so that only commits can be read.
func (r *Repo) Bare() bool { return r.workTree == "" }

// Close releases the open pack files. A later read opens them again.
func (r *repository) Close() {
	r.objects.close()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, module := range r.modules {
		module.Close()
	}
}

func realPath(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

// gitDirOf returns the git directory of the work tree whose top is dir, or "".
func gitDirOf(dir string) (string, error) {
	dotGit := filepath.Join(dir, ".git")
	if isGitDir(dotGit) {
		return dotGit, nil
	}
	target, linked := strings.CutPrefix(firstLine(dotGit), "gitdir: ")
	if !linked {
		return "", nil
	}
	if target = relativeTo(dir, target); !isGitDir(target) {
		return "", refusal("run `git worktree repair`, or clone the repository again", "%s points to %s, which is not a git directory", dotGit, target)
	}
	return target, nil
}

func isGitDir(dir string) bool {
	return exists(filepath.Join(dir, "HEAD")) &&
		(exists(filepath.Join(dir, "commondir")) || exists(filepath.Join(dir, "objects")) && exists(filepath.Join(dir, "refs")))
}

func openGitDir(gitDir, workTree string) (*repository, error) {
	r := &repository{gitDir: gitDir, workTree: workTree, modules: map[string]*repository{}}
	r.commonDir = relativeTo(gitDir, firstLine(filepath.Join(gitDir, "commondir")))
	r.objects = newStore(filepath.Join(r.commonDir, "objects"))

	files := []string{"/etc/gitconfig", userFile("config"), relativeTo(home(), ".gitconfig"),
		filepath.Join(r.commonDir, "config"), filepath.Join(gitDir, "config.worktree")}
	for _, file := range files {
		if data, err := os.ReadFile(file); err == nil {
			r.configs = append(r.configs, parseConfig(data))
		}
	}
	r.objects.sharing = sharingOf(r.setting("core", "sharedRepository"))
	if err := r.checkFormat(); err != nil {
		if r.sparse() {
			return nil, unreadableSparse{err}
		}
		return nil, err
	}
	if r.gitDir == r.commonDir && r.enabled("core", "bare") {
		r.workTree = ""
	}
	return r, nil
}

func (r *repository) checkFormat() error {
	if format := r.setting("extensions", "objectformat"); format != "" && format != "sha1" {
		return refusal("dossier reads SHA-1 repositories only: "+
			"copy the history into one with `git fast-export --all` and `git fast-import`",
			"the repository names its objects by %s", strings.ToUpper(strings.Replace(format, "sha", "sha-", 1)))
	}
	if format := r.setting("extensions", "refstorage"); format != "" && format != "files" {
		return refusal("run `git refs migrate --ref-format=files`",
			"the repository keeps its branches in the %s format", format)
	}
	return nil
}

// unreadableSparse is the error of a repository that cannot be read, and whose
// files are not all on disk either.
type unreadableSparse struct{ cause error }

func (e unreadableSparse) Unwrap() error { return e.cause }

func (e unreadableSparse) Error() string {
	return "what the sparse checkout leaves out cannot be read, so run `git sparse-checkout disable`: " + e.cause.Error()
}

// parseConfig keeps what precedes a line that go-git cannot parse: an exotic
// alias is no reason to refuse a repository.
func parseConfig(data []byte) *config.Config {
	parsed := config.New()
	_ = config.NewDecoder(bytes.NewReader(data)).Decode(parsed)
	return parsed
}

func (r *repository) setting(section, key string) (value string) {
	for _, c := range r.configs {
		for _, s := range c.Sections {
			if s.IsName(section) && s.HasOption(key) {
				value = s.Option(key)
			}
		}
	}
	return value
}

func (r *repository) enabled(section, key string) bool {
	switch strings.ToLower(r.setting(section, key)) {
	case "true", "yes", "on", "1":
		return true
	}
	return false
}

func home() string {
	dir, _ := os.UserHomeDir()
	return dir
}

// userFile is one of git's files for the user: "config" or "ignore".
func userFile(name string) string {
	if dir := os.Getenv("XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, "git", name)
	}
	return filepath.Join(home(), ".config", "git", name)
}

func relativeTo(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// lines returns the lines of one of git's optional files.
func lines(path string) []string {
	data, _ := os.ReadFile(path)
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
}

func firstLine(path string) string {
	if all := lines(path); len(all) > 0 {
		return all[0]
	}
	return ""
}

// refusal is a problem with the repository as a whole.
func refusal(remedy, format string, args ...any) diag.Problem {
	return diag.Problem{Message: fmt.Sprintf(format, args...), Remedy: remedy}
}

func fileProblem(path, message, remedy string) diag.Problem {
	return diag.Problem{Position: diag.Position{File: path}, Message: message, Remedy: remedy}
}
