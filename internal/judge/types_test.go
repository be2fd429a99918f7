package judge

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/device/cuda"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/formula"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

var typedPTX string

// typedCode returns testdata/typed.cu as PTX.
func typedCode(t *testing.T) string {
	t.Helper()
	if typedPTX == "" {
		code, err := exec.Command(filepath.Join(toolkittest.Need(t).Bin, "nvcc"), "--ptx", "testdata/typed.cu", "-o", "-").Output()
		must(t, err)
		typedPTX = string(code)
	}
	return typedPTX
}

// openGPU returns the real one, which only the test's own goroutine may use.
func openGPU(t *testing.T) device.Device {
	t.Helper()
	d, err := cuda.Open(cuda.Config{LibraryDirs: []string{filepath.Dir(toolkittest.Need(t).NVRTC)}})
	if errors.Is(err, cuda.ErrNoGPU) {
		t.Skip(err)
	}
	must(t, err)
	t.Cleanup(func() { _ = d.Close() })
	return d
}

// onEachDevice runs a test on the CPU device by both protocols, and on a GPU where there is one.
func onEachDevice(t *testing.T, test func(t *testing.T, d device.Device)) {
	t.Run("cpu", func(t *testing.T) { test(t, cpu.New(cpu.Config{})) })
	t.Run("disguised", func(t *testing.T) { test(t, asGPU{cpu.New(cpu.Config{})}) })
	t.Run("gpu", func(t *testing.T) { test(t, openGPU(t)) })
}

// productOf returns matmul in another type and layout.
func productOf(t *testing.T, of challenge.Type, layout challenge.Layout) *challenge.Challenge {
	t.Helper()
	catalog, err := challenge.Load(challenges.Files)
	must(t, err)
	c := catalog.Find("matmul")
	for i := range c.Buffers {
		c.Buffers[i].Type = of
	}
	if c.Layout = layout; of == challenge.F16 {
		c.Tolerance = "1.1"
	}
	c.Reference.Grid = []formula.Formula{"cdiv(n, 16)", "cdiv(m, 16)"}
	c.ReferencePTX = strings.ReplaceAll(typedCode(t), "reference_"+string(of), "reference")
	return c
}

func mixed(t *testing.T) *challenge.Challenge {
	t.Helper()
	c := &challenge.Challenge{Name: "mixed", ReferencePTX: strings.ReplaceAll(typedCode(t), "reference_mixed", "reference")}
	manifest, err := os.ReadFile("testdata/mixed.toml")
	must(t, errors.Join(err, toml.Unmarshal(manifest, &c.Manifest)))
	return c
}

// brisk gives launches a time of which the fewest samples are enough.
type brisk struct{ device.Module }

func (m brisk) Time(p plan.Plan) (device.Timing, error) {
	_, err := m.Module.Time(p)
	return device.Timing{US: 50e3}, err
}

func loadTyped(t *testing.T, j *Judge) device.Module {
	t.Helper()
	module, err := j.device.Load(device.Image{PTX: typedCode(t)})
	must(t, err)
	return module
}

// typedCall launches a kernel of typed.cu in the shape of the reference. The sizes default to the problem's.
func typedCall(j *Judge, kernel string, sizes ...int64) entry.Call {
	call := entry.Call{Symbol: kernel, Shape: j.problem.Reference}
	for _, extent := range j.problem.Size[min(len(sizes), len(j.problem.Size)):] {
		sizes = append(sizes, extent.Value)
	}
	for _, size := range sizes {
		call.Sizes = append(call.Sizes, plan.Int(size, 4))
	}
	return call
}

// judgeTyped returns the first finding on a kernel of typed.cu.
func judgeTyped(t *testing.T, j *Judge, kernel string, transposed []string, sizes ...int64) string {
	t.Helper()
	call := typedCall(j, kernel, sizes...)
	call.Transposed = transposed
	_, err := j.Entry(brisk{loadTyped(t, j)}, call, quiet)
	return toldOf(t, j, err)
}

// toldOf closes the judge, and returns the first finding of a rejection or else "accepted".
func toldOf(t *testing.T, j *Judge, err error) string {
	t.Helper()
	must(t, j.Close())
	if rejection, ok := errors.AsType[*report.Rejection](err); ok {
		return rejection.Findings[0].Message
	}
	must(t, err)
	return "accepted"
}

func wantText(t *testing.T, name, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

func TestProductsAreJudgedInEachTypeAndLayout(t *testing.T) {
	const odd, square, rows, columns = "m=19,n=23,k=7", "12", challenge.RowMajor, challenge.ColumnMajor
	onEachDevice(t, func(t *testing.T, d device.Device) {
		for _, c := range []struct {
			kernel     string
			layout     challenge.Layout
			size, want string
			transposed []string
		}{
			{"f16", rows, odd, "accepted", nil},
			{"f16", rows, "1", "accepted", nil},
			{"f16_in_half", rows, "m=32,n=32,k=64", "where half has 11", nil},
			{"f64", rows, odd, "accepted", nil},
			{"f64_from_floats", rows, odd, "about 24 bits, like operands or sums in float (24 bits), where double has 53", nil},
			{"f64_by_columns", columns, odd, "accepted", nil},
			{"f64", columns, square, "C equals B·A, and not A·B: the kernel indexes the data as row-major", nil},
			{"f32", columns, odd, "stores C transposed; the data is column-major, so read row r and column c at A[c * m + r]", nil},
			{"f32", columns, odd, "the data is column-major, so store it at C[c * m + r]", []string{"A", "B"}},
			{"f32_by_columns", columns, odd, "reads B as column-major, though transpose_b hands it over transposed", []string{"B"}},
			{"f32_by_columns", rows, odd, "stores C transposed; the data is row-major", nil},
		} {
			j := judgeOf(t, d, productOf(t, challenge.Type(c.kernel[:3]), c.layout), c.size)
			wantText(t, fmt.Sprint(c.kernel, " ", c.layout), judgeTyped(t, j, c.kernel, c.transposed), c.want)
		}
	})
}

func TestEachTypeHasItsPoisonAndItsGuards(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d device.Device) {
		// In the order of the enum Slip.
		for slip, want := range []string{
			"accepted",
			"leaves all 5 elements of counts at the starting value of zero, first counts[0] = 0 (expected ",
			"never writes 1 of the 301 elements of next, first next[300]",
			"adds the right values to what next held before",
			"never writes 1 of the 301 elements of square, first square[300]",
			"never writes 1 of the 301 elements of product, first product[300]",
			"square[301], past the end of square (301)",
			" x[",
		} {
			got := judgeTyped(t, judgeOf(t, d, mixed(t), "301"), "mixed", nil, 301, int64(slip))
			wantText(t, fmt.Sprint("slip ", slip), got, want)
		}
	})
}

func TestAColumnMajorElementIsNamedByRowAndColumn(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d device.Device) {
		// The kernel goes by the sizes that it is given, and so misses the last column or adds one.
		for columns, want := range map[int64]string{2: "never writes 5 of the 15 elements of C, first C[0][2]", 4: "[0][3], past the end of "} {
			j := judgeOf(t, d, productOf(t, challenge.F32, challenge.ColumnMajor), "m=5,n=3,k=1")
			wantText(t, "", judgeTyped(t, j, "f32_by_columns", nil, 5, columns, 1), want)
		}
	})
}
