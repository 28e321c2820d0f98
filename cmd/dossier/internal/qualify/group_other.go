//go:build !unix

package qualify

import "os/exec"

// runInGroup leaves the children to dossier, whose job objects end them when it is killed.
func runInGroup(cmd *exec.Cmd) error { return cmd.Run() }
