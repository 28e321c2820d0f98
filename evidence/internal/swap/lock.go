//go:build linux || darwin

package swap

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// lock waits for sole use of a folder. The system lets go if the program dies.
func lock(dir string) (unlock func() error, err error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		err = unix.Flock(int(f.Fd()), unix.LOCK_EX)
	}
	if err != nil {
		_ = f.Close()
	}
	return f.Close, err
}
