// Command dossier-fmu hosts an FMI 2 or FMI 3 co-simulation FMU as a target of
// dossier, which starts it for a target with fmu = "…". It speaks the target
// protocol on its standard input and output.
//
// It is a program of its own so that dossier needs no C library, and outlives a
// model that crashes.
package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"
)

func main() {
	if len(os.Args) != 2 || strings.HasPrefix(os.Args[1], "-") {
		fmt.Fprintln(os.Stderr, "usage: dossier-fmu MODEL.fmu\n\nServes the FMU, or the folder that it is unpacked in, as a target of dossier.")
		os.Exit(2)
	}
	// A model may keep state for each thread.
	runtime.LockOSThread()
	if err := host(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "dossier-fmu:", err)
		os.Exit(1)
	}
}

func host(path string) error {
	replies, err := claimOutput()
	if err != nil {
		return err
	}
	s := &server{}
	folder, remove, err := unpack(path)
	defer remove()
	if err == nil {
		s.model, err = load(folder)
	}
	// What is wrong with the FMU goes in the reply to hello, and so into records.
	if err != nil {
		s.unusable = err
	} else if !s.model.hasFiles() {
		// The library is in memory. Nothing is left behind now if the host is killed.
		remove()
	}
	return s.serve(os.Stdin, replies)
}
