package model_test

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/compiler"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/formula"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

// The two sides of the corpus, as folders of testdata.
const (
	fitted  = "fit"
	heldOut = "held-out"
)

const repositoryRoot = "../../../.."

// trial is one launch of a kernel of the corpus. docs/architecture.md describes the comments that give it.
type trial struct {
	path, kernel string
	// title is the kernel's name, with its file's where that is outside the corpus.
	title               string
	n                   formula.Formula
	block, grid, shared string
	args                []string
	// alone is for a test that needs few of the kernels in the file.
	alone bool
}

func (r trial) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s n=%s block=%s grid=%s shared=%s", r.title, r.n, r.block, r.grid, r.shared), " shared=0")
}

var kernelHead = regexp.MustCompile(`^(?:__global__ void (?:__launch_bounds__\(.*?\) )?|\.visible \.entry )(\w+)\(|^(\w+) in (\S+)$`)

func trialsOf(t *testing.T, side string) (trials []trial) {
	paths, _ := filepath.Glob(filepath.Join("testdata", side, "*"))
	for _, path := range paths {
		var args, runs []string
		for _, line := range strings.Split(string(must(os.ReadFile(path))(t)), "\n") {
			if rest, ok := strings.CutPrefix(line, "// args:"); ok {
				args = strings.Fields(rest)
			} else if rest, ok := strings.CutPrefix(line, "// run:"); ok {
				runs = append(runs, rest)
			} else if head := kernelHead.FindStringSubmatch(line); head != nil {
				kernel := trial{path: path, kernel: head[1], title: head[1], args: args}
				if head[3] != "" {
					kernel.path, kernel.kernel, kernel.title = filepath.Join(repositoryRoot, head[3]), head[2], filepath.Base(head[3])
				}
				for _, run := range runs {
					trials = append(trials, kernel.launchedAs(run)...)
				}
				runs = nil
			}
		}
	}
	return trials
}

func (r trial) launchedAs(run string) (trials []trial) {
	field := func(name string) string {
		_, rest, _ := strings.Cut(run, " "+name+"=")
		value, _, _ := strings.Cut(rest, " ")
		return value
	}
	r.block, r.grid, r.shared = field("block"), field("grid"), cmp.Or(field("shared"), "0")
	for n := range strings.SplitSeq(field("n"), ",") {
		r.n = formula.Formula(n)
		trials = append(trials, r)
	}
	return trials
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r trial) number(t *testing.T, text string) int64 {
	return must(formula.Formula(text).Int(func(string) (int64, error) { return r.n.Int(nil) }))(t)
}

func (r trial) extents(t *testing.T, text string) plan.Dim3 {
	extents := plan.Dim3{1, 1, 1}
	for axis, part := range strings.Split(text, ",") {
		extents[axis] = r.number(t, part)
	}
	return extents
}

// images has the code of each source that has been compiled.
var images = map[string]device.Image{}

// source returns the trial's file. If it is alone, the other kernels become templates, which the compiler spends no time on.
func (r trial) source(t *testing.T) string {
	var source strings.Builder
	for line := range strings.Lines(string(must(os.ReadFile(r.path))(t))) {
		if head := kernelHead.FindStringSubmatch(line); r.alone && head != nil && head[1] != r.kernel && strings.HasPrefix(line, "__global__") {
			source.WriteString("template <int> ")
		}
		source.WriteString(line)
	}
	return source.String()
}

// image compiles the trial's file as the judge does for an H100.
func (r trial) image(t *testing.T) device.Image {
	e := entry.Entry{File: filepath.Base(r.path), Language: entry.CUDA, Source: r.source(t)}
	if _, ok := images[e.Source]; !ok {
		if filepath.Ext(r.path) == ".ptx" {
			e.Language = entry.PTX
		}
		c := compiler.Compiler{Toolkit: toolkittest.Need(t), MaxCodeBytes: math.MaxInt32}
		home := must(os.Getwd())(t)
		t.Chdir(t.TempDir())
		images[e.Source] = must(c.Compile(t.Context(), e, "sm_90a"))(t).Image
		t.Chdir(home)
	}
	return images[e.Source]
}

func (r trial) symbol(t *testing.T) string {
	name := regexp.MustCompile(fmt.Sprintf(`\.entry (%s|_Z%d%[1]s\w*)\(`, r.kernel, len(r.kernel)))
	return name.FindStringSubmatch(r.image(t).PTX)[1]
}

// contents has, for each kind of buffer, the bytes of an element and a way to make one from random bits and a bound.
var contents = map[string]struct {
	bytes   int64
	element func(bits, bound uint64) uint64
}{
	"zero":  {4, nil},
	"below": {4, func(bits, bound uint64) uint64 { return bits >> 32 * bound >> 32 }},
	"f16":   {2, func(bits, _ uint64) uint64 { return bits&0x87ff | 0x3000 }},
	"f32":   {4, func(bits, _ uint64) uint64 { return uint64(math.Float32bits(float32(int32(bits)) / (1 << 31))) }},
	"f64":   {8, func(bits, _ uint64) uint64 { return math.Float64bits(float64(int64(bits)) / (1 << 63)) }},
}

var bufferArg = regexp.MustCompile(`^(\w+)\[([^:]+):?(.*)\]$`)

// staged is a trial that is ready to run on a device, until its test ends.
type staged struct {
	device.Module
	launch plan.Launch
	// wipes set the buffers that start as zeros.
	wipes []func() error
}

func (r trial) stage(t *testing.T, d device.Device) staged {
	s := staged{Module: must(d.Load(r.image(t)))(t), launch: plan.Launch{
		Kernel: r.symbol(t),
		Shape:  plan.Shape{Block: r.extents(t, r.block), Grid: r.extents(t, r.grid), Shared: r.number(t, r.shared)},
	}}
	t.Cleanup(func() { check(t, s.Close()) })
	for i, arg := range r.args {
		buffer := bufferArg.FindStringSubmatch(arg)
		if buffer == nil {
			s.launch.Args = append(s.launch.Args, plan.Int(r.number(t, arg), 4))
			continue
		}
		kind, count := contents[buffer[1]], r.number(t, buffer[2])
		address := must(d.Alloc(device.Region{Name: arg, Shape: []int64{count}, ElementBytes: kind.bytes}))(t)
		t.Cleanup(func() { check(t, d.Free(address)) })
		s.launch.Args = append(s.launch.Args, plan.Pointer(address))
		if kind.element == nil {
			s.wipes = append(s.wipes, func() error { return d.Fill(address, 0, count) })
			continue
		}
		random, bound := rand.NewPCG(uint64(i), 0), uint64(r.number(t, cmp.Or(buffer[3], "0")))
		data := make([]byte, count*kind.bytes+8)
		for e := range count {
			binary.LittleEndian.PutUint64(data[e*kind.bytes:], kind.element(random.Uint64(), bound))
		}
		check(t, d.Write(address, data[:count*kind.bytes]))
	}
	return s
}

func (s staged) wipe(t *testing.T) {
	for _, wipe := range s.wipes {
		check(t, wipe())
	}
}

func (s staged) sample(t *testing.T) device.Timing {
	s.wipe(t)
	return must(s.Time(plan.Plan{s.launch}))(t)
}
