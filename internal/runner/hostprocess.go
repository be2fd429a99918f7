package runner

import (
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/warpcup/warpcup/internal/sandbox"
)

// hostProcess is an executable of the host's that runs confined, with a wire to us.
type hostProcess struct {
	name        string
	executable  []byte
	memoryBytes int64
	// output gets what it prints, and may be nil.
	output io.Writer
}

// run starts the process for talk, which ends it and waits for it.
func (p hostProcess) run(in sandbox.Sandbox, talk func(cmd *sandbox.Command, wire *os.File) error) error {
	// The process dies with the thread that starts it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	ours, theirs, err := channel()
	if err != nil {
		return err
	}
	defer closeAll(ours, theirs)
	q := hostQuarters()
	cmd, err := in.Program(q.Policy, p.executable, p.memoryBytes, theirs)
	if err == nil {
		defer cmd.Release()
		cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = q.environment, p.output, p.output, hostSlack
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("starting %s: %w", p.name, err)
	}
	closeAll(theirs)
	return talk(cmd, ours)
}
