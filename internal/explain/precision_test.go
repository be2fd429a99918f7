package explain_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/report"
)

// product is a matrix product's problem, with inputs as the judge makes them.
type product struct {
	m, n, k int
	spread  bool
}

// dot is a kernel's way to one element from its row and column.
type dot func(a, b []float32) float32

func (p product) lines(random *rand.Rand, count int) [][]float32 {
	lines := make([][]float32, count)
	for i := range lines {
		exponent := -23
		if p.spread {
			exponent += random.IntN(32) - 16
		}
		for range p.k {
			lines[i] = append(lines[i], float32(math.Ldexp(float64(random.Int32N(1<<24)-1<<23), exponent)))
		}
	}
	return lines
}

// output multiplies inputs that have each been through narrow.
func (p product) output(narrow func(float32) float32, kernel dot) output {
	random := rand.New(rand.NewPCG(uint64(p.k), 1))
	rows, columns := p.lines(random, p.m), p.lines(random, p.n)
	narrowed := func(lines [][]float32) (out [][]float32) {
		for _, line := range lines {
			line = slices.Clone(line)
			for i, x := range line {
				line[i] = narrow(x)
			}
			out = append(out, line)
		}
		return out
	}
	narrowRows, narrowColumns := narrowed(rows), narrowed(columns)

	o := output{Output: explain.Output{Array: explain.Array{Name: "C", Shape: []int64{int64(p.m), int64(p.n)}}, Tolerance: 128}}
	for row, a := range rows {
		for column, b := range columns {
			var want, scale float64
			for i := range a {
				term := float64(a[i]) * float64(b[i])
				want, scale = want+term, scale+math.Abs(term)
			}
			o.Got, o.Want, o.Scale = append(o.Got, kernel(narrowRows[row], narrowColumns[column])), append(o.Want, want), append(o.Scale, scale)
		}
	}
	return o
}

func inFloat(a, b []float32) (sum float32) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func whole(x float32) float32 { return x }

// format keeps so many bits of mantissa, and nothing finer than 2^leastExponent.
func format(bits, leastExponent int, round func(float64) float64) func(float32) float32 {
	return func(x float32) float32 {
		_, exponent := math.Frexp(float64(x))
		grain := max(exponent-bits, leastExponent)
		return float32(math.Ldexp(round(math.Ldexp(float64(x), -grain)), grain))
	}
}

var tf32 = format(11, -136, math.Round)

func atEachLength(t *testing.T, lengths []int, test func(t *testing.T, p product)) {
	for _, k := range lengths {
		for _, spread := range []bool{false, true} {
			t.Run(fmt.Sprintf("k=%d,spread=%t", k, spread), func(t *testing.T) { test(t, product{40, 40, k, spread}) })
		}
	}
}

func TestShortMantissasAreNamedBeforeTheMismatch(t *testing.T) {
	atEachLength(t, []int{4, 33, 1024, 4096}, func(t *testing.T, p product) {
		for name, test := range map[string]struct {
			narrow func(float32) float32
			want   string
		}{
			"TF32":           {tf32, "about 11 bits, like TF32 or fp16"},
			"TF32 truncated": {format(11, -136, math.Trunc), "about 10 bits, like TF32 or fp16"},
			"fp16":           {format(11, -24, math.RoundToEven), "about 11 bits, like TF32 or fp16"},
			"bf16":           {format(8, -133, math.RoundToEven), "about 8 bits, like bf16"},
			"bf16 truncated": {format(8, -133, math.Trunc), "bits, like bf16"},
		} {
			findings := findingsOf(p.output(test.narrow, inFloat))
			if len(findings) != 2 || findings[0].Kind != report.KindPrecision || findings[0].Severity != report.Error {
				t.Errorf("%s: got %q", name, texts(findings))
				continue
			}
			check(t, name, findings[:1], test.want)
			check(t, name, findings[1:], "and the worst is C[")
		}
	})
}

func TestWidthsBetweenTheFormatsAreCounted(t *testing.T) {
	p := product{m: 40, n: 40, k: 33}
	check(t, "14 bits", findingsOf(p.output(format(14, -149, math.Round), inFloat)), "about 14 bits, like a split")
	check(t, "fixed point", findingsOf(p.output(format(24, -10, math.Round), inFloat)), "about 10 bits")
	check(t, "20 bits", findingsOf(p.output(format(20, -149, math.Round), inFloat)), "")
}

func wantNoPrecision(t *testing.T, name string, o output) {
	t.Helper()
	if findings := findingsOf(o); len(findings) == 0 || findings[0].Kind == report.KindPrecision {
		t.Errorf("%s: got %q, want a wrong answer that is not put down to precision", name, texts(findings))
	}
}

func TestAMissingTermIsNotPrecision(t *testing.T) {
	// At the greatest length one term weighs as little as rounding to bf16.
	atEachLength(t, []int{2, 33, 1024, 1 << 16}, func(t *testing.T, p product) {
		p.m, p.n = 12, 12
		wantNoPrecision(t, "first term", p.output(whole, func(a, b []float32) float32 { return inFloat(a[1:], b[1:]) }))
	})
}

func TestOtherFaultsAreNotPrecision(t *testing.T) {
	atEachLength(t, []int{33, 1024}, func(t *testing.T, p product) {
		right := p.output(whole, inFloat)
		nudged := func(i int) float32 { return right.Got[i] + float32(right.Scale[i]/(1<<14)) }
		where := func(wrong func(i int) bool, value func(i int) float32) func(i int) float32 {
			return func(i int) float32 {
				if wrong(i) {
					return value(i)
				}
				return right.Got[i]
			}
		}
		for name, element := range map[string]func(i int) float32{
			"zeros":                 func(int) float32 { return 0 },
			"NaN":                   func(int) float32 { return nan },
			"halved":                func(i int) float32 { return right.Got[i] / 2 },
			"transposed":            func(i int) float32 { return right.Got[i%p.n*p.n+i/p.n] },
			"one a little off":      where(func(i int) bool { return i == 7 }, nudged),
			"a column a little off": where(func(i int) bool { return i%p.n == 0 }, nudged),
			"a third a little off":  where(func(i int) bool { return i%3 == 0 }, nudged),
			"half are zero":         where(func(i int) bool { return i%2 == 0 }, func(int) float32 { return 0 }),
		} {
			o := right
			o.Got = make([]float32, len(right.Got))
			for i := range o.Got {
				o.Got[i] = element(i)
			}
			wantNoPrecision(t, name, o)
		}
	})
}

func TestTinyOutputsGetNoGuess(t *testing.T) {
	wantNoPrecision(t, "few elements", product{m: 7, n: 7, k: 33}.output(tf32, inFloat))
	wantNoPrecision(t, "one row", product{m: 1, n: 500, k: 33}.output(tf32, inFloat))
}
