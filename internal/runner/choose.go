package runner

import (
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/toolkit"
)

// NeedOf returns what a toolkit must suit to build for the device.
func NeedOf(info device.Info) toolkit.Need {
	capability := info.ComputeCapability
	return toolkit.Need{Capability: 10*capability.Major + capability.Minor, DriverMajor: info.DriverCUDA / 1000}
}

// Choose finds the device that a value of --device names, in this process and with no context made.
// The warning is that of Runner.Warning.
func Choose(text string) (info device.Info, warning string, err error) {
	c, err := parseChoice(text)
	if err != nil {
		return info, "", err
	}
	chosen, err := c.find()
	return chosen.Info, chosen.Warning, err
}
