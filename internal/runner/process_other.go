//go:build !linux

package runner

import "os"

// Off Linux a child only judges PTX on the CPU device, and loads no library that could print.

func channel() (from, to *os.File, err error) { return os.Pipe() }
func divertStdout() (*os.File, error)         { return os.Stdout, nil }
func muteStdout()                             {}
