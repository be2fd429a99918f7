package program

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// An interrupted program has had the terminal's signal too. After a moment it is told to end, and after a longer one it is killed.
const (
	terminateAfter = 300 * time.Millisecond
	killAfter      = 2 * time.Second
)

// Call is how a program is run.
type Call struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Environment adds to this process's.
	Environment []string
}

// Run returns the program's exit status, which is 128 plus the signal if one ended it.
func (p *Program) Run(ctx context.Context, c Call) (status int, err error) {
	cmd := exec.CommandContext(ctx, p.Path, c.Args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = c.Stdin, c.Stdout, c.Stderr, append(os.Environ(), c.Environment...)
	if p.device.Index > 0 {
		cmd.Env = append(cmd.Env, "CUDA_VISIBLE_DEVICES="+p.device.UUID)
	}
	cmd.WaitDelay = killAfter
	cmd.Cancel = func() error {
		time.AfterFunc(terminateAfter, func() { _ = cmd.Process.Signal(syscall.SIGTERM) })
		return nil
	}
	// It is tied to the thread that starts it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	endWithParent(cmd)
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 0, fmt.Errorf("starting the program: %w", err)
	}
	ended, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
	if !ended.Signaled() {
		return ended.ExitStatus(), nil
	}
	signal := ended.Signal()
	if ctx.Err() == nil && signal != syscall.SIGINT && signal != syscall.SIGPIPE {
		fmt.Fprintf(c.Stderr, "warpcup: the program was ended by signal %d (%[1]v)%s\n", signal, signalAdvice(signal))
	}
	return 128 + int(signal), nil
}

func signalAdvice(signal syscall.Signal) string {
	if signal != syscall.SIGSEGV {
		return ""
	}
	return "; check the host's indices, and that it does not use a pointer from cudaMalloc, whose memory only cudaMemcpy and kernels reach"
}
