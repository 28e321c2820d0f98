//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
)

// A group is a process group, named by its leader.
type group struct{ leader *os.Process }

func startGroup(cmd *exec.Cmd) (group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	adoptOrphans(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		endOrphans()
		return group{}, err
	}
	return group{cmd.Process}, nil
}

func (g group) kill() {
	_ = syscall.Kill(-g.leader.Pid, syscall.SIGKILL)
	// The leader may have moved to another group.
	_ = g.leader.Kill()
}

func (g group) release() { endOrphans() }
