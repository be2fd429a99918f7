package cpu

import "github.com/warpcup/warpcup/internal/device/cpu/simd"

// NewPortable returns a device that uses no vector instructions.
func NewPortable(cfg Config) *Device {
	d := New(cfg)
	d.loops = simd.Portable()
	return d
}
