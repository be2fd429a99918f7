package cuda

import (
	"errors"
	"os"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/stats"
)

func TestTheHostsClockMustBearATimeOut(t *testing.T) {
	const us = time.Microsecond
	for _, c := range []struct {
		onGPU, onHost time.Duration
		want          bool
	}{
		{250 * us, 340 * us, true},
		{4 * time.Second, 3990 * time.Millisecond, true},
		{250 * us, 200 * us, false},
		{250 * us, 5000 * us, false},
	} {
		if got := borneOut(c.onGPU, c.onHost); got != c.want {
			t.Errorf("%s on the GPU and %s on the host: %v", c.onGPU, c.onHost, got)
		}
	}
}

// BenchmarkEmptyKernel reports what the timer adds to every time, beside what a sample costs the host.
func BenchmarkEmptyKernel(b *testing.B) {
	d, err := Open(Config{})
	if errors.Is(err, ErrNoGPU) {
		b.Skip(err)
	} else if err != nil {
		b.Fatal(err)
	}
	defer d.Close()
	code, err := os.ReadFile("testdata/empty.ptx")
	if err != nil {
		b.Fatal(err)
	}
	module, err := d.Load(device.Image{PTX: string(code)})
	if err != nil {
		b.Fatal(err)
	}
	one := plan.Dim3{1, 1, 1}
	var times []float64
	for b.Loop() {
		timing, err := module.Time(plan.Plan{{Kernel: "empty", Shape: plan.Shape{Grid: one, Block: one}}})
		if err != nil {
			b.Fatal(err)
		}
		times = append(times, timing.US)
	}
	b.ReportMetric(stats.Summarise(times).Median, "µs-reported")
}
