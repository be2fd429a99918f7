//go:build !linux

package program

import (
	"errors"
	"os/exec"
)

// There is no toolkit to build a program with on these systems.

func endWithChildren(*exec.Cmd) {}

func endWithParent(*exec.Cmd) {}

// Serve is for Linux.
func Serve([]string, Limits) error { return errors.ErrUnsupported }
