package runner

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// ownExecutable is the running program even after an upgrade has replaced its file.
func ownExecutable() (string, error) { return "/proc/self/exe", nil }

// inOwnGroup lets one signal end a child with the compilers that it has started.
func inOwnGroup(cmd *exec.Cmd) {
	cmd.Args[0] = "warpcup"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
}

func killGroup(leader *os.Process) { _ = unix.Kill(-leader.Pid, unix.SIGKILL) }

// crashed reports whether a process ended by its own doing.
func crashed(state *os.ProcessState) bool {
	status, _ := state.Sys().(syscall.WaitStatus)
	return !status.Signaled() || (status.Signal() != unix.SIGKILL && status.Signal() != unix.SIGTERM)
}

// limitMemory caps data and not address space, of which Go and NVRTC reserve gigabytes.
func limitMemory(bytes int64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_DATA, &limit); err != nil {
		return err
	}
	most := min(limit.Cur, uint64(bytes))
	return unix.Setrlimit(unix.RLIMIT_DATA, &unix.Rlimit{Cur: most, Max: most})
}

// divertStdout returns the pipe to the parent, and sends what the driver
// prints for a kernel to standard error, where it cannot pass for an event.
func divertStdout() (*os.File, error) {
	pipe, err := unix.FcntlInt(uintptr(unix.Stdout), unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(pipe), "events"), unix.Dup3(unix.Stderr, unix.Stdout, 0)
}

func muteStdout() {
	if null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0); err == nil {
		_ = unix.Dup3(int(null.Fd()), unix.Stdout, 0)
		_ = null.Close()
	}
}
