package sandbox

import (
	"fmt"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// programFile is the descriptor at which a child finds the program that it is to become. It follows the wire's.
const programFile = 4

// programFiles is how many files a program may have open.
const programFiles = 16

// Program returns a stranger's executable, confined more tightly than this program is: it has few system calls and
// so much address space, and is killed if it starts a process or a thread. It finds the wire at descriptor 3.
// It dies with the thread that starts it. The caller goes on as for Command.
func (s Sandbox) Program(p Policy, executable []byte, memoryBytes int64, wire *os.File) (*Command, error) {
	descriptor, err := unix.MemfdCreate("program", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	c := &Command{program: os.NewFile(uintptr(descriptor), "program")}
	if _, err = c.program.Write(executable); err == nil {
		c.Cmd, err = s.command(order{Policy: p, ProgramBytes: memoryBytes})
	}
	if err != nil {
		c.Release()
		return nil, err
	}
	c.Env, c.ExtraFiles = []string{}, []*os.File{wire, c.program}
	return c, nil
}

// Spawned reports whether a Program that has ended was killed for starting a process or a thread.
func (c *Command) Spawned() bool {
	status, _ := c.ProcessState.Sys().(syscall.WaitStatus)
	return status.Signaled() && status.Signal() == unix.SIGSYS
}

// readyProgram comes before seccomp, which refuses these calls.
func readyProgram() error {
	unix.CloseOnExec(programFile)
	return unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(unix.SIGKILL), 0, 0, 0)
}

// becomeProgram allocates nothing once the limits are set, since Go has more address space than they allow.
func (o order) becomeProgram() error {
	path, _ := unix.BytePtrFromString(fmt.Sprintf("/proc/self/fd/%d", programFile))
	args, _ := syscall.SlicePtrFromStrings([]string{"entry"})
	environment, _ := syscall.SlicePtrFromStrings(os.Environ())
	if o.Sandbox.Has(Limits) {
		if err := lower(unix.RLIMIT_NOFILE, programFiles); err != nil {
			return err
		}
		if err := lower(unix.RLIMIT_AS, o.ProgramBytes); err != nil {
			return err
		}
	}
	_, _, errno := unix.RawSyscall(unix.SYS_EXECVE,
		uintptr(unsafe.Pointer(path)), uintptr(unsafe.Pointer(&args[0])), uintptr(unsafe.Pointer(&environment[0])))
	return errno
}
