// Package heap sets up the program's heap when it is imported.
//
// The collector first runs at a heap of 4 MiB, and again at each doubling. A command keeps most of what it reads, so
// those early runs free little and take a fifth of a short command's time. This package puts off the first two. It
// imports next to nothing, so that it starts before the libraries do: their tables alone would set off a collection.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// firstPercent puts the first collection at 64 MiB, since the least heap of 4 MiB grows with the percentage.
	firstPercent = 1600
	// The second comes at nine times what the first left, but is not put off past secondHeap.
	secondPercent, secondHeap = 800, 512 << 20
)

func init() {
	if os.Getenv("GOGC") != "" {
		return
	}
	useHugePages()
	usual := debug.SetGCPercent(firstPercent)
	AfterNextCollection(func() {
		fitting := int(100*secondHeap/max(Live(), 1<<20)) - 100
		percent := max(usual, min(secondPercent, fitting))
		replacePercent(firstPercent, percent)
		AfterNextCollection(func() { replacePercent(percent, usual) })
	})
}

// replacePercent keeps what a command has set meanwhile.
func replacePercent(old, next int) {
	found := debug.SetGCPercent(next)
	if found != old {
		debug.SetGCPercent(found)
	}
}

// Live is the number of bytes that the last collection left.
func Live() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// AfterNextCollection has a function called once, on another goroutine.
func AfterNextCollection(do func()) {
	runtime.AddCleanup(new([64]byte), func(struct{}) { do() }, struct{}{})
}
