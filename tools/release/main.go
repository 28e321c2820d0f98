// Command release builds the archives of a release, one for each system, the
// VS Code extension, and the file of their checksums.
// Run it at the top of the checkout:
//
//	go run ./tools/release v1.2.3
//
// The same commit, version and Go toolchain give the same bytes.
package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/gitrepo"
)

const (
	module      = "github.com/dossier/dossier"
	allSystems  = "darwin/amd64,darwin/arm64,linux/amd64,linux/arm64,windows/amd64,windows/arm64"
	checksums   = "SHA256SUMS"
	versionName = module + "/pipeline.version"
)

var versionForm = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)

// A system is a GOOS and a GOARCH.
type system struct{ os, arch string }

func main() {
	out := flag.String("out", "dist", "the new `folder` for the archives")
	systems := flag.String("systems", allSystems, "the `systems` to build for")
	extension := flag.Bool("extension", true, "build the VS Code extension, which needs npm")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := errors.New("usage: go run ./tools/release [-out FOLDER] [-systems OS/ARCH,…] [-extension=false] VERSION")
	if flag.NArg() == 1 {
		err = release(ctx, flag.Arg(0), *systems, *out, *extension)
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func parseSystems(list string) (systems []system, err error) {
	for _, name := range slices.Compact(slices.Sorted(strings.SplitSeq(list, ","))) {
		if !slices.Contains(strings.Split(allSystems, ","), name) {
			return nil, fmt.Errorf("there is no release for %q; choose from %s", name, allSystems)
		}
		goos, arch, _ := strings.Cut(name, "/")
		systems = append(systems, system{goos, arch})
	}
	return systems, nil
}

// release leaves the folder out whole, or not at all.
func release(ctx context.Context, version, list, out string, extension bool) (err error) {
	if !versionForm.MatchString(version) {
		return fmt.Errorf("%q is not a version; write it as v1.2.3 or v1.2.3-rc.1", version)
	}
	systems, err := parseSystems(list)
	if err != nil {
		return err
	}
	if _, err := os.Stat("cmd/dossier"); err != nil {
		return errors.New("this is not the top of dossier's checkout; run the command there")
	}
	if err := os.Mkdir(out, 0o777); err != nil {
		return fmt.Errorf("%w; name a new folder with -out", err)
	}
	defer func() {
		if err != nil {
			os.RemoveAll(out)
		}
	}()
	if err := checkCommitted(); err != nil {
		return err
	}
	var sums bytes.Buffer
	write := func(name string, data []byte) error {
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Println(filepath.Join(out, name))
		return os.WriteFile(filepath.Join(out, name), data, 0o666)
	}
	if extension {
		vsix, err := buildExtension(ctx, version)
		if err != nil {
			return err
		}
		if err := write("dossier-"+version+".vsix", vsix); err != nil {
			return err
		}
	}
	common, err := commonFiles(ctx, version)
	if err != nil {
		return err
	}
	for _, s := range systems {
		files, err := s.files(ctx, version)
		if err != nil {
			return err
		}
		name, archive, err := s.pack(fmt.Sprintf("dossier-%s-%s-%s", version, s.os, s.arch), append(files, common...))
		if err != nil {
			return err
		}
		if err := write(name, archive); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(out, checksums), sums.Bytes(), 0o666)
}

// checkCommitted keeps stray files and edits out of a release. A copy of the
// source without git is taken as it is.
func checkCommitted() error {
	repo, err := gitrepo.Open(".")
	if errors.Is(err, gitrepo.ErrNotRepository) {
		return nil
	} else if err != nil {
		return err
	}
	defer repo.Close()
	files, err := repo.Uncommitted()
	if len(files) > 0 {
		return fmt.Errorf("the checkout differs from its commit in %s; commit or remove that", strings.Join(files[:min(len(files), 5)], ", "))
	}
	return err
}

// goTool runs the go command for a system. The zero system is this machine's.
func (s system) goTool(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+s.os, "GOARCH="+s.arch, "GOAMD64=v1", "GOARM64=v8.0")
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	return output, nil
}
