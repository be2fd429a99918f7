package chart

import (
	"fmt"
	"strings"

	"github.com/warpcup/warpcup/internal/report"
)

// ErrorMap shows where an output is wrong.
type ErrorMap struct {
	Views  []View
	Legend []report.Key
}

// View is one picture of an error map.
type View struct {
	report.View
	Caption string
	// Width and Height are the picture's, and Across and Down count its cells.
	Width, Height int64
	Across, Down  int
	// Layers have one path for each kind of cell.
	Layers []Layer
}

// Layer is the cells of one kind, as a path in units of a cell.
type Layer struct {
	Meaning, Path string
}

// NewErrorMap returns nil unless the map is valid.
func NewErrorMap(m *report.Map) *ErrorMap {
	if !m.Valid() {
		return nil
	}
	e := &ErrorMap{Legend: m.Legend()}
	for i, v := range m.Views {
		view := View{View: v, Caption: m.Caption(i), Across: len(v.Rows[0]), Down: len(v.Rows)}
		view.Width, view.Height = proportions(v)
		for _, key := range e.Legend {
			view.Layers = append(view.Layers, Layer{key.Meaning, runs(v.Rows, key.Cell)})
		}
		e.Views = append(e.Views, view)
	}
	return e
}

// proportions keeps a matrix's own, as far as its cells stay visible.
func proportions(v report.View) (width, height int64) {
	const side, vectorRow = 384, 16
	if v.IsVector() {
		return side, min(side, vectorRow*int64(len(v.Rows)))
	}
	longer := max(v.Covers[0], v.Covers[1])
	return max(side/3, side*v.Covers[1]/longer), max(side/3, side*v.Covers[0]/longer)
}

// runs draws each row's stretches of one kind of cell as rectangles.
func runs(rows []string, cell report.Cell) string {
	var path strings.Builder
	for y, row := range rows {
		for x := 0; x < len(row); x++ {
			if length := len(row[x:]) - len(strings.TrimLeft(row[x:], string(rune(cell)))); length > 0 {
				fmt.Fprintf(&path, "M%d %dh%dv1h-%dz", x, y, length, length)
				x += length
			}
		}
	}
	return path.String()
}
