//go:build !linux

package runner

import (
	"os"
	"os/exec"
)

// Off Linux a child only judges PTX on the CPU device: it starts no process,
// and loads no library that could print.

func ownExecutable() (string, error)  { return os.Executable() }
func inOwnGroup(*exec.Cmd)            {}
func killGroup(leader *os.Process)    { _ = leader.Kill() }
func crashed(*os.ProcessState) bool   { return false }
func limitMemory(int64) error         { return nil }
func divertStdout() (*os.File, error) { return os.Stdout, nil }
func muteStdout()                     {}
