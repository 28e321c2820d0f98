package heap

import (
	"bytes"
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
)

// hugeHeap is how much of the heap lies in huge pages. It is bounded, since the kernel may have to move memory to
// find each one.
const hugeHeap = 56 << 20

// useHugePages spares a short command the fault on every 4 KiB of its heap, which are a fifth of its time. Many
// kernels give huge pages only on request, and Go makes none. So this asks for them over a block that it never
// touches, and frees the block for the heap to grow into. A page takes memory only once it is used.
func useHugePages() {
	mode, _ := os.ReadFile("/sys/kernel/mm/transparent_hugepage/enabled")
	if !bytes.Contains(mode, []byte("[madvise]")) {
		return
	}
	usual := debug.SetGCPercent(-1)
	defer debug.SetGCPercent(usual)
	_ = syscall.Madvise(make([]byte, hugeHeap), syscall.MADV_HUGEPAGE) // if it is refused, pages stay small
	runtime.GC()
}
