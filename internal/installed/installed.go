// Package installed finds and identifies the programs of a release on this machine.
package installed

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

// FMUHost returns the dossier-fmu that a dossier uses: the one beside it, or else the one on the PATH.
func FMUHost(dossier string) (string, error) {
	const name = "dossier-fmu"
	real, err := filepath.EvalSymlinks(dossier)
	if err == nil && filepath.IsAbs(real) {
		host, err := exec.LookPath(filepath.Join(filepath.Dir(real), name))
		if err == nil {
			return host, nil
		}
	}
	return exec.LookPath(name)
}

// Digest returns the SHA-256 digest of a file in hexadecimal, or nothing with an error.
func Digest(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
