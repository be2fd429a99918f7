package explain

import (
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/formula"
	"github.com/warpcup/warpcup/internal/report"
)

// termsMissed finds sums that run over only part of a size, by the reference's answer for an input that is zero elsewhere.
func (s *survey) termsMissed() []report.Finding {
	if s.Reference == nil || len(s.Inputs) == 0 {
		return nil
	}
	in := s.Inputs[0]
	// A size that an input has and the output lacks is summed over.
	axis := slices.IndexFunc(in.Spec.Shape, func(size formula.Formula) bool { return !slices.Contains(s.Spec.Shape, size) })
	if axis < 0 {
		return nil
	}
	size, terms := in.Spec.Shape[axis], in.Shape[axis]
	for _, step := range slices.Compact([]int64{1, s.Launch.Block[0]}) {
		if step < 1 || step >= terms {
			continue
		}
		last := (terms - 1) / step * step
		for _, part := range []struct {
			from, to   int64
			what, cure string
			count      int64
		}{
			{last, terms, "has only the last", "set the sum to 0 once, before the loop, and add to it with +=", terms - last},
			{0, last, "lacks the last", "check where the loop ends, and that a count of tiles is rounded up", terms - last},
			{step, terms, "lacks the first", "check where the loop starts", step},
			{0, step, "has only the first", "check that the loop goes on to the end", step},
		} {
			values := s.values()
			values[0] = in.zeroOutside(axis, part.from, part.to)
			if want, scale := s.Reference(values); s.holds(want, scale, false) {
				return blame(report.KindMismatch, "each element of %s %s %s of its sum over %s = %d; %s",
					s.Name, part.what, several(part.count, "term"), size, terms, part.cure)
			}
		}
	}
	return nil
}

// several returns "row" or "6 rows", to follow "the last".
func several(count int64, noun string) string {
	if count == 1 {
		return noun
	}
	return english.Plural(int(count), noun, "")
}

// zeroOutside returns the values with zeros wherever the index along the axis is not in [from, to).
func (in Input) zeroOutside(axis int, from, to int64) challenge.Values {
	stride, count := challenge.Elements(in.Shape[axis+1:]), challenge.Elements(in.Shape)
	values := in.Values.Type.Make(count)
	for start := int64(0); start < count; start += stride * in.Shape[axis] {
		copy(values.Slice(start+from*stride, count).Bytes, in.Values.Slice(start+from*stride, start+to*stride).Bytes)
	}
	return values
}
