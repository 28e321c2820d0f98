package main

import (
	"os"
	"runtime/debug"

	"github.com/dossier/dossier/cmd/dossier/internal/heap"
)

// spareRoom is the garbage that a build with a large heap lets gather between two collections.
const spareRoom = 350 << 20

// spareMemory has the collector run more often once the heap is large. Drawing a package makes much garbage, and by
// default the heap may grow to twice what is in use before any is collected.
func spareMemory() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := heap.Live()
	if live > spareRoom {
		// With less than a quarter, a very large build would do little but collect.
		debug.SetGCPercent(max(int(100*spareRoom/live), 25))
	}
	heap.AfterNextCollection(spareMemory)
}
