package judge

import (
	"cmp"
	"maps"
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

func TestUniformValuesFillTheirTypeAndTheirAmplitude(t *testing.T) {
	for of, finest := range map[challenge.Type]float64{challenge.F16: 0x1p-8, challenge.F32: 0x1p-20, challenge.F64: 0x1p-50} {
		values := drawn(sample{}, &buffer{spec: challenge.Buffer{Type: of, Amplitude: "8"}, rows: 1, columns: 4000})
		odd := 0
		for _, v := range values {
			if math.Mod(v, finest) != 0 {
				t.Fatalf("%s has the value %x", of, v)
			} else if math.Mod(v, 2*finest) != 0 {
				odd++
			}
		}
		if least, most := slices.Min(values), slices.Max(values); least < -8 || least > -7.9 || most >= 8 || most < 7.9 || odd < 1900 {
			t.Errorf("%s goes from %g to %g, and %d values use the last bit", of, least, most, odd)
		}
	}
}

func TestValuesBelowALimitAreEven(t *testing.T) {
	var counts [5]int
	spec := challenge.Buffer{Type: challenge.I32, Distribution: challenge.Below}
	for _, v := range drawn(sample{}, &buffer{spec: spec, limit: 5, rows: 1, columns: 5000}) {
		counts[int(v)]++
	}
	if slices.Min(counts[:]) < 900 {
		t.Errorf("the values are drawn %v times", counts)
	}
}

func TestASpreadSampleOfHalvesLosesNoBit(t *testing.T) {
	b := &buffer{spec: challenge.Buffer{Type: challenge.F16, Spread: challenge.Rows}, narrow: true, rows: 64, columns: 64}
	plain, factors := drawn(sample{}, b), map[float64]bool{}
	for i, v := range drawn(sample{spread: true}, b) {
		if v != 0 || plain[i] != 0 {
			factors[v/plain[i]] = true
		}
	}
	if got := slices.Sorted(maps.Keys(factors)); !slices.Equal(got, []float64{0.5, 1, 2, 4}) {
		t.Errorf("the factors are %v", got)
	}
}
