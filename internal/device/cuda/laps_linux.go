package cuda

import (
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
)

// lapped times each step of a plan. The events between them lengthen it, so its whole time does not count.
type lapped struct {
	*module
	events []event
}

// Lapped returns the module with a Time that fills StepsUS.
func (m *module) Lapped() device.Module { return &lapped{module: m} }

func (l *lapped) Time(p plan.Plan) (device.Timing, error) {
	for len(l.events) < len(p) {
		l.events = append(l.events, 0)
		if err := cu.CreateEvent(&l.events[len(l.events)-1], 0).err("making an event"); err != nil {
			return device.Timing{}, err
		}
	}
	if err := l.prepare(p); err != nil {
		return device.Timing{}, err
	}
	timing, err := l.gpu.timer.time(func() error {
		return l.enqueueEach(p, func(i int) error { return cu.RecordEvent(l.events[i], l.gpu.stream).fault("timing a step") })
	}, 2*len(p), false)
	previous := l.gpu.timer.start
	for _, end := range l.events[:len(p)] {
		var milliseconds float32
		if err == nil {
			err = cu.BetweenEvents(&milliseconds, previous, end).err("reading the clock")
		}
		previous, timing.StepsUS = end, append(timing.StepsUS, 1e3*float64(milliseconds))
	}
	return timing, err
}
