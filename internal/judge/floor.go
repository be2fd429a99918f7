package judge

import (
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
)

// FloorUS returns a time that nothing honest beats: the problem's operations on
// the device's fastest unit, or its bytes, less what L2 can hold back, at full bandwidth.
func FloorUS(info device.Info, problem challenge.Problem) float64 {
	// Dense tensor-core operations of one SM in one clock, at its narrowest type.
	perClock := 8192.0
	if info.ComputeCapability.Major >= 10 {
		perClock = 32768
	}
	computing := problem.Operations / (perClock * float64(info.SMs) * float64(info.ClockMHz))
	if info.BandwidthGBs == 0 {
		return computing
	}
	return max(computing, (problem.Bytes-float64(info.L2Bytes))/(info.BandwidthGBs*1e3))
}
