package explain_test

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/report"
)

func TestAShortGridIsToldTheOneThatCovers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y, each := oneOf(t, "x", 4, 8, 24), oneOf(t, "y", 1, 5, 16), oneOf(t, "each", 1, 2)
		across, down := between(t, 1, 4, "across"), between(t, 2, 4, "down")
		columns, rows := across*x*each, down*y*each
		p := drawMatmul(t, rows+between(t, 1, 20, "rows left"), columns+between(t, 0, 20, "columns left"), 3)
		p.Launch.Block, p.Launch.Grid = dim(x, y), dim(across, down)
		p.spoil(randomOf(t), true, func(row, column int) bool { return row >= rows || column >= columns })
		// Another reading of the launch is as good if it covers the output too.
		first := findingsOf(p.output)[0].Message
		var gridX, gridY int
		_, grid, _ := strings.Cut(first, "(global_size) ")
		_, _ = fmt.Sscanf(grid, "(%d, %d, 1)", &gridX, &gridY)
		turned := rows%(across*x) == 0 && gridX*rows/across >= p.m && gridY*cdiv(columns, down*y)*y >= p.n
		if !turned && dim(gridX, gridY) != dim(cdiv(p.n, x*each), cdiv(p.m, y*each)) {
			t.Fatalf("got %s", first)
		}
		wantTold(t, p.output, report.KindUnwritten, fmt.Sprintf("the launch covers %d×%d of %d×%d", rows, columns, p.m, p.n))
	})
}

func TestAGridWithItsBlocksAlongTheWrongAxisIsToldItsShape(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := oneOf(t, "x", 8, 16), oneOf(t, "y", 4, 8)
		across, down := between(t, 2, 4, "across"), between(t, 5, 9, "down")
		p := drawMatmul(t, down*y, across*x, 3)
		p.Launch.Block, p.Launch.Grid = dim(x, y), dim(across*down, 1)
		if rapid.Bool().Draw(t, "swapped") {
			p.Launch.Grid = dim(down, across)
		}
		p.spoil(randomOf(t), true, func(row, _ int) bool { return row >= int(p.Launch.Grid[1])*y })
		wantTold(t, p.output, report.KindUnwritten, fmt.Sprintf("use the grid (global_size) (%d, %d, 1)", across, down))
	})
}

func TestABlockThatIsSmallerThanItsTileIsToldBoth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tile := oneOf(t, "tile", 16, 32)
		x, y := oneOf(t, "x", tile, tile/2, tile/4), oneOf(t, "y", 1, tile/4, tile/2)
		p := drawMatmul(t, between(t, 2*tile, 100, "m"), between(t, 2*tile, 100, "n"), 3)
		p.Launch.Block, p.Launch.Grid = dim(x, y), dim(cdiv(p.n, tile), cdiv(p.m, tile))
		unwritten := rapid.Bool().Draw(t, "unwritten")
		if unwritten && rapid.Bool().Draw(t, "the rest is NaN") {
			p.Got = slices.Repeat([]float32{nan}, len(p.Got))
		}
		p.spoil(randomOf(t), unwritten, func(row, column int) bool { return row%tile >= y || column%tile >= x })
		wantTold(t, p.output, report.KindLaunch, fmt.Sprintf("tiles of %d×%[1]d, but its block (local_size) is %d×%d", tile, x, y),
			fmt.Sprintf("use the block (%d, %[1]d, 1)", tile))
	})
}

func TestEachWayToMistakeALayoutIsNamed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, n, k := between(t, 6, 30, "m"), between(t, 6, 30, "n"), between(t, 2, 30, "k")
		if rapid.Bool().Draw(t, "square") {
			n, k = m, m
		}
		p, mistakes := drawMatmul(t, m, n, k), between(t, 1, 7, "mistakes")
		a, b, c := mistakes&1 != 0, mistakes&2 != 0, mistakes&4 != 0
		at := func(columnMajor bool, row, column, rows, columns int) int {
			if columnMajor {
				return column*rows + row
			}
			return row*columns + column
		}
		for i := range m * n {
			var sum float32
			for term := range k {
				sum += p.a[at(a, i/n, term, m, k)] * p.b[at(b, term, i%n, k, n)]
			}
			p.Got[at(c, i/n, i%n, m, n)] = sum
		}
		first := findingsOf(p.output)[0].Message
		switch {
		case mistakes == 7 && m == n && n == k:
			wantTold(t, p.output, report.KindTransposed, "C equals B·A, and not A·B")
		case strings.Contains(first, "transpose_a") != a || strings.Contains(first, "transpose_b") != b:
			t.Fatalf("got %s", first)
		case c:
			wantTold(t, p.output, report.KindTransposed, "at C[r * n + c]")
		default:
			wantTold(t, p.output, report.KindTransposed, "as if it were transposed")
		}
	})
}

func TestTilesThatAreOnlyHalfTransposedAreNamed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side, inside := 16*between(t, 2, 4, "tiles"), rapid.Bool().Draw(t, "inside")
		p := drawMatmul(t, side, side, 3)
		p.Launch.Block = oneOf(t, "block", dim(16, 16), dim(32, 1), dim(256, 1))
		for i := range p.Got {
			top, y, left, x := i/side/16*16, i/side%16, i%side/16*16, i%16
			if p.Got[i] = float32(p.Want[(left+y)*side+top+x]); inside {
				p.Got[i] = float32(p.Want[(top+x)*side+left+y])
			}
		}
		want := map[bool]string{true: "is in the right place but transposed", false: "is right inside"}[inside]
		wantTold(t, p.output, report.KindTransposed, want)
	})
}

func TestMissedTermsAndConstantFactorsAreCounted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawMatmul(t, between(t, 6, 20, "m"), between(t, 6, 20, "n"), 48+between(t, 2, 15, "rest"))
		type slip struct {
			from, to int
			factor   float32
			want     string
		}
		s := oneOf(t, "slip",
			slip{48, p.k, 1, fmt.Sprintf("has only the last %d terms", p.k-48)}, slip{0, 48, 1, fmt.Sprintf("lacks the last %d terms", p.k-48)},
			slip{p.k - 1, p.k, 1, "has only the last term of"}, slip{1, p.k, 1, "lacks the first term of"},
			slip{0, 16, 1, "has only the first 16 terms"}, slip{0, 0, 1, "nothing but zeros"},
			slip{0, p.k, -1, "is -1 times"}, slip{0, p.k, 32, "is 32 times"}, slip{0, p.k, 0.25, "is 0.25 times"})
		for i := range p.Got {
			var sum float32
			for term := s.from; term < s.to; term++ {
				sum += p.a[i/p.n*p.k+term] * p.b[term*p.n+i%p.n]
			}
			p.Got[i] = s.factor * sum
		}
		wantTold(t, p.output, report.KindMismatch, s.want)
	})
}

func TestAShiftOfAnythingButAScanIsJustAShift(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawMatmul(t, between(t, 4, 20, "m"), between(t, 4, 20, "n"), 3)
		if rapid.Bool().Draw(t, "early") {
			copy(p.Got, p.Got[1:])
			wantTold(t, p.output, report.KindMismatch, "holds what belongs in the next one")
		} else {
			copy(p.Got[1:], p.Got)
			wantTold(t, p.output, report.KindMismatch, "holds what belongs in the previous one")
		}
	})
}

func TestWrongEdgesAreCounted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, columns := between(t, 2, 15, "rows"), between(t, 2, 15, "columns")
		p := drawMatmul(t, 32+rows, 48+columns, 3)
		p.spoil(randomOf(t), false, func(row, column int) bool { return row >= 32 || column >= 48 })
		wantTold(t, p.output, report.KindMismatch, fmt.Sprintf("only at the edge, in its last %d rows and last %d columns", rows, columns))
	})
}

func TestOneKindOfScanIsToldFromTheOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		inclusive := rapid.Bool().Draw(t, "inclusive")
		o, in := drawScan(t, between(t, 10, 3000, "n"), 256, inclusive)
		want, sign := "an inclusive scan where an exclusive one", float32(1)
		if inclusive {
			want, sign = "an exclusive scan where an inclusive one", -1
		}
		for i := range o.Got {
			o.Got[i] += sign * in[i]
		}
		wantTold(t, o, report.KindMismatch, want)
	})
}

func TestABadCarryIsWrongFromABlockBoundaryOn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		threads := oneOf(t, "threads", 32, 96, 1024)
		span := threads * oneOf(t, "each", 1, 4)
		o, in := drawScan(t, between(t, span+10, 5*span, "n"), threads, false)
		want := oneOf(t, "slip", "starts again from 0", "lacks its last input", "check the total that one block hands")
		var lost float32
		for i := span; i < len(o.Got); i++ {
			if i%span == 0 {
				lost = map[byte]float32{'s': float32(o.Want[i]), 'l': lost + in[i-1], 'c': lost + 0.5}[want[0]]
			}
			o.Got[i] -= lost
		}
		if o.Want[span] == 0 || len(o.Got) <= 2*span && o.Want[span] == float64(in[span-1]) {
			t.Skip("the inputs hide the slip")
		}
		wantTold(t, o, report.KindMismatch, fmt.Sprintf("right below index %d, which is a block boundary", span),
			fmt.Sprintf("out[%d] = %g (expected %g)", span, o.Got[span], o.Want[span]), want)
	})
}

func TestAnExactOutputThatWentThroughHalfIsLowerPrecision(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random, half := randomOf(t), format(11, -24, math.RoundToEven)
		o := output{Output: explain.Output{Array: explain.Array{Name: "out", Shape: []int64{20, 20}}}}
		for range 400 {
			x := 2*random.Float32() - 1
			o.Got, o.Want = append(o.Got, half(x)), append(o.Want, float64(x))
		}
		wantTold(t, o, report.KindPrecision, "about 11 bits")
	})
}

// counting matches the findings that claim no cause.
var counting = regexp.MustCompile(`^the kernel (gets|leaves|never writes) `)

func wantNoCause(t *rapid.T, o output) {
	t.Helper()
	d := o.Diagnose()
	if d.Launch != nil || (d.Others != nil) != d.Map.Valid() ||
		slices.ContainsFunc(d.Others, func(f report.Finding) bool { return !counting.MatchString(f.Message) }) {
		t.Fatalf("got %s\nwith the map %+v", texts(findingsOf(o)), d.Map)
	}
}

func TestRandomDamageGetsNoCause(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, random := drawMatmul(t, between(t, 8, 70, "m"), between(t, 8, 70, "n"), between(t, 1, 40, "k")), randomOf(t)
		share, top, left := oneOf(t, "share", 0.001, 0.05, 0.5, 0.9, 1), between(t, p.m/3, p.m-2, "top"), between(t, p.n/3, p.n-2, "left")
		patch := rapid.Bool().Draw(t, "in one patch")
		p.spoil(random, rapid.Bool().Draw(t, "unwritten"), func(row, column int) bool {
			return random.Float64() < share && (!patch || row >= top && column >= left)
		})
		wantNoCause(t, p.output)
	})
}

func TestAScanThatGoesWrongInsideABlockGetsNoCause(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o, _ := drawScan(t, between(t, 1, 5000, "n"), 128, false)
		random, share, from := randomOf(t), oneOf(t, "share", 0.01, 0.5, 1), between(t, 0, len(o.Got)-1, "from")
		for i := from; i < len(o.Got); i++ {
			if from%32 != 0 && (i == from || random.Float64() < share) {
				o.Got[i] += float32(1 + random.IntN(9))
			}
		}
		wantNoCause(t, o)
	})
}
