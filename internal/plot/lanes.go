package plot

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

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
	met := groups(slices.Clone(l.Groups))
	var ends []float64
	for _, s := range l.Spans {
		filled := stretch{s.Lane, s.Start, s.End, color.Gray{190}}
		if !s.Idle {
			filled.colour = met.colourOf(s.Group)
		}
		ends = append(ends, s.End)
		p.Add(filled)
		key.name(s.Group, filled)
	}
	l.Axis.apply(&p.X, ends)
}
