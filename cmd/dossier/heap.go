package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// The collector first runs at a heap of 4 MiB, and again at each doubling. A
// command keeps most of what it reads, so those early runs free little and take
// a fifth of a short command's time. This puts the first one off until 64 MiB.
func init() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(1600)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
