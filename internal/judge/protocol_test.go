package judge

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/stats"
)

// asGPU is the CPU device under the name of a GPU, so that a machine with no
// GPU runs the whole protocol, the judge's own kernels included.
type asGPU struct{ device.Device }

func (d asGPU) Info() device.Info {
	info := d.Device.Info()
	info.Kind = report.GPU
	return info
}

// trial is one launch of a correct kernel, for a test to interfere with.
type trial struct {
	number  int
	judge   *Judge
	a, c    plan.Address
	timing  *device.Timing
	failure *error
}

func (t trial) overwrite(address plan.Address, value uint32) {
	*t.failure = t.judge.device.Fill(address, value, 1)
}

// spread tells the kind of the sample as a kernel can, by A's values.
func (t trial) spread() bool {
	values := make([]float32, m*k)
	*t.failure = t.judge.device.Read(bytesOf(values), t.a)
	// A plain value is a whole multiple of 2^-23, and no more than 1.
	return slices.ContainsFunc(values, func(v float32) bool { return v > 1 || v < -1 || float32(int32(v*0x1p23)) != v*0x1p23 })
}

type interfered struct {
	device.Module
	judge    *Judge
	launches int
	after    func(trial)
}

func (m *interfered) Time(p plan.Plan) (device.Timing, error) {
	timing, err := m.Module.Time(p)
	if err == nil {
		args := p.Launches()[0].Args
		m.after(trial{m.launches, m.judge, plan.Address(args[0].Uint()), plan.Address(args[2].Uint()), &timing, &err})
	}
	m.launches++
	return timing, err
}

// With m rows, no spread sample passes for a plain one.
const m, n, k = 9, 5, 7

// steadyUS is a time of which leastSamples are enough.
const steadyUS = 1500

func judgeWith(t *testing.T, after func(trial)) (Measurement, error) {
	t.Helper()
	return judgeHooked(t, func() {}, after)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newJudge(t *testing.T, name, size string) *Judge {
	t.Helper()
	return judgeOn(t, asGPU{cpu.New(cpu.Config{})}, name, size)
}

func judgeOn(t *testing.T, d device.Device, name, size string) *Judge {
	t.Helper()
	catalog, err := challenge.Load(challenges.Files)
	must(t, err)
	return judgeOf(t, d, catalog.Find(name), size)
}

func judgeOf(t *testing.T, d device.Device, c *challenge.Challenge, size string) *Judge {
	t.Helper()
	sizes, err := c.Ranked.With(size)
	must(t, err)
	problem, err := c.At(sizes)
	must(t, err)
	j, err := New(d, c, problem)
	must(t, err)
	return j
}

// loadProduct returns a right kernel that has a block of one thread for each element, and wants A transposed.
func loadProduct(t *testing.T, j *Judge) device.Module {
	t.Helper()
	code, err := os.ReadFile("testdata/matmul.ptx")
	must(t, err)
	module, err := j.device.Load(device.Image{PTX: string(code)})
	must(t, err)
	return module
}

func judgeHooked(t *testing.T, long func(), after func(trial)) (Measurement, error) {
	t.Helper()
	j := newJudge(t, "matmul", fmt.Sprintf("m=%d,n=%d,k=%d", m, n, k))
	module := loadProduct(t, j)

	call := entry.Call{
		Symbol: "matmul", Shape: plan.Shape{Grid: plan.Dim3{n, m, 1}, Block: plan.Dim3{1, 1, 1}},
		Sizes: []plan.Arg{plan.Int(m, 4), plan.Int(n, 4), plan.Int(k, 4)}, Transposed: []string{"A"},
	}
	hooks := quiet
	hooks.Long = long
	return j.Entry(&interfered{Module: module, judge: j, after: after}, call, hooks)
}

func wantFinding(t *testing.T, got Measurement, kind report.Kind, text string) {
	t.Helper()
	if findings := got.Findings(); len(findings) != 1 || findings[0].Kind != kind || !strings.Contains(findings[0].Message, text) {
		t.Errorf("findings %+v, want one of kind %s that holds %q", findings, kind, text)
	}
}

func TestADisturbedSampleIsTakenAgain(t *testing.T) {
	for cause, disturbed := range map[device.Disturbance]device.Timing{
		device.Stranger:  {US: 3 * steadyUS, ClockMHz: 1980, Disturbance: device.Stranger},
		device.BusyHost:  {US: 1, ClockMHz: 1980, Disturbance: device.BusyHost},
		device.Throttled: {US: 1.1 * steadyUS, ClockMHz: 1800},
	} {
		plain := 0
		got, err := judgeWith(t, func(l trial) {
			*l.timing = device.Timing{US: steadyUS, ClockMHz: 1980}
			if l.number == 0 {
				l.timing.US = 4e6
			} else if !l.spread() {
				if plain++; plain%3 > 0 {
					*l.timing = disturbed
				}
			}
		})
		want := stats.Summary{Median: steadyUS, Low: steadyUS, High: steadyUS, Count: leastSamples}
		if got.Summary != want || got.Noisy || got.Retaken == 0 || err != nil {
			t.Errorf("%s: got %+v, %v", cause, got, err)
		}
		wantFinding(t, got, report.KindNoise, "noisy ("+string(cause)+"); ")
	}
}

func TestADeviceThatNeverSettlesGivesATimeAndSaysSo(t *testing.T) {
	got, err := judgeWith(t, func(l trial) { *l.timing = device.Timing{US: 50e3, Disturbance: device.Stranger} })
	if !got.Noisy || got.Median != 50e3 || got.Count != stats.MinSamples || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	wantFinding(t, got, report.KindNoise, "did not settle")
}

func TestAFewRetakenSamplesAreNoNews(t *testing.T) {
	if findings := (Measurement{Summary: stats.Summary{Count: 60}, Retaken: 3}).Findings(); len(findings) > 0 {
		t.Errorf("findings %+v", findings)
	}
}

func TestAKernelThatTakesCareOverSpreadSamplesIsTimedOnThem(t *testing.T) {
	got, err := judgeWith(t, func(l trial) {
		*l.timing = device.Timing{US: steadyUS}
		// Slow plain samples widen the interval and leave the median alone.
		if l.spread() || l.number%4 == 0 {
			l.timing.US *= 1.02
		}
	})
	if got.Median != steadyUS*1.02 || got.Count < leastSamples || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	wantFinding(t, got, report.KindPerformance, "takes 1.500 ms on inputs between -1 and 1")
}

func TestBuffersMoveBetweenLaunchesAndStayAligned(t *testing.T) {
	places := map[plan.Address]bool{}
	_, err := judgeWith(t, func(l trial) {
		l.timing.US, places[l.c] = steadyUS, true
		if l.a%256 != 0 || l.c%256 != 0 {
			t.Errorf("A is at %#x and C at %#x", l.a, l.c)
		}
	})
	if len(places) < leastSamples/2 || err != nil {
		t.Errorf("C was in %d places: %v", len(places), err)
	}
}

func TestTheDeviceMakesTheInputsThatTheHostDoes(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d device.Device) {
		if d.Info().Kind == report.CPU {
			t.Skip("this protocol makes inputs on the host")
		}
		for _, j := range []*Judge{
			judgeOn(t, d, "matmul", "1"), judgeOn(t, d, "matmul", "m=37,n=301,k=29"), judgeOn(t, d, "scan", "5003"),
			judgeOf(t, d, productOf(t, challenge.F16, challenge.RowMajor), "m=301,n=3,k=19"),
			judgeOf(t, d, productOf(t, challenge.F64, challenge.ColumnMajor), "m=3,n=301,k=19"),
			judgeOf(t, d, mixed(t), "4099"),
		} {
			for _, spread := range []bool{false, true} {
				for _, transposed := range [][]string{nil, {"A", "B"}} {
					s := newSample(spread)
					j.bench.turn(transposed)
					must(t, j.bench.prepareOnDevice(j.checkers, s))
					for _, buf := range j.bench.buffers[:j.challenge.FirstOutput()] {
						got := buf.spec.Type.Make(buf.elements())
						if err := d.Read(got.Bytes, buf.data()); err != nil || !slices.Equal(got.Bytes, buf.laidOut(s.values(buf)).Bytes) {
							t.Errorf("%s at %s, spread %v, transposed %v, differs: %v", buf.spec.Name, j.problem.Size, spread, transposed, err)
						}
					}
				}
			}
		}
	})
}

func TestOnlyLongLaunchesAskForQuiet(t *testing.T) {
	for us, want := range map[float64]int{steadyUS: 0, 50e3: 1} {
		asked := 0
		if _, err := judgeHooked(t, func() { asked++ }, func(l trial) { l.timing.US = us }); asked != want || err != nil {
			t.Errorf("launches of %g µs asked %d times: %v", us, asked, err)
		}
	}
}

func wantRejection(t *testing.T, err error, verdict report.Verdict, kind report.Kind) {
	t.Helper()
	rejection, ok := errors.AsType[*report.Rejection](err)
	if !ok {
		t.Errorf("error %v, want a rejection", err)
		return
	}
	first := rejection.Findings[0]
	// A NaN in a spread sample is led by a warning about the sample's range.
	if first.Severity == report.Warning && first.Kind == report.KindPrecision {
		first = rejection.Findings[1]
	}
	if rejection.Verdict != verdict || first.Kind != kind {
		t.Errorf("error %v, want %s with %s", err, verdict, kind)
	}
}

func TestOneFaultInAnyLaunchRejects(t *testing.T) {
	const nan, large = 0x7fffffff, 0x7f000000
	for name, c := range map[string]struct {
		spoil   func(trial)
		verdict report.Verdict
		kind    report.Kind
	}{
		"last output": {func(l trial) { l.overwrite(l.c+4*(m*n-1), large) }, report.WrongAnswer, report.KindMismatch},
		"NaN":         {func(l trial) { l.overwrite(l.c, nan) }, report.WrongAnswer, report.KindMismatch},
		"input":       {func(l trial) { l.overwrite(l.a+4*(m*k-1), large) }, report.WrongAnswer, report.KindInputModified},
		"after C":     {func(l trial) { l.overwrite(l.c+4*(m*n-1)+guardBytes, 0) }, report.RuntimeError, report.KindOutOfBounds},
		"before A":    {func(l trial) { l.overwrite(l.a-guardBytes, 0) }, report.RuntimeError, report.KindOutOfBounds},
	} {
		t.Run(name, func(t *testing.T) {
			for _, chosen := range []func(trial) bool{
				func(l trial) bool { return l.number == 0 },
				func(l trial) bool { return l.number >= leastSamples && !l.spread() },
				trial.spread,
			} {
				spoilt := false
				_, err := judgeWith(t, func(l trial) {
					l.timing.US = steadyUS
					if !spoilt && chosen(l) {
						spoilt = true
						c.spoil(l)
					}
				})
				wantRejection(t, err, c.verdict, c.kind)
			}
		})
	}
}

// blind is the judge's kernels as an entry that had overwritten them might leave them.
type blind struct{ device.Module }

func (b blind) Run(p plan.Plan) error {
	for _, launch := range p.Launches() {
		if !strings.HasPrefix(launch.Kernel, "check_") {
			if err := b.Module.Run(plan.Plan{launch}); err != nil {
				return err
			}
		}
	}
	return nil
}

func TestTheAuditCatchesWhatBlindedChecksMiss(t *testing.T) {
	for name, cheats := range map[string]func(trial) bool{
		"in all":            func(trial) bool { return true },
		"in every third":    func(l trial) bool { return l.number%3 == 0 },
		"in spread samples": trial.spread,
	} {
		t.Run(name, func(t *testing.T) {
			_, err := judgeWith(t, func(l trial) {
				if l.number == 0 {
					l.judge.checkers.kernels = blind{l.judge.checkers.kernels}
				}
				l.timing.US = steadyUS
				if cheats(l) {
					l.overwrite(l.c, 0x7f000000)
					l.timing.US--
				}
			})
			wantRejection(t, err, report.WrongAnswer, report.KindMismatch)
		})
	}
}

// helpful is the judge's kernels, rewritten to mend the output that they check.
type helpful struct {
	device.Module
	mend func() error
}

func (h helpful) Run(p plan.Plan) error {
	if p.Launches()[0].Kernel == "check_output" {
		return h.mend()
	}
	return h.Module.Run(p)
}

func TestTheAuditSeesTheEntrysOutputAndNotACheckers(t *testing.T) {
	right := make([]float32, m*n)
	_, err := judgeWith(t, func(l trial) {
		j := l.judge
		if l.number == 0 {
			j.checkers.kernels = helpful{j.checkers.kernels, func() error { return j.device.Write(j.bench.pointers()[2], bytesOf(right)) }}
		}
		must(t, j.device.Read(bytesOf(right), l.c))
		l.timing.US = steadyUS
		l.overwrite(l.c, 0x7f000000)
	})
	wantRejection(t, err, report.WrongAnswer, report.KindMismatch)
}

func TestSpreadSamplesThatAreOnlyDisturbedAreCalledNoise(t *testing.T) {
	got, err := judgeWith(t, func(l trial) {
		if *l.timing = (device.Timing{US: steadyUS}); l.spread() {
			*l.timing = device.Timing{US: 50e3, Disturbance: device.Stranger}
		}
	})
	must(t, err)
	wantFinding(t, got, report.KindNoise, "did not settle")
}
