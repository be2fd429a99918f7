package bench

import (
	"embed"
	"encoding/binary"
	"io/fs"
	"math"
	"math/rand/v2"
	"path"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/warpcup/warpcup/internal/compiler"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

//go:embed testdata
var sources embed.FS

func read(b *testing.B, files fs.FS, name string) []byte {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		b.Fatal(err)
	}
	return data
}

const (
	elements     = 1 << 20
	blockThreads = 256
)

// workload is a kernel of testdata, as file/name. Its input is whole numbers from -8 to 8.
type workload struct {
	name string
	// each is the elements for one thread.
	each int64
	// total returns what the outputs must add up to.
	total func(in []float32) float64
}

var workloads = []workload{
	{"scans/hillis_steele", 1, prefixTotal},
	{"scans/blelloch", 1, prefixTotal},
	{"scans/shuffle", 1, prefixTotal},
	{"scans/one_thread", 1, prefixTotal},
	{"reductions/divergent", 1, sum},
	{"reductions/strided", 1, sum},
	{"reductions/sequential", 1, sum},
	{"reductions/shuffle", 1, sum},
	{"reductions/atomic", 1, sum},
	{"reductions/grid_stride", 32, sum},
	{"moves/copy", 1, sum},
	{"moves/transpose", 1, sum},
	{"moves/gather", 1, sum},
	{"moves/scatter", 1, sum},
	{"moves/bytes", 1, sum},
	{"moves/local_array", 1, sum},
	{"moves/bitonic_sort", 1, sum},
	{"data/histogram", 32, func([]float32) float64 { return elements }},
	{"data/softmax", 1, func([]float32) float64 { return elements / blockThreads }},
	{"data/collatz", 1, sumOf(func(v float64) float64 { return []float64{0, 0, 1, 7, 2, 5, 8, 16, 3}[int(math.Abs(v))] })},
	{"data/branch", 1, sumOf(branched)},
	{"data/gelu", 1, sumOf(func(v float64) float64 { return v / 2 * (1 + math.Tanh(0.7978846*(v+0.044715*v*v*v))) })},
	{"data/stencil", 1, stencilTotal},
	{"data/halves", 1, sumOf(halved)},
}

func sumOf(f func(float64) float64) func([]float32) float64 {
	return func(values []float32) (total float64) {
		for _, v := range values {
			total += f(float64(v))
		}
		return total
	}
}

var sum = sumOf(func(v float64) float64 { return v })

func prefixTotal(in []float32) (total float64) {
	for i, v := range in {
		total += float64(v) * float64(blockThreads-i%blockThreads)
	}
	return total
}

func stencilTotal(in []float32) float64 {
	// Clamping reads each outermost element once more than the rest, and its neighbour once less.
	return 5*sum(in) + float64(in[0]-in[1]+in[elements-1]-in[elements-2])
}

func branched(v float64) float64 {
	if v < -4 {
		return math.Log(-v)
	}
	return math.Sqrt(max(v, 0)) / 3
}

func halved(v float64) float64 {
	fraction, exponent := math.Frexp((v*v + 2*v) * (v*v + 2*v))
	return math.Ldexp(math.RoundToEven(fraction*2048), exponent-11)
}

// BenchmarkCPUKernel runs kernels that diverge, gather and cooperate, on as many cores as -cpu says.
// Processor time for each element shows a cliff even on a busy machine; moves/copy is the floor.
// A checked launch is as the judge runs it, and a bare one lacks the checks for races and unwritten memory.
func BenchmarkCPUKernel(b *testing.B) {
	in := smallNumbers()
	images := map[string]device.Image{}
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			file, _, _ := strings.Cut(w.name, "/")
			if _, ok := images[file]; !ok {
				images[file] = compile(b, file)
			}
			b.Run("checked", func(b *testing.B) { w.measure(b, images[file], in, true) })
			b.Run("bare", func(b *testing.B) { w.measure(b, images[file], in, false) })
		})
	}
}

func smallNumbers() []float32 {
	random := rand.New(rand.NewPCG(1, 2))
	in := make([]float32, elements)
	for i := range in {
		in[i] = float32(random.IntN(17) - 8)
	}
	return in
}

func compile(b *testing.B, file string) device.Image {
	source := entry.Entry{File: file, Language: entry.CUDA, Source: string(read(b, sources, "testdata/"+file+".cu"))}
	b.Chdir(b.TempDir())
	built, err := compiler.Compiler{Toolkit: toolkittest.Need(b), MaxCodeBytes: 1 << 24}.Compile(b.Context(), source, "sm_90a")
	check(b, err)
	return built.Image
}

// loaded is a CPU device with a module, an input and an output.
type loaded struct {
	*cpu.Device
	module  device.Module
	in, out plan.Address
}

func load(b *testing.B, budget int64, image device.Image, in []float32) loaded {
	d := loaded{Device: cpu.New(cpu.Config{Budget: budget})}
	var err error
	d.in, err = d.Alloc(device.Region{Name: "in", Shape: []int64{elements}, ElementBytes: 4, Input: true})
	check(b, err)
	d.out, err = d.Alloc(device.Region{Name: "out", Shape: []int64{elements}, ElementBytes: 4})
	check(b, err)
	data, err := binary.Append(nil, binary.LittleEndian, in)
	check(b, err)
	check(b, d.Write(d.in, data))
	d.module, err = d.Load(image)
	check(b, err)
	return d
}

func (d loaded) launch(kernel string, blocks, threads int64) plan.Plan {
	return plan.Plan{plan.Launch{
		Kernel: kernel,
		Shape:  plan.Shape{Grid: plan.Dim3{blocks, 1, 1}, Block: plan.Dim3{threads, 1, 1}},
		Args:   []plan.Arg{plan.Pointer(d.in), plan.Pointer(d.out), plan.Int(elements, 4)},
	}}
}

func (w workload) measure(b *testing.B, image device.Image, in []float32, checked bool) {
	d := load(b, cpu.DefaultBudget, image, in)
	launch, run := d.launch(path.Base(w.name), elements/blockThreads/w.each, blockThreads), d.module.Run
	if checked {
		run = func(p plan.Plan) error {
			_, err := d.module.Time(p)
			return err
		}
	}
	var busy time.Duration
	for b.Loop() {
		check(b, d.Fill(d.out, 0, elements))
		before := processorTime(b)
		check(b, run(launch))
		busy += processorTime(b) - before
	}
	b.ReportMetric(float64(busy)/float64(b.N)/elements, "cpu-ns/element")

	data, out := make([]byte, 4*elements), make([]float32, elements)
	check(b, d.Read(data, d.out))
	_, err := binary.Decode(data, binary.LittleEndian, out)
	check(b, err)
	if got, want := sum(out), w.total(in); !(math.Abs(got-want) <= 1e-5*math.Abs(want)) {
		b.Fatalf("the outputs add up to %g, want %g", got, want)
	}
}

func processorTime(b *testing.B) time.Duration {
	var spent unix.Timespec
	check(b, unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &spent))
	return time.Duration(spent.Nano())
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
