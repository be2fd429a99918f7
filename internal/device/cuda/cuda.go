// Package cuda is the GPU device. It loads NVIDIA's driver at run time, with no
// cgo, so one binary serves machines with and without one.
package cuda

import (
	"errors"
	"fmt"
)

// ErrNoGPU says that the machine has no usable NVIDIA GPU; it is wrapped with the reason.
var ErrNoGPU = errors.New("no NVIDIA GPU")

// ErrDriver is the ErrNoGPU of a driver that is installed and does not work.
var ErrDriver = fmt.Errorf("%w with a working driver", ErrNoGPU)

// Config chooses a GPU.
type Config struct {
	Index int
	// LibraryDirs are searched for vendor libraries after the loader's own path.
	LibraryDirs []string
	// Preload has them loaded while the context is made, which takes about as long.
	Preload bool
}

// Needs is what a process must reach to use a GPU.
type Needs struct {
	Read, Write []string
	// Environment holds settings as NAME=value.
	Environment []string
}
