package judge

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/warpcup/warpcup/internal/challenge"
)

func drawn(s sample, b *buffer) []float64 {
	b.spec.Type = cmp.Or(b.spec.Type, challenge.F32)
	values := make([]float64, b.elements())
	s.values(b).Load(values, 0)
	return values
}

func TestInputsDoNotDependOnTheNumberOfCores(t *testing.T) {
	b := &buffer{spec: challenge.Buffer{Spread: challenge.Rows}, rows: 517, columns: 1031}
	s := newSample(true)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	whole := drawn(s, b)
	runtime.GOMAXPROCS(7)
	if !slices.Equal(whole, drawn(s, b)) {
		t.Error("an input that is made in pieces differs")
	}
}

func TestInputsAreFreshEvenAndZeroMean(t *testing.T) {
	a := &buffer{rows: 256, columns: 256}
	values := drawn(sample{}, a)
	var sum, squares float64
	for _, v := range values {
		sum, squares = sum+v, squares+v*v
	}
	n := float64(len(values))
	if slices.Min(values) < -1 || slices.Max(values) >= 1 || math.Abs(sum/n) > 0.01 || math.Abs(squares/n-1.0/3) > 0.01 {
		t.Errorf("from %g to %g, mean %g, variance %g", slices.Min(values), slices.Max(values), sum/n, squares/n)
	}
	if slices.Equal(values, drawn(sample{}, &buffer{rows: 256, columns: 256, stream: 1})) {
		t.Error("two buffers of a sample are alike")
	}
	if slices.Equal(drawn(newSample(false), a), drawn(newSample(false), a)) {
		t.Error("two samples are alike")
	}
}

func TestSmallIntegersAreEvenAndNeverZero(t *testing.T) {
	counts := map[float64]int{}
	for _, v := range drawn(sample{}, &buffer{spec: challenge.Buffer{Distribution: challenge.SmallIntegers}, rows: 1, columns: 16000}) {
		counts[v]++
	}
	for v := float64(1); v <= 8; v++ {
		if len(counts) != 16 || min(counts[v], counts[-v]) < 900 {
			t.Fatalf("the values are drawn %v times", counts)
		}
	}
}

func TestASpreadSampleScalesWholeLinesByPowersOfTwo(t *testing.T) {
	const side = 256
	for spread, step := range map[challenge.Spread][2]int{challenge.Rows: {side, 1}, challenge.Columns: {1, side}} {
		b := &buffer{spec: challenge.Buffer{Spread: spread}, rows: side, columns: side}
		plain, scaled := drawn(sample{}, b), drawn(sample{spread: true}, b)
		var factors []float64
		for line := range side {
			first := line * step[0]
			factor := scaled[first] / plain[first]
			factors = append(factors, factor)
			for along := range side {
				if i := first + along*step[1]; scaled[i] != plain[i]*factor {
					t.Fatalf("%s: element %d is %g, want %g · %g", spread, i, scaled[i], plain[i], factor)
				}
			}
		}
		if slices.Min(factors) != 0x1p-16 || slices.Max(factors) != 0x1p15 {
			t.Errorf("%s: factors from %g to %g", spread, slices.Min(factors), slices.Max(factors))
		}
	}
}
