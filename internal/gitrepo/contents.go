package gitrepo

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"golang.org/x/sync/errgroup"
)

// writeFolder stores files by their paths, several at a time, and returns the hash of their folder.
func (r *repository) writeFolder(ctx context.Context, files map[string][]byte) (plumbing.Hash, error) {
	// With the largest first, the threads end together.
	paths := slices.SortedFunc(maps.Keys(files), func(a, b string) int { return len(files[b]) - len(files[a]) })
	blobs := make([]entry, len(paths))
	writing, ctx := errgroup.WithContext(ctx)
	// One more than the cores, since each waits for the disk in turn.
	writing.SetLimit(runtime.GOMAXPROCS(0) + 1)
	for i, path := range paths {
		writing.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			id, err := r.objects.write(plumbing.BlobObject, files[path])
			blobs[i] = entry{path, filemode.Regular, id}
			return notStored(err)
		})
	}
	if err := writing.Wait(); err != nil {
		return plumbing.ZeroHash, err
	}
	return r.writeTrees(blobs)
}

// writeTrees takes entries whose names are paths.
func (r *repository) writeTrees(blobs []entry) (plumbing.Hash, error) {
	var entries []entry
	folders := map[string][]entry{}
	for _, blob := range blobs {
		name, rest, nested := strings.Cut(blob.name, "/")
		if nested {
			folders[name] = append(folders[name], entry{rest, blob.mode, blob.id})
		} else {
			entries = append(entries, blob)
		}
	}
	for _, file := range entries {
		if folders[file.name] != nil {
			return plumbing.ZeroHash, fmt.Errorf("%s is both a file and a folder", file.name)
		}
	}
	for name, inner := range folders {
		id, err := r.writeTrees(inner)
		if err != nil {
			return id, err
		}
		entries = append(entries, entry{name, filemode.Dir, id})
	}
	return r.writeTree(entries)
}

func trailerLine(key string, folder plumbing.Hash) string { return key + ": " + folder.String() + "\n" }

// Untouched returns those of a commit's folders that are exactly as an Update with that Trailer wrote them, in
// this commit or an earlier one. It reads no file. What it cannot read counts as touched.
func Untouched(r *Repo, tip Commit, trailer string, folders []string) map[string]bool {
	untouched := map[string]bool{}
	start := plumbing.NewHash(tip.Hash)
	top, err := r.topNode(start)
	if err != nil {
		return untouched
	}
	wanted := map[string][]string{}
	for _, folder := range folders {
		n, err := top.find(folder)
		if err == nil && n.isDir() {
			line := trailerLine(trailer, n.id)
			wanted[line] = append(wanted[line], folder)
		}
	}
	seen := map[plumbing.Hash]bool{}
	for queue := []plumbing.Hash{start}; len(queue) > 0 && len(wanted) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		c, err := r.commit(queue[0])
		if err != nil {
			continue
		}
		for line := range strings.Lines(c.Message) {
			for _, folder := range wanted[line] {
				untouched[folder] = true
			}
			delete(wanted, line)
		}
		queue = append(queue, c.ParentHashes...)
	}
	return untouched
}
