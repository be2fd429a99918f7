package explain

import (
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/report"
)

const warpThreads = 32

// wrongRegion finds an output that is right up to a boundary, and wrong beyond.
func (s *survey) wrongRegion() []report.Finding {
	if s.tallies[unwritten].count > 0 || s.Launch.Block.Count() == 0 || s.isLine() && s.ColumnMajor {
		return nil
	}
	if s.isLine() {
		return s.fromABoundary()
	}
	p, ok := s.pattern(onlyRight, luckyShare)
	if !ok || p.repeats() || s.Got.Len()-s.tallies[right].count < leastWitnesses {
		return nil
	}
	block := s.Launch.Block
	onBoundary := func(axis stripes, threads int64) bool {
		return axis.reach == axis.extent || threads > 1 && axis.reach%threads == 0
	}
	aligned := onBoundary(p.columns, block[0]) && onBoundary(p.rows, block[1]) ||
		onBoundary(p.columns, block[1]) && onBoundary(p.rows, block[0])
	rows, columns := p.rows.extent-p.rows.reach, p.columns.extent-p.columns.reach
	var edges []string
	if rows > 0 {
		edges = append(edges, "last "+several(rows, "row"))
	}
	if columns > 0 {
		edges = append(edges, "last "+several(columns, "column"))
	}
	switch rim := max(rows, columns); {
	case rim == 1 || aligned && rim < slices.Max(block[:]):
		return blame(report.KindMismatch, "%s is wrong only at the edge, in its %s; check the bounds: where a tile hangs over the edge, "+
			"the threads outside must load zeros, still reach each __syncthreads(), and store nothing", s.Name, report.List(edges))
	case aligned:
		return blame(report.KindMismatch, "%s is right in its first %s, which ends on a block boundary, and wrong beyond; "+
			"check how each index depends on blockIdx", s.Name, report.Extents([]int64{p.rows.reach, p.columns.reach}))
	}
	return nil
}

func (s *survey) fromABoundary() []report.Finding {
	first := slices.IndexFunc(s.fates, func(f fate) bool { return f != right })
	threads := int(s.Launch.Block.Count())
	wrong := s.Got.Len() - s.tallies[right].count
	// The elements just after a boundary are all wrong; later ones may be right again by chance.
	after := s.fates[first:min(first+leastWitnesses, len(s.fates))]
	if first == 0 || threads < warpThreads || slices.Contains(after, right) || wrong < leastWitnesses || 2*wrong < s.Got.Len()-first {
		return nil
	}
	unit := "block"
	if first == warpThreads && threads > warpThreads {
		unit = "warp"
	} else if first%threads != 0 {
		return nil
	}
	return blame(report.KindMismatch, "%s is right below index %d, which is a %s boundary, and wrong from there on: %s; %s",
		s.Name, first, unit, s.comparison(first), s.adviseOnCarry(first, unit))
}

// adviseOnCarry looks at how the error of a running sum changes from one span to the next.
func (s *survey) adviseOnCarry(span int, unit string) string {
	in := s.summedInput(0)
	if in == nil {
		in = s.summedInput(1)
	}
	if in == nil {
		return fmt.Sprintf("check how each index depends on the %s, and what one %[1]s hands to the next", unit)
	}
	// step is how much more is missing at i than just before.
	step := func(i int) float64 { return s.Want[i] - s.Got.At(i) - (s.Want[i-1] - s.Got.At(i-1)) }
	restarts, lacksLast := true, true
	for i := span; i < s.Got.Len(); i += span {
		restarts = restarts && s.near(s.Got.At(i), s.Want[0], scaleAt(s.Scale, i))
		lacksLast = lacksLast && s.near(in.Values.At(i-1), step(i), scaleAt(s.Scale, i))
	}
	switch {
	case restarts:
		return fmt.Sprintf("the sum starts again from 0 every %d elements, so add the total of all that comes before", span)
	case lacksLast:
		return fmt.Sprintf("the total that each %s hands on lacks its last input, here %s[%d]", unit, in.Spec.Name, span-1)
	}
	return fmt.Sprintf("check the total that one %s hands to the next", unit)
}
