package covering

// random is a linear congruential generator. It is not the standard library's
// because suites must not change with the version of Go.
type random uint64

// below returns a number from 0 to n-1.
func (r *random) below(n int) int {
	*r = *r*6364136223846793005 + 1442695040888963407
	return int(uint64(*r>>32) * uint64(n) >> 32)
}
