package together

// stretch is how many short jobs a goroutine takes at a time.
const stretch = 256

// EachShort is Each for jobs so short that handing out each by itself, or waking another processor for a few, would
// cost more than it saves.
func EachShort(n int, job func(i int)) {
	run := func(nth int) {
		for i := nth * stretch; i < min((nth+1)*stretch, n); i++ {
			job(i)
		}
	}
	if n <= stretch {
		run(0)
		return
	}
	Each((n+stretch-1)/stretch, run)
}
