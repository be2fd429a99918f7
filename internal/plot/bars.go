package plot

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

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
	var names []string
	var values []float64
	for _, bar := range b.Bars {
		names, values = append(names, bar.Name), append(values, bar.Value, max(bar.High, bar.Value))
	}
	rows(p, names)
	var met groups
	for i, bar := range b.Bars {
		filled := stretch{i, 0, bar.Value, met.colourOf(bar.Group)}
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
