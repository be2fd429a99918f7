package sandbox

import (
	"fmt"
	"os"
)

// order is what a child is told on its command line. With no Args and no program it confines itself and exits.
type order struct {
	Sandbox Sandbox
	Policy  Policy
	Scratch string
	Args    []string
	// ProgramBytes, unless 0, is the address space of a program that it is to become.
	ProgramBytes int64
}

// Command returns this program with the arguments, confined. The caller sets its
// environment and its standard files, and calls Release once it has ended.
func (s Sandbox) Command(p Policy, args ...string) (*Command, error) {
	var scratch string
	if p.ScratchFileBytes > 0 && !s.Has(Namespaces) {
		var err error
		if scratch, err = os.MkdirTemp("", "warpcup-"); err != nil {
			return nil, fmt.Errorf("making a scratch folder: %w", err)
		}
	}
	cmd, err := s.command(order{Policy: p, Scratch: scratch, Args: args})
	c := &Command{Cmd: cmd, scratch: scratch}
	if err != nil {
		c.Release()
		return nil, err
	}
	cmd.Env = []string{}
	return c, nil
}

// Release removes what the child left behind.
func (c *Command) Release() {
	_ = c.program.Close()
	if c.scratch != "" {
		_ = os.RemoveAll(c.scratch)
	}
}

// LeavesFiles reports whether there is anything for Release to remove.
func (c *Command) LeavesFiles() bool { return c.scratch != "" }
