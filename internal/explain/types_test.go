package explain_test

import (
	"math/rand/v2"
	"testing"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/ptx"
)

func TestEachTypeHasItsOwnMargin(t *testing.T) {
	for name, c := range map[string]struct {
		of        challenge.Type
		got, want float64
		told      string
	}{
		"half, on the edge":      {challenge.F16, 1 + 0x1p-10, 1, ""},
		"half, over the edge":    {challenge.F16, 1 + 0x1p-9, 1, "= 1.002 (expected 1), off by 4 units where 2 are allowed"},
		"half, underflowing":     {challenge.F16, 0, 0x1p-26, ""},
		"half, flushed to zero":  {challenge.F16, 0, 0x1p-20, "off by 32 units"},
		"half, overflowing":      {challenge.F16, 1e5, 6e4, "is kept in half and passes 65,504"},
		"double, on the edge":    {challenge.F64, 1 + 0x1p-52, 1, ""},
		"double, over the edge":  {challenge.F64, 1 + 0x1p-50, 1, "= 1.000000000000001 (expected 1), off by 8 units"},
		"int, beyond a float's":  {challenge.I32, 1<<30 + 1, 1 << 30, "= 1073741825 (expected 1073741824)"},
		"int, equal to a poison": {challenge.I32, float64(explain.Poison), float64(explain.Poison), ""},
	} {
		o := explain.Output{Array: explain.Array{Name: "out", Shape: []int64{1}}, Got: c.of.Make(1), Want: []float64{c.want}, Tolerance: 2}
		o.Got.Store(0, c.got)
		if c.of != challenge.I32 {
			o.Scale = o.Want
		}
		check(t, name, o.Diagnose().Others, c.told)
	}
}

func TestAnExactOutputOfDoublesThatWentThroughFloatIsLowerPrecision(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	o := explain.Output{Array: explain.Array{Name: "out", Shape: []int64{400}}, Got: challenge.F64.Make(400)}
	for i := range o.Got.Len() {
		o.Want = append(o.Want, random.Float64())
		o.Got.Store(i, float64(float32(o.Want[i])))
	}
	check(t, "float", o.Diagnose().Others,
		"about 24 bits, like operands or sums in float (24 bits), where double has 53; keep the values in double")
}

func TestALineOfThreadsCoversAColumnMajorOutputInTheOrderOfMemory(t *testing.T) {
	const rows, columns = 32, 6
	o := ones(where(func(i int64) bool { return i%columns >= 4 }, poison), rows, columns)
	o.ColumnMajor, o.Launch.Block, o.Launch.Grid = true, dim(64, 1), dim(2, 1)
	o.Launch.Code = new(ptx.Function)
	check(t, "short grid", findingsOf(o), "first out[0][4]; the launch covers 128 of 192, so use the grid (global_size) (3, 1, 1)")
}

func TestScatteredCountsThatStayZeroAreNotPutDownToTheBlock(t *testing.T) {
	o := ones(where(func(i int64) bool { return i%7 == 2 || i%5 == 0 }, 0), 256)
	o.Spec.StartsAtZero, o.Launch.Block, o.Launch.Grid = true, dim(64, 1), dim(2, 1)
	check(t, "counts", findingsOf(o), "at the starting value of zero, first out[0] = 0 (expected 1); check that the launch reaches all")
}
