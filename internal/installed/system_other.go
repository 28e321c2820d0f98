//go:build !unix

package installed

import "runtime"

// System names the operating system and the processor.
func System() string { return runtime.GOOS + ", " + runtime.GOARCH }
