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

func (Sandbox) command(_ Policy, scratch string, args []string) (*exec.Cmd, error) {
	executable, err := os.Executable()
	cmd := exec.Command(executable, args...)
	cmd.Dir = scratch
	return cmd, err
}

func enterIfAsked() {}

// Kill ends the child.
func (c *Command) Kill() { _ = c.Process.Kill() }

// Quit ends the calling child.
func Quit() { os.Exit(2) }

// LimitMemory does nothing.
func LimitMemory(int64) error { return nil }
