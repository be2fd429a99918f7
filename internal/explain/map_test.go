package explain_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// ones returns an output that should be all ones, and is what the function says.
func ones(got func(i int64) float32, shape ...int64) output {
	o := output{Output: explain.Output{Array: explain.Array{Name: "out", Shape: shape}}}
	for i := range shape[0] * slices.Max(append([]int64{1}, shape[1:]...)) {
		o.Got, o.Want = append(o.Got, got(i)), append(o.Want, 1)
	}
	return o
}

func where(faulty func(i int64) bool, value float32) func(int64) float32 {
	return func(i int64) float32 {
		if faulty(i) {
			return value
		}
		return 1
	}
}

func view(covers, cell []int64, rows ...[]string) report.View {
	return report.View{Covers: covers, Cell: cell, Rows: slices.Concat(rows...)}
}

func lines(count int, cell string) []string {
	return slices.Repeat([]string{strings.Repeat(cell, 64)}, count)
}

func TestAMapShowsTheWholeAndEnlargesWhatThatHides(t *testing.T) {
	for name, c := range map[string]struct {
		output output
		want   []report.View
	}{
		"small": {
			ones(func(i int64) float32 { return []float32{1, 2, poison, nan, 1, 1}[i] }, 2, 3),
			[]report.View{view([]int64{2, 3}, []int64{1, 1}, []string{".XO", "X.."})},
		},
		"one element": {
			ones(where(func(i int64) bool { return i == 256*256-1 }, 0), 256, 256),
			[]report.View{view([]int64{256, 256}, []int64{8, 4}, lines(31, "."), []string{strings.Repeat(".", 63) + "x"})},
		},
		"one row of each tile": {
			ones(where(func(i int64) bool { return i/256%8 > 0 }, poison), 256, 256),
			[]report.View{
				view([]int64{256, 256}, []int64{8, 4}, lines(32, "o")),
				view([]int64{16, 64}, []int64{1, 1}, lines(1, "."), lines(7, "O"), lines(1, "."), lines(7, "O")),
			},
		},
		"the start of a vector": {
			ones(where(func(i int64) bool { return i >= 64 }, 0), 1<<20),
			[]report.View{view([]int64{1 << 20}, []int64{1024}, lines(16, "X")), view([]int64{1024}, []int64{1}, lines(1, "."), lines(15, "X"))},
		},
	} {
		if got := c.output.Diagnose().Map; !got.Valid() || !reflect.DeepEqual(got.Views, c.want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func BenchmarkDiagnose4096(b *testing.B) {
	const side = 4096
	for name, got := range map[string]func(int64) float32{
		"right":     func(int64) float32 { return 1 },
		"no cause":  func(i int64) float32 { return float32(i % 1009) },
		"each tile": where(func(i int64) bool { return i/side%32 > 0 }, poison),
	} {
		b.Run(name, func(b *testing.B) {
			o := ones(got, side, side)
			o.Launch.Shape = plan.Shape{Block: dim(32, 1), Grid: dim(side/32, side/32)}
			b.ReportAllocs()
			for b.Loop() {
				o.Diagnose()
			}
		})
	}
}
