//go:build !linux

package sandbox

import (
	"errors"
	"os"
	"os/exec"
)

// Off Linux a child only judges PTX on the CPU device, and starts no process.

// Survey says which layers the host has.
func Survey() []Offer {
	var offers []Offer
	for _, layer := range []Layer{Namespaces, Landlock, Seccomp, Limits} {
		offers = append(offers, Offer{layer, errors.New("this is not Linux"), "take strangers' entries on Linux only"})
	}
	return offers
}

func (Sandbox) command(o order) (*exec.Cmd, error) {
	executable, err := os.Executable()
	cmd := exec.Command(executable, o.Args...)
	cmd.Dir = o.Scratch
	return cmd, err
}

// Program is not supported.
func (Sandbox) Program(Policy, []byte, int64, *os.File) (*Command, error) {
	return nil, errors.ErrUnsupported
}

// Spawned is false.
func (*Command) Spawned() bool { return false }

func enterIfAsked() {}

// Kill ends the child.
func (c *Command) Kill() { _ = c.Process.Kill() }

// Quit ends the calling child.
func Quit() { os.Exit(2) }

// LimitMemory does nothing.
func LimitMemory(int64) error { return nil }
