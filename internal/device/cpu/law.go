package cpu

import (
	"math"
	"math/bits"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
)

// computeTerm applies a step to sources that are not dense, at least one of them patterned.
//
// The laws take the bases out of the recipe. The bases change with every block
// and iteration and the patterns do not, so the recipe is one seen before.
func (m *machine) computeTerm(s *step) (term, bool) {
	a, b := s.a.term, s.b.term
	if a.pattern == nil && commutes(s.law) {
		a, b = b, a
	}
	switch s.law {
	case isa.Move:
		return a, true
	case isa.Add, isa.Subtract:
		if b.pattern == nil {
			return term{s.eval(a.base, b.base, 0), a.pattern}, true
		}
		return m.deriveLinear(s, term{0, a.pattern}, term{0, b.pattern})
	case isa.Multiply, isa.ShiftLeft:
		if b.pattern == nil {
			return m.deriveLinear(s, term{0, a.pattern}, b)
		}
	case isa.MultiplyWide:
		if _, _, ok := a.bounds(s.op.Row.Sources[0]); ok && b.pattern == nil {
			return m.deriveLinear(s, term{uint64(-a.pattern.least), a.pattern}, b)
		}
	case isa.Resize:
		if _, _, ok := a.bounds(s.op.Row.Sources[0]); ok {
			return term{s.eval(a.base, 0, 0), a.pattern}, true
		}
	case isa.Order:
		aLow, aHigh, aOK := a.bounds(s.op.Row.Sources[0])
		bLow, bHigh, bOK := b.bounds(s.op.Row.Sources[0])
		if aOK && bOK && (aHigh < bLow || bHigh < aLow) {
			return term{base: s.eval(a.base, b.base, 0)}, true
		}
	case isa.ShiftRight, isa.Divide, isa.Remainder, isa.And, isa.Merge:
		if b.pattern == nil && b.base > 0 && b.base <= math.MaxInt32 {
			return m.derivePeriodic(s, a, b)
		}
	case isa.Select:
		if s.c.pattern == nil && s.c.base != 0 {
			return a, true
		} else if s.c.pattern == nil {
			return b, true
		}
	case isa.Lawless:
		if s.op.Row.Result.Float() {
			return term{}, false
		}
	}
	return m.derive(s, a, b, s.c.term)
}

func commutes(law isa.Law) bool {
	return law == isa.Add || law == isa.Multiply || law == isa.MultiplyWide || law == isa.And || law == isa.Merge
}

// deriveLinear takes the pattern from the given terms, and the base from the step's own.
func (m *machine) deriveLinear(s *step, a, b term) (term, bool) {
	t, ok := m.derive(s, a, b, term{})
	t.base = s.eval(s.a.base, s.b.base, 0)
	return t, ok
}

// derivePeriodic handles an op that treats every period of its first source alike, by moving that source into the first period.
func (m *machine) derivePeriodic(s *step, a, b term) (term, bool) {
	period := b.base
	switch s.law {
	case isa.ShiftRight:
		period = 1 << min(b.base, 63)
	case isa.And, isa.Merge:
		period = 1 << bits.Len64(b.base)
	default:
	}
	low, _, ok := a.bounds(s.op.Row.Sources[0])
	if !ok || low < 0 {
		return m.derive(s, a, b, term{})
	}
	whole := uint64(low) - uint64(low)%period
	t, ok := m.derive(s, term{a.base - whole, a.pattern}, b, term{})
	t.base += s.eval(whole, b.base, 0) - s.eval(0, b.base, 0)
	return t, ok
}

// bounds returns the least and the largest value of the term as a number of the
// type. It fails if some lane wraps around, or if the numbers are very large.
func (t term) bounds(ty isa.Type) (low, high int64, ok bool) {
	const large = 1 << 62
	base := int64(ty.Extend(t.base))
	low, high = base, base
	if p := t.pattern; p != nil {
		if p.reach > math.MaxInt32 {
			return 0, 0, false
		}
		low, high = base+p.least, base+p.largest
	}
	inType := ty.Extend(uint64(low)) == uint64(low) && ty.Extend(uint64(high)) == uint64(high)
	return low, high, inType && -large < base && base < large && (ty.Signed() || low >= 0)
}
