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

// groups get their colours in the order in which they are first asked for.
type groups []string

func (g *groups) colourOf(name string) color.Color {
	if !slices.Contains(*g, name) {
		*g = append(*g, name)
	}
	return colour(slices.Index(*g, name))
}
