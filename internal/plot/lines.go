package plot

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lines is a panel of series over two axes. It needs a point, and all must be finite.
type Lines struct {
	X, Y   Axis
	Series []Series
}

// Series is points in the order in which a line joins them.
type Series struct {
	Name   string
	Look   Look
	Points []Point
}

// Point has an interval from Low to High around Y, unless those are equal.
type Point struct {
	X, Y, Low, High float64
	// AfterGap breaks the line before it.
	AfterGap bool
}

// Look is how a series is drawn.
type Look int

// The looks.
const (
	// Joined points have a line through them, and Apart ones none. A Limit is a line alone.
	Joined Look = iota
	Apart
	Limit
	// Ringed and Boxed set a black mark around points of other series.
	Ringed
	Boxed
)

var glyphs = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.CrossGlyph{}}

func (Lines) height() vg.Length { return 300 }

func (l Lines) build(p *plot.Plot, key *legend) {
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = faint, faint
	p.Add(grid)
	var xs, ys []float64
	for i, s := range l.Series {
		var xys plotter.XYs
		for _, point := range s.Points {
			xys, xs, ys = append(xys, plotter.XY{X: point.X, Y: point.Y}), append(xs, point.X), append(ys, point.Y)
			if point.Low < point.High {
				ys = append(ys, point.Low, point.High)
				p.Add(interval{point, colour(i)})
			}
		}
		line := &plotter.Line{XYs: xys, LineStyle: draw.LineStyle{Color: colour(i), Width: 1.3}}
		marks := &plotter.Scatter{XYs: xys, GlyphStyle: draw.GlyphStyle{Color: colour(i), Radius: 2.4, Shape: glyphs[i%len(glyphs)]}}
		switch s.Look {
		case Joined:
			for start, end := 0, 1; end <= len(xys); end++ {
				if end == len(xys) || s.Points[end].AfterGap {
					p.Add(&plotter.Line{XYs: xys[start:end], LineStyle: line.LineStyle})
					start = end
				}
			}
			p.Add(marks)
			key.name(s.Name, line, marks)
			continue
		case Limit:
			p.Add(line)
			key.name(s.Name, line)
			continue
		case Apart:
			marks.Radius = 3
		case Ringed:
			marks.GlyphStyle = draw.GlyphStyle{Color: color.Black, Radius: 6, Shape: draw.RingGlyph{}}
		case Boxed:
			marks.GlyphStyle = draw.GlyphStyle{Color: color.Black, Radius: 7, Shape: draw.SquareGlyph{}}
		}
		p.Add(marks)
		key.name(s.Name, marks)
	}
	l.X.apply(&p.X, xs)
	l.Y.apply(&p.Y, ys)
}

// interval is the whisker of a point.
type interval struct {
	Point
	colour color.Color
}

func (i interval) Plot(c draw.Canvas, p *plot.Plot) {
	const reach = 3
	toX, toY := p.Transforms(&c)
	x, low, high, pen := toX(i.X), toY(i.Low), toY(i.High), draw.LineStyle{Color: i.colour, Width: 0.8}
	c.StrokeLine2(pen, x, low, x, high)
	c.StrokeLine2(pen, x-reach, low, x+reach, low)
	c.StrokeLine2(pen, x-reach, high, x+reach, high)
}
