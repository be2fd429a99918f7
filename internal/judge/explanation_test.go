package judge

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

var quiet = Hooks{Progress: func(report.Progress) {}, Long: func() {}, Leave: func() {}, Spare: cpu.New(cpu.Config{})}

func rejectionOf(t *testing.T, err error) *report.Rejection {
	t.Helper()
	rejection, ok := errors.AsType[*report.Rejection](err)
	if !ok || rejection.Verdict != report.WrongAnswer || !rejection.Map.Valid() {
		t.Fatalf("got %+v, want a wrong answer with a map", err)
	}
	return rejection
}

// judgeProduct judges the right kernel on the CPU device, a thread to a block, and counts its launches.
func judgeProduct(t *testing.T, side, rows int64, after func(trial)) (Measurement, int, error) {
	t.Helper()
	j := judgeOn(t, cpu.New(cpu.Config{}), "matmul", fmt.Sprint(side))
	module := loadProduct(t, j)
	entered := &interfered{Module: module, judge: j, after: after}
	got, err := j.Entry(entered, entry.Call{
		Symbol: "matmul", Shape: plan.Shape{Grid: plan.Dim3{side, rows, 1}, Block: plan.Dim3{1, 1, 1}},
		Sizes: slices.Repeat([]plan.Arg{plan.Int(side, 4)}, 3), Transposed: []string{"A"},
	}, quiet)
	return got, entered.launches, err
}

func TestDoubtsWarnOfARightAnswerAndExplainAWrongOne(t *testing.T) {
	const side = 8
	doubt := report.Warningf(report.KindUninitialized, 7, "reads what nothing has written")
	doubting := func(l trial) { l.timing.Doubts = []report.Finding{doubt} }
	got, _, err := judgeProduct(t, side, side, doubting)
	if err != nil || !slices.Equal(got.Findings(), []report.Finding{doubt}) {
		t.Errorf("got %+v, %v", got.Findings(), err)
	}

	for rows, want := range map[int64]string{
		side:     "[uninitialized error mismatch error]",
		side - 2: "[unwritten error uninitialized error mismatch error]",
	} {
		_, launches, err := judgeProduct(t, side, rows, func(l trial) {
			doubting(l)
			l.overwrite(l.c, 0x7f000000)
		})
		var told []string
		for _, f := range rejectionOf(t, err).Findings {
			told = append(told, fmt.Sprint(f.Kind, " ", f.Severity))
		}
		if fmt.Sprint(told) != want || launches != 1 {
			t.Errorf("with %d rows, %d launches give %s, want one to give %s", rows, launches, told, want)
		}
	}
}

func TestAWrongAnswerIsRunAgainOnlyWhereRangeMayBeItsCause(t *testing.T) {
	const side = 64
	for name, c := range map[string]struct {
		spoil    func(i int, value float32) float32
		launches int
	}{
		"a known cause":      {func(_ int, value float32) float32 { return -value }, 1},
		"blind to magnitude": {func(i int, value float32) float32 { return value * float32(2+i%3) }, 1},
		"small values lost":  {func(_ int, value float32) float32 { return value + 1 - 1 }, 2},
	} {
		_, launches, err := judgeProduct(t, side, side, func(l trial) {
			values := make([]float32, side*side)
			must(t, l.judge.device.Read(bytesOf(values), l.c))
			for i, value := range values {
				values[i] = c.spoil(i, value)
			}
			must(t, l.judge.device.Write(l.c, bytesOf(values)))
		})
		if findings := rejectionOf(t, err).Findings; launches != c.launches {
			t.Errorf("%s: %d launches, want %d: %+v", name, launches, c.launches, findings)
		}
	}
}

// gone is a GPU that has been left: it can describe itself, and any other use panics.
type gone struct {
	device.Device
	info device.Info
}

func (g gone) Info() device.Info { return g.info }

func TestAWrongAnswerIsExplainedAfterTheGPUIsLeft(t *testing.T) {
	const side = 16
	j := newJudge(t, "matmul", fmt.Sprint(side))
	module := loadProduct(t, j)
	hooks, left := quiet, 0
	hooks.Leave = func() {
		left++
		j.device, j.checkers, j.auditors = gone{info: j.device.Info()}, code{}, code{}
	}
	// The kernel wants A transposed.
	_, err := j.Entry(module, entry.Call{
		Symbol: "matmul", Shape: plan.Shape{Grid: plan.Dim3{side, side, 1}, Block: plan.Dim3{1, 1, 1}},
		Sizes: slices.Repeat([]plan.Arg{plan.Int(side, 4)}, 3),
	}, hooks)
	if first := rejectionOf(t, err).Findings[0]; left != 1 || !strings.Contains(first.Message, "reads A as if it were transposed") {
		t.Errorf("left %d times, with %+v", left, first)
	}
}

func TestOneWrongElementIsFoundInAnyPieceOfALargeOutput(t *testing.T) {
	const side = 260
	for _, at := range []plan.Address{1<<16 - 1, 1 << 16, side*side - 1} {
		j := judgeOn(t, cpu.New(cpu.Config{}), "matmul", fmt.Sprintf("m=%d,n=%[1]d,k=1", side))
		module := loadProduct(t, j)
		spoilt := &interfered{Module: module, judge: j, after: func(l trial) { l.overwrite(l.c+wordBytes*at, 0x7f000000) }}
		_, err := j.Entry(spoilt, entry.Call{
			Symbol: "matmul", Shape: plan.Shape{Grid: plan.Dim3{side, side, 1}, Block: plan.Dim3{1, 1, 1}},
			Sizes: []plan.Arg{plan.Int(side, 4), plan.Int(side, 4), plan.Int(1, 4)},
		}, quiet)
		if want := fmt.Sprintf("C[%d][%d] = ", at/side, at%side); !strings.Contains(rejectionOf(t, err).Error(), want) {
			t.Errorf("%v lacks %s", err, want)
		}
	}
}
