package process

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// A descendant that starts a session of its own escapes a signal to the group.
// While any tree runs, this process is a subreaper, so that such strays become
// its children once their parents are gone.
var adoption struct {
	sync.Mutex
	trees int
}

func adoptOrphans(attributes *syscall.SysProcAttr) {
	attributes.Pdeathsig = syscall.SIGKILL
	adoption.Lock()
	defer adoption.Unlock()
	if adoption.trees++; adoption.trees == 1 {
		_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	}
}

// endOrphans waits for the last tree, since an orphan does not show which tree
// it came from, and another's may still be at work.
func endOrphans() {
	adoption.Lock()
	defer adoption.Unlock()
	if adoption.trees--; adoption.trees > 0 {
		return
	}
	for more := true; more; {
		more = false
		for _, pid := range orphans() {
			if syscall.Kill(pid, syscall.SIGKILL) == nil {
				_, _ = syscall.Wait4(pid, nil, 0, nil)
				more = true
			}
		}
	}
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
}

// orphans lists the children of this process that are outside its own group,
// which spares any that the rest of the program started.
func orphans() []int {
	var info unix.Siginfo
	if errors.Is(unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil), unix.ECHILD) {
		return nil
	}
	var found []int
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		var state string
		var parent, group int
		_, err = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent, &group)
		if err == nil && parent == os.Getpid() && group != syscall.Getpgrp() {
			found = append(found, pid)
		}
	}
	return found
}
