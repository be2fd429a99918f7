//go:build !linux

package cuda

import (
	"fmt"

	"github.com/warpcup/warpcup/internal/device"
)

var errPlatform = fmt.Errorf("%w: warpcup drives GPUs on Linux only", ErrNoGPU)

// List describes the machine's GPUs.
func List() ([]device.Info, error) { return nil, errPlatform }

// Open takes a GPU.
func Open(Config) (device.Device, error) { return nil, errPlatform }

// NeedsOf returns nothing.
func NeedsOf(device.Info) Needs { return Needs{} }

// Troubles returns none.
func Troubles(device.Info) []device.Trouble { return nil }

// StartProfiler fails.
func StartProfiler() error { return errPlatform }
