package explain

import (
	"slices"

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
