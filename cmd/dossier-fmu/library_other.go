//go:build !((linux || darwin) && (amd64 || arm64))

package main

import (
	"errors"
	"os"
)

func claimOutput() (*os.File, error) { return os.Stdout, nil }

func libraryPath(*description, string) string { return "" }

func openLibrary(*description, string) (func() instance, error) {
	return nil, errors.New("FMUs are hosted only on 64-bit Linux and macOS")
}
