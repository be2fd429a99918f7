package cpu_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

var compilers = []string{"nvrtc", "nvcc"}

// product is a kernel of testdata/matmul.cu with its launch for n×n matrices.
type product struct {
	kernel string
	n      int64
	block  [2]int64
	// tile is the elements that a block covers along x and y.
	tile [2]int64
}

func perElement(kernel string, n, x, y int64) product {
	return product{kernel, n, [2]int64{x, y}, [2]int64{x, y}}
}

func registerTiled(n int64) product {
	return product{"registers", n, [2]int64{16, 16}, [2]int64{64, 64}}
}

func (p product) String() string {
	return fmt.Sprintf("%s/%dx%d/n=%d", p.kernel, p.block[0], p.block[1], p.n)
}

// prepared is a product that is ready to run.
type prepared struct {
	device.Module
	plan plan.Plan
	a, b []uint32
	c    plan.Address
}

// prepare makes inputs that are small whole numbers, so that every order of summing is exact.
func (p product) prepare(r rig, compiler string, seed uint64) prepared {
	random := rand.New(rand.NewPCG(seed, 0))
	matrix := func() []uint32 {
		words := make([]uint32, p.n*p.n)
		for i := range words {
			words[i] = math.Float32bits(float32(random.IntN(17) - 8))
		}
		return words
	}
	ready := prepared{a: matrix(), b: matrix(), c: r.buffer("C", nil, p.n, p.n)}
	ready.Module = r.load(device.Image{PTX: r.file("testdata/matmul." + compiler + ".ptx"), Source: "matmul.cu"})
	shape := plan.Shape{
		Grid:  plan.Dim3{(p.n + p.tile[0] - 1) / p.tile[0], (p.n + p.tile[1] - 1) / p.tile[1], 1},
		Block: plan.Dim3{p.block[0], p.block[1], 1},
	}
	switch p.kernel {
	case "registers":
		shape.Shared = 8192
	case "split":
		shape.Grid[2] = 2
	}
	a, b := r.buffer("A", ready.a, p.n, p.n), r.buffer("B", ready.b, p.n, p.n)
	args := []plan.Arg{plan.Pointer(a), plan.Pointer(b), plan.Pointer(ready.c), plan.Int(p.n, 4)}
	ready.plan = plan.Plan{plan.Launch{Kernel: p.kernel, Shape: shape, Args: args}}
	return ready
}

func (p prepared) time(r rig) float64 {
	r.t.Helper()
	timing, err := p.Time(p.plan)
	r.check(err)
	return timing.US
}

func (p prepared) verify(r rig, n int) {
	r.t.Helper()
	for i, bits := range r.words(p.c, n*n) {
		var want float32
		for k := range n {
			want += math.Float32frombits(p.a[i/n*n+k]) * math.Float32frombits(p.b[k*n+i%n])
		}
		if got := math.Float32frombits(bits); got != want {
			r.t.Fatalf("C[%d][%d] = %g, want %g", i/n, i%n, got, want)
		}
	}
}

func TestProductsAreRightAndTimedAlikeOnEveryEngine(t *testing.T) {
	products := []product{
		perElement("naive", 64, 16, 16), perElement("naive", 37, 1, 1), perElement("coalesced", 50, 24, 24),
		perElement("coalesced", 41, 7, 3), perElement("tiled", 64, 32, 32), perElement("tiled", 45, 32, 32),
		registerTiled(128), {"split", 70, [2]int64{32, 4}, [2]int64{4, 1}},
	}
	for _, compiler := range compilers {
		for _, p := range products {
			t.Run(compiler+"/"+p.String(), func(t *testing.T) {
				var times []float64
				for _, engine := range engines {
					r := rig{t, engine(cpu.Config{Budget: cpu.DefaultBudget})}
					ready := p.prepare(r, compiler, uint64(len(times)))
					times = append(times, ready.time(r))
					ready.verify(r, int(p.n))
				}
				if len(slices.Compact(times)) != 1 {
					t.Errorf("the time depends on the engine or the data: %v", times)
				}
			})
		}
	}
}

func TestFindingsCarrySourceLinesAndNames(t *testing.T) {
	source := strings.Split(rig{t: t}.file("testdata/matmul.cu"), "\n")
	for _, compiler := range compilers {
		for _, c := range []struct {
			product       product
			spoil         func(*plan.Launch)
			line, message string
		}{
			{perElement("naive", 8, 16, 16), func(l *plan.Launch) { l.Args[3] = plan.Int(9, 4) }, "sum += A[row", "past the end of A (8×8)"},
			{product{"split", 8, [2]int64{32, 1}, [2]int64{1, 1}}, func(l *plan.Launch) { l.Args[1] = plan.Pointer(0) }, "__ldg", "in no buffer"},
			{perElement("tiled", 8, 1, 33), func(*plan.Launch) {}, "left[y][x] =", "end of left (1,024 elements of 4 bytes in shared memory)"},
		} {
			r := rig{t, cpu.New(cpu.Config{})}
			ready := c.product.prepare(r, compiler, 0)
			launch := ready.plan.Launches()[0]
			c.spoil(&launch)
			ready.plan[0] = launch
			_, err := ready.Time(ready.plan)
			got := r.rejection(err).Findings[0]
			if got.Kind != report.KindOutOfBounds || got.Line < 1 ||
				!strings.Contains(source[got.Line-1], c.line) || !strings.Contains(got.Message, c.message) {
				t.Errorf("%s, %s: got %+v, want the line with %q and %q", compiler, c.product, got, c.line, c.message)
			}
		}
	}
}

func TestPrintedOutputIsInBlockOrder(t *testing.T) {
	var want strings.Builder
	for i := range 600 {
		fmt.Fprintf(&want, "%d.%d ab |  2.50 1e-07 10000000000 z -20%%\n", i/200, i%200)
	}
	for _, compiler := range compilers {
		for name, engine := range engines {
			var got strings.Builder
			r := rig{t, engine(cpu.Config{Output: &got})}
			product{"chatty", 20, [2]int64{200, 1}, [2]int64{7, 20}}.prepare(r, compiler, 0).time(r)
			if got.String() != want.String() {
				t.Errorf("%s, %s: printed %.200q", compiler, name, got.String())
			}
		}
	}
}

func TestPrintedOutputIsBounded(t *testing.T) {
	var got strings.Builder
	r := rig{t, cpu.New(cpu.Config{Output: &got})}
	product{"chatty", 64, [2]int64{64, 1}, [2]int64{1, 1}}.prepare(r, "nvrtc", 0).time(r)
	if got.Len() != 1<<20 {
		t.Errorf("kept %d bytes, want 1 MiB", got.Len())
	}
}

func BenchmarkProduct(b *testing.B) {
	const n = 1024
	products := []product{perElement("naive", n, 16, 16), perElement("coalesced", n, 16, 16), perElement("tiled", n, 32, 32), registerTiled(n)}
	for _, p := range products {
		for name, portable := range map[string]bool{"best": false, "portable": true} {
			b.Run(p.String()+"/"+name, func(b *testing.B) {
				r := rig{b, cpu.New(cpu.Config{Budget: cpu.DefaultBudget, Portable: portable})}
				ready := p.prepare(r, "nvrtc", 0)
				for b.Loop() {
					ready.time(r)
				}
			})
		}
	}
}
