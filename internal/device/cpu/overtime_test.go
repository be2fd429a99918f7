package cpu_test

import (
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/report"
)

// With the clock in place of the budget, a kernel that never ends is still told its line.
func TestALaunchThatRunsOutOfTimeNamesItsLine(t *testing.T) {
	loops, waits := rig{t: t}.file("testdata/cases/waiting.ptx"), rig{t: t}.file("testdata/cases/deadlocks.cu")
	built := compile(t, waits)
	images := map[string]device.Image{loops: {PTX: loops}, waits: built.Image}

	// What these are told depends on how far the clock lets them come.
	unsettled := map[string]bool{"patterns_that_never_repeat": true, "endless_in_one_thread": true}
	for text, image := range images {
		for _, c := range readCases(t, text) {
			if c.verdict != report.TimeLimit || unsettled[c.name] {
				continue
			}
			t.Run(c.name, func(t *testing.T) {
				if want := &c.findings[0]; want.Kind != report.KindDeadlock {
					want.Message = "one launch ran longer than the limit of 1ns"
				}
				t.Parallel()
				c.run(t, cpu.New(cpu.Config{Cores: 1, TimeLimit: time.Nanosecond}), image)
			})
		}
	}
}
