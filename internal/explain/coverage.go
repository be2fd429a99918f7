package explain

import (
	"fmt"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	// mostThreads is the largest block of any device.
	mostThreads = 1024
	// luckyShare of the elements in a wrong region may be right by chance.
	luckyShare = 0.125
)

var (
	written   = [fates]bool{right: true, notANumber: true, infinite: true, off: true}
	onlyRight = [fates]bool{right: true}
)

// tiling is a block and a grid that cover an output in tiles, along the launch's x and y.
type tiling struct {
	tile, block, grid plan.Dim3
	// each is how many elements a thread has.
	each int64
}

// isLine reports whether the launch treats the output as one line of elements.
func (s *survey) isLine() bool {
	return len(s.Shape) == 1 || s.Launch.Grid[1] == 1 && s.Launch.Block[1] == 1 && !s.Launch.readsY()
}

// pattern returns that of the elements in a set, in the view of the output that the launch has.
func (s *survey) pattern(in [fates]bool, strays float64) (pattern, bool) {
	rows, columns := s.matrix()
	if !s.isLine() {
		return patternOf(s.fates, columns, in, strays)
	}
	line := s.fates
	if s.ColumnMajor {
		line = make([]fate, len(line))
		challenge.Transpose(line, s.fates, rows, columns)
	}
	return patternOf(line, rows*columns, in, strays)
}

// tilingOf returns the tiling of which the launch would leave just this pattern.
func (l Launch) tilingOf(p pattern) (tiling, bool) {
	if l.Block.Count() == 0 {
		return tiling{}, false
	}
	if p.repeats() && p.rows.extent > 1 && !l.readsY() {
		return l.squareTiling(p)
	}
	usual, usualFits := l.tilingAlong(p.columns, p.rows)
	turned, turnedFits := l.tilingAlong(p.rows, p.columns)
	if turnedFits && (!usualFits || turned.each < usual.each) {
		return turned, true
	}
	return usual, usualFits
}

func (l Launch) tilingAlong(x, y stripes) (tiling, bool) {
	t := tiling{tile: plan.Dim3{1, 1, 1}, block: l.Block, grid: l.Grid, each: 1}
	for axis, s := range []stripes{x, y} {
		block, grid := l.Block[axis], l.Grid[axis]
		each := divideUp(s.reach, grid*block)
		t.tile[axis] = each * block
		if s.period > 0 {
			each = s.filled / block
			if s.filled%block != 0 || s.period%each != 0 || grid*s.period < s.reach {
				return t, false
			}
			t.tile[axis], t.block[axis] = s.period, s.period/each
		} else if s.reach < s.extent && s.reach != grid*t.tile[axis] {
			return t, false
		}
		if s.reach < s.extent || s.period > 0 {
			t.grid[axis] = divideUp(s.extent, t.tile[axis])
		}
		t.each *= each
	}
	for axis, s := range []stripes{x, y} {
		// Where blocks overlap along one axis, it shows no tile, and only the grid does.
		if t.block[1-axis] != l.Block[1-axis] && s.period == 0 && divideUp(s.extent, t.tile[axis]) < l.Grid[axis] {
			width, found := widthOf(s.extent, l.Grid[axis], t.tile[1-axis])
			if !found {
				return t, t.block.Count() <= mostThreads
			}
			t.tile[axis], t.block[axis] = width, width
		}
		// The grid has the right number of blocks, but those that the other axis lacks lie along this one.
		others, needed := t.grid[1-axis], divideUp(s.extent, t.tile[axis])
		switch blocks := l.Grid[0] * l.Grid[1]; {
		case others <= l.Grid[1-axis]:
		case needed*others == blocks:
			t.grid[axis] = needed
		case x.extent == y.extent && others*others == blocks && others < needed && l.Grid[1-axis] == 1:
			t.grid[axis] = others
		}
	}
	return t, true
}

// widthOf returns a width of which so many tiles cover an extent: the likely one, or a power of two.
func widthOf(extent, tiles, likely int64) (int64, bool) {
	for width := int64(1); divideUp(extent, likely) != tiles; width *= 2 {
		if likely = width; width > extent {
			return 0, false
		}
	}
	return likely, true
}

// squareTiling is for a kernel that numbers the threads of a square tile by threadIdx.x alone.
func (l Launch) squareTiling(p pattern) (tiling, bool) {
	side := p.rows.period
	if side == 0 || p.columns.period != 0 && p.columns.period != side {
		return tiling{}, false
	}
	filled, threads := p.rows.filled*min(p.columns.filled, side), l.Block[0]
	t := tiling{tile: plan.Dim3{side, side, 1}, grid: l.Grid, each: filled / threads}
	tiles := divideUp(p.rows.extent, side) * divideUp(p.columns.extent, side)
	if filled%threads != 0 || side*side%t.each != 0 || l.Grid.Count() != tiles {
		return t, false
	}
	t.block = plan.Dim3{side * side / t.each, 1, 1}
	return t, true
}

// partOfEachTile finds a block that is smaller than the tile which the kernel steps by.
func (s *survey) partOfEachTile() []report.Finding {
	in, strays, outcome := written, 0.0, "written"
	if s.tallies[unwritten].count == 0 {
		in, strays, outcome = onlyRight, luckyShare, "right"
	}
	p, ok := s.pattern(in, strays)
	if !ok || !p.repeats() {
		return nil
	}
	// Values come right again by chance, so their pattern counts only where the grid has one block for each tile.
	t, ok := s.Launch.tilingOf(p)
	if !ok || in == onlyRight && t.grid != s.Launch.Grid {
		return nil
	}
	var parts []string
	if p.rows.period > 0 {
		parts = append(parts, "the first "+several(p.rows.filled, "row"))
	}
	if s.isLine() {
		parts = append(parts, "the first "+several(p.columns.filled, "element"))
	} else if p.columns.period > 0 {
		parts = append(parts, "the first "+several(p.columns.filled, "column"))
	}
	var grid string
	if t.grid != s.Launch.Grid {
		grid = fmt.Sprintf(" and the grid (global_size) %s", t.grid)
	}
	effect := fmt.Sprintf("in each tile of %s only %s %s %s", s.Name, report.List(parts), isOrAre(p), outcome)
	return s.Launch.wordWrongBlock(t, s.isLine(), effect, grid)
}

func isOrAre(p pattern) string {
	if p.rows.period == 0 && p.columns.filled == 1 || p.columns.period == 0 && p.rows.filled == 1 {
		return "is"
	}
	return "are"
}

func (l Launch) wordWrongBlock(t tiling, line bool, effect, grid string) []report.Finding {
	tile, block := report.Extents(t.tile[:2]), report.Extents(l.Block[:2])
	if line {
		tile, block = fmt.Sprintf("%d elements", t.tile[0]), fmt.Sprintf("%d threads", l.Block[0])
	}
	cure := fmt.Sprintf("use the block %s%s", t.block, grid)
	if l.Block[1] == 1 && t.block[1] > 1 {
		cure = "threadIdx.y needs a block of two dimensions, so " + cure
	}
	if t.block.Count() > mostThreads {
		cure = fmt.Sprintf("a block of %s would be over the limit of %d threads, so make the tile smaller, or give each thread more of it",
			t.block, mostThreads)
	}
	subject := "the kernel"
	if !line && t.block[1] > 1 && t.block != t.tile {
		subject = fmt.Sprintf("the kernel is written for a block of %s, which", report.Extents(t.block[:2]))
	}
	return blame(report.KindLaunch, "%s works on tiles of %s, but its block (local_size) is %s, so %s; %s", subject, tile, block, effect, cure)
}

// adviseOnCoverage says why elements were never written, and whether that is for the launch's shape.
func (s *survey) adviseOnCoverage() (advice string, shapeAtFault bool) {
	if count := s.tallies[unwritten].count; count == 0 || count == s.Got.Len() {
		return "", false
	}
	p, ok := s.pattern(written, 0)
	switch {
	case !ok && s.Spec.StartsAtZero:
		return "; check that the launch reaches all of the input, and the index of the store", false
	case !ok || p.repeats():
		return "; check that the block (local_size) is the one that the kernel was written for, and the index of the store", false
	}
	reach, whole := []int64{p.rows.reach, p.columns.reach}, []int64{p.rows.extent, p.columns.extent}
	if s.isLine() {
		reach, whole = reach[1:], whole[1:]
	}
	covered, l := report.Extents(reach)+" of "+report.Extents(whole), s.Launch
	if t, ok := l.tilingOf(p); ok {
		return fmt.Sprintf("; the launch covers %s, so use the grid (global_size) %s: divide each size by what one block covers, and round up",
			covered, t.grid), true
	}
	if p.rows.reach*p.columns.reach == l.Block.Count() && l.Grid.Count() > 1 {
		return fmt.Sprintf("; all blocks together write %s, as much as one does, so check that the index has blockIdx * blockDim in it",
			covered), false
	}
	return fmt.Sprintf("; it writes the first %s, so check the bounds that guard the store, "+
		"the sizes in the kernel, and the grid (global_size)", covered), false
}
