package bench

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/compiler"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

const tensorSide = 1024

// BenchmarkCPUTensor multiplies 1024×1024 matrices on the CPU device's tensor cores, within the default budget.
func BenchmarkCPUTensor(b *testing.B) {
	const tiled, entries = "testdata/tensor.cu", "../internal/runner/testdata/honest/"
	shape := func(x, y, warps int64) plan.Shape {
		return plan.Shape{Grid: plan.Dim3{tensorSide / x, tensorSide / y, 1}, Block: plan.Dim3{32, warps, 1}}
	}
	flat := plan.Shape{Grid: shape(64, 64, 4).Grid, Block: plan.Dim3{128, 1, 1}}
	nvrtc := compiler.Compiler{Toolkit: toolkittest.Need(b), MaxCodeBytes: 1 << 24}
	for _, p := range []struct {
		name, path, kernel string
		shape              plan.Shape
	}{
		{"wmma-f16", tiled, "wmma_f16", flat},
		{"wmma-tf32", tiled, "wmma_tf32", flat},
		{"wmma-s8", tiled, "wmma_s8", flat},
		{"mma-f16", tiled, "mma_f16", flat},
		{"wmma-double", entries + "wmma-double.cu", "matmul", shape(8, 8, 1)},
		{"three-tf32-products", entries + "three-tf32-products.cu", "matmul", shape(32, 16, 4)},
		{"six-bf16-products", entries + "six-bf16-products.cu", "matmul", shape(32, 16, 4)},
	} {
		b.Run(p.name, func(b *testing.B) {
			source, err := os.ReadFile(p.path)
			check(b, err)
			built, err := nvrtc.Compile(b.Context(), entry.Entry{File: p.name, Language: entry.CUDA, Source: string(source)}, "sm_90a")
			check(b, err)
			measureProduct(b, built.Image, p.kernel, p.shape)
		})
	}
}

// measureProduct squares a matrix of small whole numbers, which every type holds exactly.
func measureProduct(b *testing.B, image device.Image, kernel string, shape plan.Shape) {
	const n = tensorSide
	random, in := rand.New(rand.NewPCG(1, 2)), make([]float32, n*n)
	for i := range in {
		in[i] = float32(random.IntN(17) - 8)
	}
	d := cpu.New(cpu.Config{Budget: cpu.DefaultBudget})
	from, err := d.Alloc(device.Region{Name: "A", Shape: []int64{n, n}, ElementBytes: 4, Input: true})
	check(b, err)
	to, err := d.Alloc(device.Region{Name: "C", Shape: []int64{n, n}, ElementBytes: 4})
	check(b, err)
	data, err := binary.Append(nil, binary.LittleEndian, in)
	check(b, err)
	check(b, d.Write(from, data))
	module, err := d.Load(image)
	check(b, err)
	size := plan.Int(n, 4)
	args := []plan.Arg{plan.Pointer(from), plan.Pointer(from), plan.Pointer(to), size, size, size}
	var busy []time.Duration
	for b.Loop() {
		before := processorTime(b)
		_, err := module.Time(plan.Plan{plan.Launch{Kernel: kernel, Shape: shape, Args: args}})
		check(b, err)
		busy = append(busy, processorTime(b)-before)
	}
	b.ReportMetric(slices.Min(busy).Seconds(), "cpu-s")

	check(b, d.Read(data, to))
	for range n {
		row, column, want := random.IntN(n), random.IntN(n), float32(0)
		for k := range n {
			want += in[row*n+k] * in[k*n+column]
		}
		if got := math.Float32frombits(binary.LittleEndian.Uint32(data[4*(row*n+column):])); got != want {
			b.Fatalf("C[%d][%d] is %g, want %g", row, column, got, want)
		}
	}
}
