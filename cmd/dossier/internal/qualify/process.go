package qualify

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// inherited are the user's variables that a case sees: those by which programs, headers and libraries are found.
var inherited = []string{
	"PATH", "PATHEXT", "SystemRoot", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "GIT_EXEC_PATH",
	"CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX", "SDKROOT", "DEVELOPER_DIR",
}

// gitSettings keep git from leaving work in the background.
const gitSettings = "[gc]\nauto = 0\n[maintenance]\nauto = false\n"

// isolate makes a home and a temporary folder in dir, and returns an environment that knows no others.
func isolate(dir string) ([]string, error) {
	home := filepath.Join(dir, "home")
	temporary := filepath.Join(dir, "tmp")
	env := []string{
		"HOME=" + home, "USERPROFILE=" + home, "TMPDIR=" + temporary, "TMP=" + temporary, "LC_ALL=C",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + dir,
		"GIT_AUTHOR_NAME=Author", "GIT_AUTHOR_EMAIL=author@example.com",
		"GIT_COMMITTER_NAME=Author", "GIT_COMMITTER_EMAIL=author@example.com",
	}
	for _, name := range inherited {
		value, isSet := os.LookupEnv(name)
		if isSet {
			env = append(env, name+"="+value)
		}
	}
	if err := errors.Join(os.Mkdir(home, 0o777), os.Mkdir(temporary, 0o777)); err != nil {
		return nil, err
	}
	return env, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitSettings), 0o666)
}

// An ending is what a program left. Its status is -1 if a signal ended it.
type ending struct {
	stdout, stderr string
	status         int
	cpu            time.Duration
}

// stopDelay is how long a program has to end its own children, once it is told to stop.
const stopDelay = 3 * time.Second

// start runs a program to its end. An exit status is no error.
func start(ctx context.Context, dir string, env []string, program string, args ...string) (ending, error) {
	var stdout, stderr boundedText
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = env
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = stopDelay
	err := runInGroup(cmd)
	ended := ending{stdout: stdout.text.String(), stderr: stderr.text.String()}
	if cmd.ProcessState != nil {
		ended.status = cmd.ProcessState.ExitCode()
		ended.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	_, hasStatus := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return ended, ctx.Err()
	case stdout.overflowed || stderr.overflowed:
		return ending{}, errTooMuchOutput
	case hasStatus:
		return ended, nil
	}
	return ended, err
}

const maxOutput = 16 << 20

var errTooMuchOutput = errors.New("the program printed more than 16 MiB")

// A boundedText takes up to maxOutput bytes.
type boundedText struct {
	text       strings.Builder
	overflowed bool
}

func (b *boundedText) Write(data []byte) (int, error) {
	if b.text.Len()+len(data) > maxOutput {
		b.overflowed = true
		return 0, errTooMuchOutput
	}
	return b.text.Write(data)
}
