//go:build unix && !linux

package process

import "syscall"

// Only Linux lets a process adopt the descendants that leave their group.

func adoptOrphans(*syscall.SysProcAttr) {}
func endOrphans()                       {}
