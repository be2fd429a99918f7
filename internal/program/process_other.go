//go:build !linux

package program

import "os/exec"

// There is no toolkit to build a program with on these systems.

func endWithChildren(*exec.Cmd) {}

func endWithParent(*exec.Cmd) {}
