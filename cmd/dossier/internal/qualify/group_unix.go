//go:build unix

package qualify

import (
	"os/exec"
	"syscall"
)

// runInGroup runs a command so that stopping it stops its children too.
func runInGroup(cmd *exec.Cmd) error {
	stopped := false
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error {
		stopped = true
		return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
	}
	err := cmd.Run()
	if stopped {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	return err
}
