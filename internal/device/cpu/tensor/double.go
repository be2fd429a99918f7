package tensor

import (
	"cmp"
	"math"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
)

// Nanoseconds for a multiply-add of doubles: one that the host does itself, one near a NaN, and one with another rounding.
const (
	nearestWork  = 1
	nanWork      = 20
	directedWork = 400
)

// doubles multiplies f64 with an ordinary fused multiply-add for each term, in order.
func doubles(p *product) *Op {
	rounding := cmp.Or(p.Rounding, "rn")
	fused := isa.Lookup("fma." + rounding + ".f64").Eval
	carefulWork := int64(directedWork)
	if rounding == "rn" {
		carefulWork = nanWork
	}
	return &Op{MultiplyAdds: p.multiplyAdds(), Work: nearestWork * p.multiplyAdds(), Wide: func(u *Unit, dst, src []*WideRegister) {
		for i, d := range dst {
			c := src[p.c+i]
			for step, source := range p.b {
				a, b, before := src[p.a[i/2*p.depth+step]], src[source], *c
				if rounding != "rn" || !addNearest(d, a, b, &before, i%2) {
					addCarefully(fused, d, a, b, &before, i%2)
					u.ExtraWork += Lanes * LineLanes * carefulWork
				}
				c = d
			}
		}
	}}
}

// addNearest fills the even or the odd columns of a tile, and reports whether they are all numbers.
func addNearest(d, a, b, c *WideRegister, odd int) bool {
	numbers := true
	for lane, start := range c {
		x, y := line(a, lane/LineLanes), line(b, lane%LineLanes*2+odd)
		sum := math.FMA(math.Float64frombits(x[0]), math.Float64frombits(y[0]), math.Float64frombits(start))
		sum = math.FMA(math.Float64frombits(x[1]), math.Float64frombits(y[1]), sum)
		sum = math.FMA(math.Float64frombits(x[2]), math.Float64frombits(y[2]), sum)
		sum = math.FMA(math.Float64frombits(x[3]), math.Float64frombits(y[3]), sum)
		d[lane] = math.Float64bits(sum)
		if math.IsNaN(sum) {
			numbers = false
		}
	}
	return numbers
}

func addCarefully(fused isa.Eval, d, a, b, c *WideRegister, odd int) {
	for lane, sum := range c {
		x, y := line(a, lane/LineLanes), line(b, lane%LineLanes*2+odd)
		for k := range LineLanes {
			sum = fused(x[k], y[k], sum)
		}
		d[lane] = sum
	}
}
