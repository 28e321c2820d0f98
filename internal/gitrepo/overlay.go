package gitrepo

import (
	"maps"
	"sync"

	"github.com/dossier/dossier/model/source"
)

// Overlay lays unsaved texts over the files of a tree. The new tree reads each file once, so that it does not
// change when the disk does. Overlay also names the texts that differ from their files in more than the encoding
// and the ends of lines.
func Overlay(files source.Tree, unsaved map[string]string) (overlaid source.Tree, differing []string) {
	t := newTree()
	if listed, ok := files.(*tree); ok {
		t.closed = maps.Clone(listed.closed)
	}
	for _, name := range files.Paths() {
		t.readers[name] = sync.OnceValues(func() ([]byte, error) { return files.Read(name) })
	}
	for name, text := range unsaved {
		if holds(t, name, text) {
			continue
		}
		differing = append(differing, name)
		t.readers[name] = sync.OnceValues(func() ([]byte, error) { return checkedBytes(name, text) })
	}
	return t.sorted(), differing
}

func holds(files source.Tree, name, text string) bool {
	data, err := files.Read(name)
	if err != nil {
		return false
	}
	saved, err := source.Text(name, data)
	return err == nil && saved == text
}

// checkedBytes refuses what would be refused once it is saved.
func checkedBytes(name, text string) ([]byte, error) {
	if len(text) > source.MaxFileSize {
		return nil, tooLarge(name)
	}
	data := []byte(text)
	err := CheckLines(name, data)
	if err != nil {
		return nil, err
	}
	return data, nil
}
