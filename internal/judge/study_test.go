package judge

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// cramped is a GPU that claims so little memory.
type cramped struct {
	asGPU
	bytes int64
}

func (d cramped) Info() device.Info {
	info := d.asGPU.Info()
	info.MemoryBytes = d.bytes
	return info
}

// study returns one of a product, and what runs a right kernel with an interference.
func study(t *testing.T, d device.Device, rows, columns int64) (*Judge, func(func(trial)) (Measurement, error)) {
	whole := judgeOn(t, cpu.New(cpu.Config{}), "matmul", fmt.Sprintf("m=%d,n=%d,k=%d", rows, columns, k))
	j, err := NewStudy(d, whole.challenge, whole.problem)
	must(t, err)
	call := entry.Call{
		Symbol: "matmul", Shape: plan.Shape{Grid: plan.Dim3{columns, rows, 1}, Block: plan.Dim3{1, 1, 1}},
		Sizes: []plan.Arg{plan.Int(rows, 4), plan.Int(columns, 4), plan.Int(k, 4)}, Transposed: []string{"A"},
	}
	module := loadProduct(t, j)
	j.Spend(Effort{Samples: 2, BudgetUS: 1e9})
	return j, func(after func(trial)) (Measurement, error) {
		return j.Entry(&interfered{Module: module, judge: j, after: after}, call, quiet)
	}
}

func kindOf(err error) report.Kind {
	if r, rejected := errors.AsType[*report.Rejection](err); rejected {
		return r.Findings[0].Kind
	}
	return report.Kind(fmt.Sprint(err))
}

func TestAStudyGoesOnAfterEachKindOfWrongLaunch(t *testing.T) {
	const rows, columns = 70, 9
	for name, d := range map[string]device.Device{
		"whole": asGPU{cpu.New(cpu.Config{})}, "in bands": cramped{asGPU{cpu.New(cpu.Config{})}, 12 << 10},
	} {
		j, run := study(t, d, rows, columns)
		if banded := j.bandRows > 0 && j.bandRows < rows; banded != (name == "in bands") {
			t.Fatalf("%s: a band has %d rows", name, j.bandRows)
		}
		for i, c := range []struct {
			want  report.Kind
			spoil func(trial)
		}{
			{report.KindMismatch, func(l trial) { l.overwrite(l.c, math.Float32bits(1e30)) }},
			{report.KindMismatch, func(l trial) { l.overwrite(l.c+4*(rows*columns-1), math.Float32bits(1e30)) }},
			{report.KindMismatch, func(l trial) {
				if l.number == 2 {
					l.overwrite(l.c+400, math.MaxUint32)
				}
			}},
			{report.KindInputModified, func(l trial) { l.overwrite(l.a+8, math.Float32bits(1e30)) }},
			{report.KindOutOfBounds, func(l trial) { l.overwrite(l.c-4, 0) }},
		} {
			if _, err := run(c.spoil); kindOf(err) != c.want {
				t.Errorf("%s, case %d: got %v, want %s", name, i, err, c.want)
			}
		}
		got, err := run(func(l trial) { l.timing.US = float64(10 + l.number) })
		if err != nil || got.Count != 2 || got.Low != 11 || got.High != 12 || got.Noisy {
			t.Errorf("%s: a right kernel gets %+v, %v", name, got, err)
		}
	}
}

func TestALongLaunchEndsAStudysSampling(t *testing.T) {
	j, run := study(t, asGPU{cpu.New(cpu.Config{})}, m, n)
	j.Spend(Thorough)
	if got, err := run(func(l trial) { l.timing.US = 40e6 }); err != nil || got.Count != 1 || got.Median != 40e6 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAProductOf32768FitsAStudyOnACardOf16GiB(t *testing.T) {
	j := judgeOn(t, cpu.New(cpu.Config{}), "gemm", "2^15")
	// A T4 offers this much of its 16 GiB, and a context takes some of it.
	info := cramped{asGPU{j.device}, 14 << 30}.Info()
	if err := CheckFit(info, j.challenge, j.problem, true); err != nil {
		t.Error(err)
	}
	if err := CheckFit(info, j.challenge, j.problem, false); !errors.Is(err, device.ErrNoRoom) {
		t.Errorf("a verdict's check gives %v", err)
	}
}
