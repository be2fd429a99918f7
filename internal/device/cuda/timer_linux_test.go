package cuda

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/stats"
)

const us = time.Microsecond

func TestAReadingIsJudgedByTheNorms(t *testing.T) {
	h100 := device.Info{ClockMHz: 1980, BandwidthGBs: 3350}
	quiet := reading{waited: 100 * us, held: 30 * us, onGPU: 250 * us, onHost: 257 * us, clockMHz: 1979}
	for name, c := range map[string]struct {
		change     func(*reading)
		throttling bool
		want       device.Disturbance
		wantUS     float64
	}{
		"quiet":                  {func(*reading) {}, true, "", 250},
		"a stranger's kernel":    {func(r *reading) { r.waited = 560 * us }, false, device.Stranger, 250},
		"throttled":              {func(r *reading) { r.clockMHz = 1965 }, true, device.Throttled, 250},
		"set to a lower clock":   {func(r *reading) { r.clockMHz = 1410 }, false, "", 250},
		"the gate gave up":       {func(r *reading) { r.held = patience }, false, device.BusyHost, 250},
		"shorter on the host":    {func(r *reading) { r.onHost = 240 * us }, false, device.BusyHost, 250},
		"events that were moved": {func(r *reading) { r.onGPU = 0 }, false, device.BusyHost, 242},
		"clocks that drift":      {func(r *reading) { r.onGPU, r.onHost = 4*time.Second, 4001*time.Millisecond }, false, "", 4e6},
	} {
		n, r := normsOf(h100, 125<<20, 6*us), quiet
		n.throttling = func() bool { return c.throttling }
		c.change(&r)
		if got := n.timing(r); got.Disturbance != c.want || got.US != c.wantUS {
			t.Errorf("%s: %+v, want %q and %g µs", name, got, c.want, c.wantUS)
		}
	}
}

func TestOnlyHeatAndPowerCountAsThrottling(t *testing.T) {
	const idle, applicationClocks = 0x1, 0x2
	for reasons, want := range map[uint64]string{0: "", idle | applicationClocks: "", 0x4: "its power limit", 0x48: "heat"} {
		if got := throttledBy(reasons); got != want {
			t.Errorf("%#x: %q, want %q", reasons, got, want)
		}
	}
}

func TestEachTroubleHasItsCure(t *testing.T) {
	if got := (state{persistent: 1}).troubles(); len(got) > 0 {
		t.Errorf("a quiet GPU has %v", got)
	}
	got := state{processes: 2, mig: 1, display: 1, computeMode: 3, throttling: "heat"}.troubles()
	if len(got) != 6 || slices.ContainsFunc(got, func(t device.Trouble) bool { return t.What == "" || t.Cure == "" }) {
		t.Errorf("a GPU with every trouble has %v", got)
	}
}

// emptyKernels returns a module, and a plan of so many launches that do nothing.
func emptyKernels(t testing.TB, launches int) (device.Module, plan.Plan) {
	d, err := Open(Config{})
	if errors.Is(err, ErrNoGPU) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.Close() })
	code, err := os.ReadFile("testdata/empty.ptx")
	if err != nil {
		t.Fatal(err)
	}
	module, err := d.Load(device.Image{PTX: string(code)})
	if err != nil {
		t.Fatal(err)
	}
	return module, slices.Repeat(plan.Plan{plan.Launch{Kernel: "empty", Shape: oneThread}}, launches)
}

func TestAPlanLongerThanTheDriversQueueIsUndisturbed(t *testing.T) {
	t.Run("gpu", func(t *testing.T) {
		module, p := emptyKernels(t, 1024)
		var disturbances []device.Disturbance
		for range 9 {
			timing, err := module.Time(p)
			if err != nil {
				t.Fatal(err)
			}
			if t.Log(timing); timing.Disturbance != "" {
				disturbances = append(disturbances, timing.Disturbance)
			}
		}
		if len(disturbances) > 4 {
			t.Errorf("most samples are disturbed: %q", disturbances)
		}
	})
}

// BenchmarkEmptyKernel reports what the timer adds to every time, beside what a sample costs the host.
func BenchmarkEmptyKernel(b *testing.B) {
	module, p := emptyKernels(b, 1)
	var times []float64
	for b.Loop() {
		timing, err := module.Time(p)
		if err != nil {
			b.Fatal(err)
		}
		times = append(times, timing.US)
	}
	b.ReportMetric(stats.Summarise(times).Median, "µs-reported")
}
