package runner

import (
	"os"

	"golang.org/x/sys/unix"
)

// channel is a pipe made of sockets, which unlike a pipe's ends cannot be opened again through /proc, as by an #include.
func channel() (from, to *os.File, err error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	return os.NewFile(uintptr(ends[0]), "from"), os.NewFile(uintptr(ends[1]), "to"), nil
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
