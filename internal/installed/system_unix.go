//go:build unix

package installed

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"
)

// System names the distribution, if it says its name, the kernel and the processor.
func System() string {
	var kernel unix.Utsname
	_ = unix.Uname(&kernel)
	name := fmt.Sprintf("%s %s, %s",
		unix.ByteSliceToString(kernel.Sysname[:]), unix.ByteSliceToString(kernel.Release[:]), runtime.GOARCH)
	release, _ := os.ReadFile("/etc/os-release")
	for line := range strings.Lines(string(release)) {
		distribution, found := strings.CutPrefix(line, "PRETTY_NAME=")
		if found {
			return strings.Trim(distribution, "\"'\n") + ", " + name
		}
	}
	return name
}
