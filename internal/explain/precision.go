package explain

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	// An output with fewer elements, or a shorter side, is too small to tell rounding from a slip.
	leastElements, leastExtent = 64, 4
	// probes is how many elements are looked at.
	probes = 4096

	// Rounding both operands to p bits leaves a sum of products wrong by this share of 2^-p of its size, whatever its length.
	roundingShare = 0.535
	// Fewer bits than this are no format that passes for float. A long sum in half keeps about as many.
	leastBits = 6
)

// lookalike names the formats that leave at most so many bits. Truncating leaves about 1.4 fewer than rounding.
type lookalike struct {
	upTo float64
	like string
}

var (
	likeBF16 = lookalike{9, "like bf16 (8 bits)"}
	likeTF32 = lookalike{12.5, "like TF32 or fp16 (11 bits)"}
)

// narrowings holds, for each type of output, what may stand in for it and how to do without. The last lookalike has no bound.
var narrowings = map[challenge.Type]struct {
	lookalikes []lookalike
	// mostBits is the longest mantissa that an exact output does not have by chance.
	mostBits int
	cure     string
}{
	challenge.F16: {
		[]lookalike{{math.Inf(1), "like sums that are kept in half, or operands in bf16 (8 bits)"}}, 9,
		"keep operands in half and sums in float, and round once, at the store",
	},
	challenge.F32: {
		[]lookalike{likeBF16, likeTF32, {math.Inf(1), "like a split into too few TF32 or bf16 parts, or fixed point"}}, 16,
		"keep operands and sums in float, or on tensor cores split each operand into a high and a low TF32 part and add three products",
	},
	challenge.F64: {
		[]lookalike{likeBF16, likeTF32, {25.5, "like operands or sums in float (24 bits)"}, {math.Inf(1), "like a split into too few parts"}}, 45,
		"keep operands, constants and sums in double",
	},
}

// TooSmall reports whether an output of this shape may hide the cause of a wrong answer.
func TooSmall(shape []int64) bool {
	return challenge.Elements(shape) < leastElements || slices.Min(shape) < leastExtent
}

// lowerPrecision returns a finding if the errors are those of operands with a short mantissa.
func (o Output) lowerPrecision() []report.Finding {
	// An error of this share of the scale is allowed only where TF32 is.
	const roomForTF32 = 0x1p-14
	t := o.Got.Type
	narrowing, known := narrowings[t]
	measure, cure := o.mantissaBits, narrowing.cure
	switch {
	case !known:
		return nil
	case o.Scale == nil:
		measure, cure = o.roundedBits, "keep the values in "+t.C()
	case t == challenge.F32 && o.margin().share >= roomForTF32:
		cure = "keep sums in float, and operands in float or rounded to the nearest TF32"
	}
	bits, ok := measure()
	if !ok {
		return nil
	}
	like := narrowing.lookalikes[slices.IndexFunc(narrowing.lookalikes, func(l lookalike) bool { return bits <= l.upTo })].like
	return blame(report.KindPrecision,
		"%s is computed in lower precision: it is right to about %.0f bits, %s, where %s has %d; %s", o.Name, bits, like, t.C(), t.Bits(), cure)
}

// roundedBits returns the width of mantissa to which an exact output has been rounded, if it has.
func (o Output) roundedBits() (float64, bool) {
	mostBits, leastNormalHalf, full := narrowings[o.Got.Type].mostBits, challenge.F16.LeastNormal(), o.Got.Type.Bits()
	var mantissas uint64
	for i := range spreadOver(o.Got.Len(), probes) {
		mantissas |= o.Got.Bits(i)
	}
	width := full - bits.TrailingZeros64(mantissas|1<<(full-1))
	wrong := 0
	for i := range spreadOver(o.Got.Len(), probes) {
		distance := math.Abs(o.Got.At(i) - o.Want[i])
		if !(distance <= math.Ldexp(max(math.Abs(o.Want[i]), leastNormalHalf), 1-width)) {
			return 0, false
		} else if distance > 0 {
			wrong++
		}
	}
	return float64(width), wrong >= leastElements && width >= leastBits && width <= mostBits
}

// mantissaBits returns the width of mantissa that explains the typical error,
// if one does. Errors and values are taken as shares of their scale, which
// cancels the powers of two in a spread sample.
func (o Output) mantissaBits() (float64, bool) {
	if TooSmall(o.Shape) {
		return 0, false
	}
	var errs, values []float64
	var squares float64
	for i := range spreadOver(o.Got.Len(), probes) {
		if o.Scale[i] == 0 {
			continue
		}
		err := math.Abs(o.Got.At(i)-o.Want[i]) / o.Scale[i]
		errs, values = append(errs, err), append(values, math.Abs(o.Want[i])/o.Scale[i])
		squares += err * err
	}
	if len(errs) < leastElements {
		return 0, false
	}

	err, value := median(errs), median(values)
	bits := math.Log2(roundingShare * value / err)
	// Rounding touches every element, and none much more than the others. NaN and Inf fail here.
	everywhere := err > o.margin().share/8 && math.Sqrt(squares/float64(len(errs))) < 8*err
	// A sum of k terms of either sign is about 1/√k of its scale, so a single term is about value².
	underOneTerm := err < value*value/2
	return bits, everywhere && underOneTerm && bits >= float64(min(leastBits, o.Got.Type.Bits()/2))
}

// variesWithScale reports whether small and large elements fare differently, as they do in a type with too
// little range. A slip in an index or a sum hits both alike. With too few wrong elements to tell, it says true.
func (s *survey) variesWithScale() bool {
	const groups, leastWrong, mostShareRatio, mostErrorRatio = 3, 32, 1.5, 3
	if s.Scale == nil {
		return true
	}
	sample := slices.Collect(spreadOver(s.Got.Len(), probes))
	slices.SortFunc(sample, func(i, j int) int { return cmp.Compare(s.Scale[i], s.Scale[j]) })
	var counts, typical []float64
	for group := range groups {
		var errs []float64
		for _, i := range sample[group*len(sample)/groups : (group+1)*len(sample)/groups] {
			switch s.fates[i] {
			case right:
			case off:
				errs = append(errs, math.Abs(s.Got.At(i)-s.Want[i])/s.Scale[i])
			default:
				errs = append(errs, math.Inf(1))
			}
		}
		if len(errs) < leastWrong {
			return true
		}
		counts, typical = append(counts, float64(len(errs))), append(typical, median(errs))
	}
	return slices.Max(counts) > mostShareRatio*slices.Min(counts) || slices.Max(typical) > mostErrorRatio*slices.Min(typical)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
