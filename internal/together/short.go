package together

// stretch is how many short jobs a goroutine takes at a time.
const stretch = 256

// EachShort is Each for jobs so short that handing out each by itself, or waking another processor for a few, would
// cost more than it saves.
func EachShort(n int, job func(i int)) {
	Stretches(n, func(from, to int) struct{} {
		for i := from; i < to; i++ {
			job(i)
		}
		return struct{}{}
	})
}

// Stretches is EachShort for jobs that gather something. It returns what each stretch of the numbers yields, in order.
func Stretches[T any](n int, job func(from, to int) T) []T {
	yields := make([]T, (n+stretch-1)/stretch)
	run := func(nth int) { yields[nth] = job(nth*stretch, min((nth+1)*stretch, n)) }
	if len(yields) == 1 {
		run(0)
	} else {
		Each(len(yields), run)
	}
	return yields
}
