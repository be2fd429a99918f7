package cuda

import (
	"time"

	"github.com/warpcup/warpcup/internal/device"
)

// reading is all that the timer saw of one sample.
type reading struct {
	// waited is from queueing the plan to the end of the flush, and held from queueing the flush to opening the gate.
	waited, held time.Duration
	// onGPU is between the two events, and onHost from opening the gate to hearing the password.
	onGPU, onHost time.Duration
	clockMHz      float64
}

// norms are what a reading looks like on a quiet machine.
type norms struct {
	longestWait, longestLag time.Duration
	clockMHz                float64
	// throttling asks the driver whether a low clock is forced, and not merely the one that the GPU is set to.
	throttling func() bool
}

// fullClock is the share of its rated clock above which a GPU is not even one step down.
const fullClock = 0.995

// normsOf takes the least that the host's clock was seen to add to the events'.
func normsOf(info device.Info, flushBytes int64, leastLag time.Duration) norms {
	// The flush writes its area and reads it. Switching to another process and back takes over 400 µs.
	flush := time.Duration(float64(2*flushBytes) / max(info.BandwidthGBs, 1))
	return norms{longestWait: 2*flush + 200*time.Microsecond, longestLag: 2*leastLag + 3*time.Microsecond, clockMHz: float64(info.ClockMHz)}
}

// timing judges a reading. The events are in memory that a kernel can reach, so
// the time is never less than the host's clock bears out.
func (n norms) timing(r reading) device.Timing {
	drift := r.onGPU / 1000
	least := r.onHost - n.longestLag - drift
	t := device.Timing{US: float64(max(r.onGPU, least).Nanoseconds()) / 1e3, ClockMHz: r.clockMHz}
	switch {
	case r.waited > n.longestWait:
		t.Disturbance = device.Stranger
	case r.clockMHz < fullClock*n.clockMHz && n.throttling():
		t.Disturbance = device.Throttled
	case r.held >= patience || r.onGPU < least || r.onGPU > r.onHost+drift:
		t.Disturbance = device.BusyHost
	}
	return t
}
