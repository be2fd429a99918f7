package plot

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// rowHeight is in points, and thickness is the share of it that a bar or a span fills.
const rowHeight, thickness = 28, 0.62

// rows lays a plot out as named rows, the first on top. Row i lies at -i.
func rows(p *plot.Plot, names []string) {
	var ticks plot.ConstantTicks
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: -float64(i), Label: label(name, longestLabel)})
	}
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker, p.Y.Tick.Length = 0.4-float64(len(names)), 0.6, ticks, 0
	p.Y.Width, p.Y.Tick.Width, p.Y.Padding = 0, 0, 4
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = faint, nil
	p.Add(grid)
}

func rowsHeight(count int) vg.Length { return vg.Length(count)*rowHeight + 44 }

// stretch is a filled part of a row, and its own thumbnail.
type stretch struct {
	row      int
	from, to float64
	colour   color.Color
}

func (b stretch) Plot(c draw.Canvas, p *plot.Plot) {
	// A shorter one would not show.
	const least = 0.6
	toX, toY := p.Transforms(&c)
	left, middle := toX(max(b.from, p.X.Min)), -float64(b.row)
	corner := vg.Point{X: max(toX(b.to), left+least), Y: toY(middle + thickness/2)}
	c.SetColor(b.colour)
	c.Fill(vg.Rectangle{Min: vg.Point{X: left, Y: toY(middle - thickness/2)}, Max: corner}.Path())
}

func (b stretch) Thumbnail(c *draw.Canvas) {
	c.SetColor(b.colour)
	c.Fill(c.Path())
}

// Bars is a panel with a row for each value. It needs one.
type Bars struct {
	Axis Axis
	Bars []Bar
}

// Bar has an interval from Low to High, unless those are equal, and a note after it. Bars of one group have one colour.
type Bar struct {
	Name, Group, Note string
	Value, Low, High  float64
}

func (b Bars) height() vg.Length { return rowsHeight(len(b.Bars)) }

func (b Bars) build(p *plot.Plot, key *legend) {
	var names, groups []string
	var values []float64
	for _, bar := range b.Bars {
		names, values = append(names, bar.Name), append(values, bar.Value, max(bar.High, bar.Value))
	}
	rows(p, names)
	for i, bar := range b.Bars {
		if !slices.Contains(groups, bar.Group) {
			groups = append(groups, bar.Group)
		}
		filled := stretch{i, 0, bar.Value, colour(slices.Index(groups, bar.Group))}
		p.Add(filled, ending{i, bar})
		key.name(bar.Group, filled)
	}
	if b.Axis.Log {
		values = append(values, slices.Min(values)/3)
	}
	b.Axis.apply(&p.X, values)
}

// ending is a bar's whisker and its note.
type ending struct {
	row int
	Bar
}

const noteGap = 6

func (e ending) Plot(c draw.Canvas, p *plot.Plot) {
	const reach = 4
	toX, toY := p.Transforms(&c)
	y, pen := toY(-float64(e.row)), draw.LineStyle{Color: color.Black, Width: 0.8}
	if e.Low < e.High {
		c.StrokeLine2(pen, toX(e.Low), y, toX(e.High), y)
		c.StrokeLine2(pen, toX(e.Low), y-reach, toX(e.Low), y+reach)
		c.StrokeLine2(pen, toX(e.High), y-reach, toX(e.High), y+reach)
	}
	c.FillText(style(labelSize, color.Black), vg.Point{X: toX(max(e.High, e.Value)) + noteGap, Y: y - labelSize/2}, e.Note)
}

// GlyphBoxes makes room for the note.
func (e ending) GlyphBoxes(p *plot.Plot) []plot.GlyphBox {
	room := vg.Rectangle{Max: vg.Point{X: style(labelSize, dim).Width(e.Note) + noteGap}}
	return []plot.GlyphBox{{X: p.X.Norm(max(e.High, e.Value)), Y: p.Y.Norm(-float64(e.row)), Rectangle: room}}
}

// Lanes is a panel of spans of time in named rows. It needs a span.
type Lanes struct {
	Axis  Axis
	Names []string
	// Groups get the first colours, whether or not a span is in them.
	Groups []string
	Spans  []Span
}

// Span is in the lane of that index. Spans of one group have one colour, and the Idle ones are grey.
type Span struct {
	Lane       int
	Start, End float64
	Group      string
	Idle       bool
}

func (l Lanes) height() vg.Length { return rowsHeight(len(l.Names)) }

func (l Lanes) build(p *plot.Plot, key *legend) {
	rows(p, l.Names)
	groups := slices.Clone(l.Groups)
	var ends []float64
	for _, s := range l.Spans {
		filled := stretch{s.Lane, s.Start, s.End, color.Gray{190}}
		if !s.Idle {
			if !slices.Contains(groups, s.Group) {
				groups = append(groups, s.Group)
			}
			filled.colour = colour(slices.Index(groups, s.Group))
		}
		ends = append(ends, s.End)
		p.Add(filled)
		key.name(s.Group, filled)
	}
	l.Axis.apply(&p.X, ends)
}
