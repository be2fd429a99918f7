package judge

import (
	"errors"
	"os"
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

type interfered struct {
	device.Module
	judge    *Judge
	launches int
	after    func(trial)
}

func (m *interfered) Time(p plan.Plan) (device.Timing, error) {
	timing, err := m.Module.Time(p)
	if err == nil {
		m.after(trial{m.launches, m.judge, plan.Address(p[0].Args[0].Uint()), plan.Address(p[0].Args[2].Uint()), &timing, &err})
	}
	m.launches++
	return timing, err
}

const m, n, k = 3, 5, 7

func judgeWith(t *testing.T, after func(trial)) (stats.Summary, error) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	catalog, err := challenge.Load(challenges.Files)
	must(err)
	c := catalog.Find("matmul")
	problem, err := c.At(challenge.Size{{Name: "m", Value: m}, {Name: "n", Value: n}, {Name: "k", Value: k}})
	must(err)
	code, err := os.ReadFile("testdata/matmul.ptx")
	must(err)
	d := asGPU{cpu.New(cpu.Config{})}
	defer d.Close()
	j, err := New(d, c, problem)
	must(err)
	module, err := d.Load(device.Image{PTX: string(code)})
	must(err)

	call := entry.Call{
		Symbol: "matmul", Shape: plan.Shape{Grid: plan.Dim3{n, m, 1}, Block: plan.Dim3{1, 1, 1}},
		Sizes: []plan.Arg{plan.Int(m, 4), plan.Int(n, 4), plan.Int(k, 4)}, Transposed: []string{"A"},
	}
	return j.Entry(&interfered{Module: module, judge: j, after: after}, call, func(report.Progress) {})
}

func TestWarmUpAndUnsteadyTimesAreNotCounted(t *testing.T) {
	launches := 0
	got, err := judgeWith(t, func(l trial) {
		launches++
		*l.timing = device.Timing{US: 100}
		if l.number == 0 {
			l.timing.US = 4e6
		} else if l.number%2 == 0 {
			*l.timing = device.Timing{US: 1, Unsteady: true}
		}
	})
	if want := (stats.Summary{Median: 100, Low: 100, High: 100, Count: tightSamples}); got != want || err != nil {
		t.Errorf("got %+v, %v after %d launches", got, err, launches)
	}
}

func TestAClockThatNeverSteadiesIsOurFailure(t *testing.T) {
	_, err := judgeWith(t, func(l trial) { l.timing.Unsteady = true })
	if _, verdict := errors.AsType[*report.Rejection](err); verdict || err == nil || !strings.Contains(err.Error(), "too busy") {
		t.Errorf("error %v", err)
	}
}

func wantRejection(t *testing.T, err error, verdict report.Verdict, kind report.Kind) {
	t.Helper()
	if rejection, ok := errors.AsType[*report.Rejection](err); !ok || rejection.Verdict != verdict || rejection.Findings[0].Kind != kind {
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
		"after C":     {func(l trial) { l.overwrite(l.c+4*(m*n+guardWords-1), 0) }, report.RuntimeError, report.KindOutOfBounds},
		"before A":    {func(l trial) { l.overwrite(l.a-4*guardWords, 0) }, report.RuntimeError, report.KindOutOfBounds},
	} {
		t.Run(name, func(t *testing.T) {
			for _, only := range []int{0, tightSamples} {
				_, err := judgeWith(t, func(l trial) {
					if l.number == only {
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
	for _, launch := range p {
		if !strings.HasPrefix(launch.Kernel, "flag_") {
			if err := b.Module.Run(plan.Plan{launch}); err != nil {
				return err
			}
		}
	}
	return nil
}

func TestTheAuditCatchesWhatBlindedChecksMiss(t *testing.T) {
	_, err := judgeWith(t, func(l trial) {
		if l.number == 0 {
			l.judge.kernels = blind{l.judge.kernels}
		}
		l.overwrite(l.c, 0x7f000000)
	})
	wantRejection(t, err, report.WrongAnswer, report.KindMismatch)
}

func TestTheFloorIsTheFastestUnitOrTheMemory(t *testing.T) {
	h100 := cpu.Describe()
	if got := FloorUS(h100, challenge.Problem{Operations: 1 << 31, Bytes: 12 << 20}); got < 1 || got > 1.01 {
		t.Errorf("a 1024³ product's floor is %g µs", got)
	}
	if got := FloorUS(h100, challenge.Problem{Operations: 1 << 26, Bytes: 12 << 26}); got < 224 || got > 225 {
		t.Errorf("a vector sum's floor is %g µs", got)
	}
}
