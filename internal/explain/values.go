package explain

import (
	"math"
	"slices"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	// Witnesses is the most elements on which a claim about the values is tested.
	Witnesses = 1 << 18
	// leastWitnesses wrong elements do not agree with a claim by chance.
	leastWitnesses = 8
)

// claim says, for each i below some count, which element holds which value. A NaN claims nothing.
type claim func(i int) (element int, value, scale float64)

// bearsOut reports whether the written elements are as claimed, and enough of them wrong for that to be news.
func (s *survey) bearsOut(count int, c claim) bool {
	wrong := 0
	for i := range spreadOver(count, Witnesses) {
		element, value, scale := c(i)
		switch {
		case math.IsNaN(value) || s.fates[element] == unwritten:
		case !s.near(s.Got.At(element), value, scale):
			return false
		case s.fates[element] != right:
			wrong++
		}
	}
	return wrong >= leastWitnesses
}

func (s *survey) zeros() []report.Finding {
	if !s.bearsOut(s.Got.Len(), func(i int) (int, float64, float64) { return i, 0, 0 }) {
		return nil
	}
	return blame(report.KindMismatch, "the kernel writes nothing but zeros to %s; check that the loop that computes an element runs at all, "+
		"and that its result is what gets stored", s.Name)
}

// addedToPoison finds sums of int that never started from zero. In floating point they are NaN.
func (s *survey) addedToPoison() []report.Finding {
	added := func(i int) (int, float64, float64) { return i, float64(int32(Poison) + int32(s.Want[i])), 0 }
	if s.Got.Type != challenge.I32 || !s.bearsOut(s.Got.Len(), added) {
		return nil
	}
	return blame(report.KindMismatch, "the kernel adds the right values to what %s held before, which is not zero; "+
		"set each element before adding to it", s.Name)
}

func (s *survey) copied() []report.Finding {
	for _, in := range s.Inputs {
		same := func(i int) (int, float64, float64) { return i, in.Values.At(i), 0 }
		if in.Values.Len() != s.Got.Len() || !s.bearsOut(s.Got.Len(), same) {
			continue
		}
		if len(s.Shape) == 2 && s.storedTransposed() != nil {
			return blame(report.KindTransposed, "%s is a plain copy of %s, and not its transpose; "+
				"row and column must trade places exactly once between the load and the store", s.Name, in.Spec.Name)
		}
		return blame(report.KindMismatch, "%s is a plain copy of %s; store the result, and not the value that was loaded", s.Name, in.Spec.Name)
	}
	return nil
}

// scaled finds an output that is a constant multiple of the right one.
func (s *survey) scaled() []report.Finding {
	var factors []float64
	for i := range spreadOver(s.Got.Len(), probes) {
		if s.fates[i] == off && s.Want[i] != 0 {
			factors = append(factors, s.Got.At(i)/s.Want[i])
		}
	}
	if len(factors) == 0 {
		return nil
	}
	// Truncated operands also shrink every element, by less than this.
	const leastChange = 0.05
	factor := median(factors)
	if math.Abs(factor-1) < leastChange || !s.bearsOut(s.Got.Len(), func(i int) (int, float64, float64) {
		return i, factor * s.Want[i], math.Abs(factor) * scaleAt(s.Scale, i)
	}) {
		return nil
	}
	return blame(report.KindMismatch, "every element of %s is %.5g times what it should be; "+
		"look for a stray factor or sign, or for threads or blocks that each add the same result", s.Name, factor)
}

// shifted finds an output that is right but one place early or late.
func (s *survey) shifted() []report.Finding {
	for _, shift := range []int{1, -1} {
		if s.bearsOut(s.Got.Len()-1, s.shiftedBy(shift)) {
			return s.wordShift(shift, "")
		}
		// A second fault often starts with the second block.
		if first := int(s.Launch.Block.Count()); len(s.Shape) == 1 && first < s.Got.Len() && s.bearsOut(first-1, s.shiftedBy(shift)) {
			return s.wordShift(shift, "in the first block, ")
		}
	}
	return nil
}

func (s *survey) shiftedBy(shift int) claim {
	return func(i int) (int, float64, float64) {
		offset := i + max(0, -shift)
		from := s.indexAt(offset + shift)
		return s.indexAt(offset), s.Want[from], scaleAt(s.Scale, from)
	}
}

func (s *survey) wordShift(shift int, where string) []report.Finding {
	// An exclusive scan steps by the input before an element, and an inclusive one by the element's own.
	in := s.summedInput(max(0, -shift))
	switch {
	case in != nil && shift > 0:
		return blame(report.KindMismatch, "%s%s is an inclusive scan where an exclusive one is asked for: %[2]s[i] holds what belongs in "+
			"%[2]s[i+1]; %[2]s[0] must be 0, so leave %[3]s[i] out of %[2]s[i]", where, s.Name, in.Spec.Name)
	case in != nil:
		return blame(report.KindMismatch, "%s%s is an exclusive scan where an inclusive one is asked for: %[2]s[i] holds what belongs in "+
			"%[2]s[i-1]; add %[3]s[i] to %[2]s[i]", where, s.Name, in.Spec.Name)
	}
	neighbour := "next"
	if shift < 0 {
		neighbour = "previous"
	}
	return blame(report.KindMismatch, "%s%s is shifted: each element holds what belongs in the %s one; look for an index that is off by one",
		where, s.Name, neighbour)
}

// summedInput returns the input of which the right output is the running sum: want[i+1] − want[i] = in[i+lead].
func (s *survey) summedInput(lead int) *Input {
	at := slices.IndexFunc(s.Inputs, func(in Input) bool {
		if in.Values.Len() != len(s.Want) {
			return false
		}
		for i := range spreadOver(len(s.Want)-1, probes) {
			if !s.near(in.Values.At(i+lead), s.Want[i+1]-s.Want[i], scaleAt(s.Scale, i+1)) {
				return false
			}
		}
		return true
	})
	if at < 0 {
		return nil
	}
	return &s.Inputs[at]
}
