package report

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// The bounds of a map.
const (
	maxViews = 2
	// MaxCells is along either side of a view.
	MaxCells  = 64
	maxExtent = 1 << 48
)

// Cell says what became of the elements in one cell of a map.
type Cell byte

// The cells. One that holds both faults shows the commoner.
const (
	CellRight           Cell = '.'
	CellPartlyWrong     Cell = 'x'
	CellWrong           Cell = 'X'
	CellPartlyUnwritten Cell = 'o'
	CellUnwritten       Cell = 'O'
)

// Key is one entry of a legend.
type Key struct {
	Cell    Cell
	Meaning string
}

var legend = []Key{
	{CellRight, "right"},
	{CellPartlyWrong, "partly wrong"},
	{CellWrong, "wrong"},
	{CellPartlyUnwritten, "partly never written"},
	{CellUnwritten, "never written"},
}

// Map shows where an output is wrong.
type Map struct {
	Buffer string `json:"buffer"`
	// Views are the whole output and then, where that hides the pattern, its start enlarged.
	Views []View `json:"views"`
}

// View is a part of an output, from its first element on. That of a vector is wrapped into rows, like text.
type View struct {
	// Covers and Cell count the elements of the view and of one cell: rows and columns, or one length for a vector.
	Covers []int64 `json:"covers"`
	Cell   []int64 `json:"cell"`
	// Rows have one character for each Cell.
	Rows []string `json:"rows"`
}

var bufferName = regexp.MustCompile(`^\w{1,32}$`)

// Valid reports whether there is a map, small and consistent enough to draw. One comes from a process that ran an entry.
func (m *Map) Valid() bool {
	return m != nil && bufferName.MatchString(m.Buffer) && len(m.Views) >= 1 && len(m.Views) <= maxViews &&
		!slices.ContainsFunc(m.Views, func(v View) bool { return !v.valid() })
}

func (v View) valid() bool {
	if len(v.Covers) < 1 || len(v.Covers) > 2 || len(v.Cell) != len(v.Covers) || len(v.Rows) > MaxCells {
		return false
	}
	var cells []int64
	for axis, extent := range v.Covers {
		if v.Cell[axis] < 1 || v.Cell[axis] > extent || extent > maxExtent {
			return false
		}
		cells = append(cells, (extent+v.Cell[axis]-1)/v.Cell[axis])
	}
	rows, width, last := cells[0], cells[len(cells)-1], cells[len(cells)-1]
	if v.IsVector() {
		rows, width, last = (cells[0]+MaxCells-1)/MaxCells, MaxCells, (cells[0]-1)%MaxCells+1
	}
	for i, row := range v.Rows {
		if i == len(v.Rows)-1 {
			width = last
		}
		if int64(len(row)) != width || strings.ContainsFunc(row, isNoCell) {
			return false
		}
	}
	return int64(len(v.Rows)) == rows && width <= MaxCells
}

func isNoCell(r rune) bool {
	return !slices.ContainsFunc(legend, func(k Key) bool { return rune(k.Cell) == r })
}

// IsVector reports whether the rows are pieces of one line of elements.
func (v View) IsVector() bool { return len(v.Covers) == 1 }

// RowLabel returns the index at which a row of cells starts: that of a matrix's row, or of a vector's element.
func (v View) RowLabel(row int) string {
	if v.IsVector() {
		row *= MaxCells
	}
	return strconv.FormatInt(int64(row)*v.Cell[0], 10)
}

// LastRowLabel returns the last row of a matrix, or the element at which a vector's last row of cells starts.
func (v View) LastRowLabel() string {
	if v.IsVector() {
		return v.RowLabel(len(v.Rows) - 1)
	}
	return strconv.FormatInt(v.Covers[0]-1, 10)
}

// LastColumnLabel returns the index at which the first row of cells ends.
func (v View) LastColumnLabel() string {
	axis := len(v.Covers) - 1
	return strconv.FormatInt(min(v.Covers[axis], MaxCells*v.Cell[axis])-1, 10)
}

// Caption words one of the views: "C, 1024×1024; a cell is 32×16 elements".
func (m *Map) Caption(view int) string {
	v := m.Views[view]
	cell := Extents(v.Cell) + " elements"
	if slices.Max(v.Cell) == 1 {
		cell = "one element"
	}
	switch {
	case view == 0 && v.IsVector():
		return fmt.Sprintf("%s, of length %s; a cell is %s", m.Buffer, Extents(v.Covers), cell)
	case view == 0:
		return fmt.Sprintf("%s, %s; a cell is %s", m.Buffer, Extents(v.Covers), cell)
	case v.IsVector():
		return fmt.Sprintf("Its first %s elements; a cell is %s", Extents(v.Covers), cell)
	}
	return fmt.Sprintf("Its top left %s; a cell is %s", Extents(v.Covers), cell)
}

// Legend returns the meaning of each kind of cell that the map has.
func (m *Map) Legend() []Key {
	var cells string
	for _, v := range m.Views {
		cells += strings.Join(v.Rows, "")
	}
	return slices.DeleteFunc(slices.Clone(legend), func(k Key) bool { return !strings.ContainsRune(cells, rune(k.Cell)) })
}

// Extents words a shape: "70×45", or "1,048,576" for a vector.
func Extents(shape []int64) string {
	if len(shape) == 1 {
		return humanize.Comma(shape[0])
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", "×")
}
