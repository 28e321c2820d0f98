package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dossier/dossier/execute"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/pipeline/jsondoc"
)

// Search looks for inputs that violate requirements, as "dossier search" does, and writes each finding
// as a new testlet in the project's folder. It replaces no file. If it is cut short, it returns what it
// has written with the error. The analysis must be of a work tree; o.Dir is taken from it.
func (a *Analysis) Search(ctx context.Context, o execute.SearchOptions) (*jsondoc.Search, error) {
	if a.Commit != nil {
		return nil, errors.New("a search writes testlets, and so needs a work tree; analyse that")
	}
	o.Dir = a.dir
	if _, err := a.checkHarness(ctx, execute.Options{Dir: o.Dir, Target: o.Target}, ""); err != nil {
		return nil, err
	}
	found, err := a.Campaign.Search(ctx, o)
	if found == nil {
		return nil, err
	}
	result := &jsondoc.Search{Schema: jsondoc.Schema, Target: found.Target, Seed: o.Seed, Searches: []record.Search{}}
	result.Notes = append([]string{}, found.Notes...)
	for _, s := range found.Searched {
		if s.Write != nil {
			var unwritten error
			s.Testlet, unwritten = a.writeFinding(s)
			err = errors.Join(err, unwritten)
		}
		if s.Testlet != "" && !a.listsTestlet(s.Testlet) {
			result.Notes = append(result.Notes, fmt.Sprintf("to run it, add %q to testlets under [tests]", s.Testlet))
		}
		result.Searches = append(result.Searches, s.Search)
	}
	return result, err
}

var unfitForName = lazy.Regexp(`[^\pL\pN_]+`)

// writeFinding takes the first name that is free, or that has this very finding already.
func (a *Analysis) writeFinding(s execute.Searched) (string, error) {
	folder, extension := a.testletFolder()
	if s.Folder != "" {
		folder = s.Folder
	}
	if err := gitrepo.MakeOutside(filepath.Join(a.dir, folder)); err != nil {
		return "", err
	}
	stem := "Found-" + strings.Trim(unfitForName.ReplaceAllString(s.Stem, "-"), "-")
	for number, name := 2, stem; ; number, name = number+1, fmt.Sprintf("%s-%d", stem, number) {
		file, text := path.Join(folder, strings.ToLower(name)+extension), s.Write(name)
		if present, _ := os.ReadFile(filepath.Join(a.dir, file)); string(present) == text {
			return file, nil
		}
		if slices.ContainsFunc(a.Campaign.Cases(), func(c record.Case) bool { return c.Procedure == name }) {
			continue
		}
		err := writeNewFile(filepath.Join(a.dir, file), text)
		if err == nil {
			return file, nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
}

func writeNewFile(name, text string) error {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	err = errors.Join(err, f.Close())
	if err != nil {
		_ = os.Remove(name)
	}
	return err
}

// testletFolder says where the project keeps its testlets, and how their names end.
func (a *Analysis) testletFolder() (folder, extension string) {
	for _, f := range a.Project.Testlets {
		folder, extension = path.Dir(f.Path), path.Ext(f.Path)
		if a.listsTestlet(path.Join(folder, "found"+extension)) {
			return folder, extension
		}
	}
	return cmp.Or(folder, "tests"), ".testlet"
}

func (a *Analysis) listsTestlet(file string) bool {
	return slices.ContainsFunc(a.Project.Settings.Tests.Testlets, func(pattern string) bool {
		matches, _ := doublestar.Match(path.Clean(filepath.ToSlash(pattern)), file)
		return matches
	})
}
