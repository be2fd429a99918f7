package explain_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// Properties draw the same cases on every run, unless -rapid.seed asks for others.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

var catalog, _ = challenge.Load(challenges.Files)

func randomOf(t *rapid.T) *rand.Rand { return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)) }

func between(t *rapid.T, least, most int, name string) int {
	return rapid.IntRange(least, most).Draw(t, name)
}

func oneOf[T any](t *rapid.T, name string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, name)
}

func dim(x, y int) plan.Dim3 { return plan.Dim3{int64(x), int64(y), 1} }

func cdiv(a, b int) int { return (a + b - 1) / b }

// matmul is a product with a right answer, for a test to spoil.
type matmul struct {
	output
	m, n, k int
	a, b    []float32
}

func drawMatmul(t *rapid.T, m, n, k int) matmul {
	lines, spec := product{k: k, spread: rapid.Bool().Draw(t, "spread")}, catalog.Find("matmul").Buffers
	random := randomOf(t)
	p := matmul{m: m, n: n, k: k, a: slices.Concat(lines.lines(random, m)...)}
	p.b = make([]float32, k*n)
	challenge.Transpose(p.b, slices.Concat(lines.lines(random, n)...), int64(n), int64(k))
	p.Output = explain.Output{
		Array: explain.Array{Name: "C", Shape: []int64{int64(m), int64(n)}}, Spec: spec[2], Tolerance: 128,
		Inputs: []explain.Input{
			{Spec: spec[0], Shape: []int64{int64(m), int64(k)}, Values: challenge.Floats(p.a)},
			{Spec: spec[1], Shape: []int64{int64(k), int64(n)}, Values: challenge.Floats(p.b)},
		},
		Launch: explain.Launch{Shape: plan.Shape{Block: dim(16, 16), Grid: dim(cdiv(n, 16), cdiv(m, 16))}},
		Reference: func(inputs []challenge.Values) (want, scale []float64) {
			return multiply(inputs[0], inputs[1], min(m, 8), n, k)
		},
	}
	p.Want, p.Scale = multiply(p.Inputs[0].Values, p.Inputs[1].Values, m, n, k)
	for _, want := range p.Want {
		p.Got = append(p.Got, float32(want))
	}
	return p
}

func multiply(a, b challenge.Values, m, n, k int) (want, scale []float64) {
	want, scale = make([]float64, m*n), make([]float64, m*n)
	for i := range want {
		for p := range k {
			term := a.At(i/n*k+p) * b.At(p*n+i%n)
			want[i], scale[i] = want[i]+term, scale[i]+math.Abs(term)
		}
	}
	return want, scale
}

// spoil makes some elements wrong, by up to their scale, or unwritten.
func (p matmul) spoil(random *rand.Rand, unwritten bool, where func(row, column int) bool) {
	for i := range p.Got {
		if !where(i/p.n, i%p.n) {
			continue
		}
		if p.Got[i] += float32(p.Scale[i] * (0.1 + random.Float64())); unwritten {
			p.Got[i] = poison
		}
	}
}

// drawScan returns a right scan, launched with a thread for each element.
func drawScan(t *rapid.T, n, threads int, inclusive bool) (o output, in []float32) {
	random, spec := randomOf(t), catalog.Find("scan").Buffers
	o.Output = explain.Output{
		Array: explain.Array{Name: "out", Shape: []int64{int64(n)}}, Spec: spec[1],
		Launch: explain.Launch{Shape: plan.Shape{Block: dim(threads, 1), Grid: dim(cdiv(n, threads), 1)}},
	}
	var sum float32
	for range n {
		x := float32((1 + random.IntN(8)) * (1 - 2*random.IntN(2)))
		answer := sum
		if sum += x; inclusive {
			answer = sum
		}
		in, o.Got, o.Want = append(in, x), append(o.Got, answer), append(o.Want, float64(answer))
	}
	o.Inputs = []explain.Input{{Spec: spec[0], Shape: o.Shape, Values: challenge.Floats(in)}}
	return o, in
}

// wantTold holds the first finding to a kind and some texts, and the map to its bounds.
func wantTold(t *rapid.T, o output, kind report.Kind, parts ...string) {
	t.Helper()
	findings := findingsOf(o)
	if len(findings) == 0 || findings[0].Kind != kind ||
		slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(findings[0].Message, part) }) {
		t.Fatalf("got %s\nwant %s with %q", texts(findings), kind, parts)
	}
	if m := o.Diagnose().Map; !m.Valid() {
		t.Fatalf("the map is %+v", m)
	}
}
