package explain_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/report"
)

var (
	poison = math.Float32frombits(explain.Poison)
	nan    = float32(math.NaN())
	c      = explain.Array{Name: "C", Shape: []int64{2, 3}}
)

// output is one of floats, which a test can index.
type output struct {
	explain.Output
	Got []float32
}

func (o output) Diagnose() explain.Diagnosis {
	o.Output.Got = challenge.Floats(o.Got)
	return o.Output.Diagnose()
}

func findingsOf(o output) []report.Finding {
	d := o.Diagnose()
	return slices.Concat(d.Launch, d.Others)
}

func texts(findings []report.Finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, string(f.Kind)+" "+f.Text(""))
	}
	return strings.Join(lines, "\n")
}

func check(t *testing.T, name string, findings []report.Finding, want string) {
	t.Helper()
	if got := texts(findings); !strings.Contains(got, want) || (want == "") != (got == "") {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

func TestOutputsAreHeldToToleranceTimesScale(t *testing.T) {
	// A unit is 2^-24 · 4, so 128 units are 2^-15.
	const edge, ulp = 1 + 1.0/(1<<15), 1.0 / (1 << 23)
	for name, test := range map[string]struct {
		got  []float32
		want string
	}{
		"on the edge":   {[]float32{1, edge, 1, 1, 1, 1}, ""},
		"over the edge": {[]float32{1, edge + ulp, 1, 1, 1, 1}, "gets 1 of the 6 elements of C wrong; the first is C[0][1]"},
		"worst":         {[]float32{1, 2, 1, 1, 1, 5}, "the worst is C[1][2] = 5 (expected 1), off by 16,777,216 units where 128 are allowed"},
		"infinite":      {[]float32{1, 1, 1, float32(math.Inf(1)), 1, 1}, "an infinity in 1 of the 6 elements of C, first C[1][0] = +Inf"},
		"NaN":           {[]float32{1, 1, nan, 1, 1, 1}, "mismatch error: the kernel leaves NaN in 1 of the 6 elements of C, first C[0][2]"},
		"corner":        {[]float32{1, 1, poison, 1, 1, poison}, "it writes the first 2×2 of 2×3"},
		"holes":         {[]float32{1, poison, 1, 1, 1, 1}, "first C[0][1]; check that the block"},
		"nothing":       {slices.Repeat([]float32{poison}, 6), "never writes C: it misses all 6 elements of C, first C[0][0]"},
		"all off":       {make([]float32, 6), "gets all 6 elements of C wrong; the first is C[0][0] = 0 (expected 1), and the worst is"},
		"off and Inf":   {[]float32{1, 2, 3, float32(math.Inf(-1)), 1, 1}, "the worst is C[0][2] = 3"},
	} {
		ones := explain.Output{Array: c, Want: slices.Repeat([]float64{1}, 6), Scale: slices.Repeat([]float64{4}, 6), Tolerance: 128}
		check(t, name, findingsOf(output{ones, test.got}), test.want)
	}
}

func TestInputsAndGuardsAreComparedBitForBit(t *testing.T) {
	negativeZero := float32(math.Copysign(0, -1))
	floats := func(values ...float32) challenge.Values { return challenge.Floats(values) }
	zeros, intact := challenge.F32.Make(6), floats(poison, poison)
	check(t, "same", explain.ChangedInput(c, zeros, zeros), "")
	check(t, "sign", explain.ChangedInput(c, floats(0, 0, 0, 0, negativeZero, 0), zeros), "1 of the 6 elements of C, first C[1][1]")
	check(t, "intact", explain.BrokenGuards(c, intact, intact), "")
	check(t, "after", explain.BrokenGuards(c, intact, floats(poison, nan)), "writes to C[2][1], past the end of C (2×3)")
	check(t, "before", explain.BrokenGuards(c, floats(poison, 0), intact), "writes to C[-1], before the start of C")
}
