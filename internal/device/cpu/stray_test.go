package cpu_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// strayBytes is the size of the buffers and variables that the reads stray from.
const strayBytes = 256

// offByPowers returns distances that are a power of two of up to so many bits from an index in range, or from its negative.
func offByPowers(bits int) (distances []int64) {
	for bit := 10; bit < bits; bit++ {
		for _, index := range []int64{0, 4, strayBytes - 4, -4, 4 - strayBytes} {
			distances = append(distances, index+1<<bit, index-1<<bit)
		}
	}
	return distances
}

func (r rig) expectStray(module device.Module, kernel string, first plan.Arg, distance int64, want string) {
	r.t.Helper()
	_, err := module.Time(plan.Plan{plan.Launch{Kernel: kernel, Shape: oneThread, Args: []plan.Arg{first, plan.Int(distance, 8)}}})
	if err == nil {
		r.t.Fatalf("a read at a distance of %#x went unnoticed, want %q", distance, want)
	}
	if got := r.rejection(err).Findings[0]; got.Kind != report.KindOutOfBounds || !strings.Contains(got.Message, want) {
		r.t.Fatalf("at a distance of %#x got %+v, want %q", distance, got, want)
	}
}

func TestAStrayReadIsBlamedOnItsBuffer(t *testing.T) {
	distances := offByPowers(64)
	for _, index := range []int64{math.MinInt32, -1, 123456789, math.MaxInt32, 3 << 30, math.MaxUint32} {
		// The larger elements are whole rows.
		for _, elementBytes := range []int64{4, 8, 12, 16, 4 * 45, 4 * 768, 4 * 1000, 4 * 1024, 4 << 16} {
			distances = append(distances, index*elementBytes)
		}
	}
	r := rig{t, cpu.New(cpu.Config{})}
	module := r.load(device.Image{PTX: r.file("testdata/stray.ptx")})
	buffers := map[string]plan.Address{}
	for i := range 24 {
		name := fmt.Sprint("buffer", i)
		buffers[name] = r.buffer(name, nil, strayBytes/4)
	}
	for name, buffer := range buffers {
		for _, distance := range distances {
			r.expectStray(module, "from_buffer", plan.Pointer(buffer), distance, fmt.Sprintf("reads %s[%d],", name, distance/4))
		}
	}
}

func TestAStrayReadIsBlamedOnItsSharedVariable(t *testing.T) {
	r := rig{t, cpu.New(cpu.Config{})}
	module := r.load(device.Image{PTX: r.file("testdata/stray.ptx")})
	for generic, bits := range []int{31, 64} {
		for _, distance := range append(offByPowers(bits), 3<<19, -3<<20, 4*1000*1000) {
			r.expectStray(module, "from_shared", plan.Int(int64(generic), 8), distance, fmt.Sprintf("element %d of tile,", distance/4))
		}
	}
}

func TestAWildPointerIsBlamedOnNoBuffer(t *testing.T) {
	r := rig{t, cpu.New(cpu.Config{})}
	module := r.load(device.Image{PTX: r.file("testdata/stray.ptx")})
	r.buffer("A", nil, strayBytes/4)
	for _, address := range []int64{0, -4, 1 << 34, 0x7f12_3456_7000, 0x3f80_0000_3f80_0000} {
		r.expectStray(module, "from_buffer", plan.Pointer(0), address, "which is in no buffer")
	}
}
