package explain

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/warpcup/warpcup/internal/challenge"
)

// Array names a buffer. Its elements are counted row by row, whatever its layout.
type Array struct {
	Name  string
	Shape []int64
	// ColumnMajor is for two extents only.
	ColumnMajor bool
}

// position returns the indices of the element at offset i, which may be past the end.
func (a Array) position(i int) []int64 {
	indices := make([]int64, len(a.Shape))
	rest := int64(i)
	for axis := len(a.Shape) - 1; axis > 0; axis-- {
		indices[axis] = rest % a.Shape[axis]
		rest /= a.Shape[axis]
	}
	indices[0] = rest
	return indices
}

// element returns "C[3][7]".
func (a Array) element(i int) string { return a.subscripted(a.position(i)) }

// elementInMemory names the element at an offset from the buffer's start, which may be past the end.
func (a Array) elementInMemory(offset int) string {
	if a.ColumnMajor {
		return a.subscripted([]int64{int64(offset) % a.Shape[0], int64(offset) / a.Shape[0]})
	}
	return a.element(offset)
}

// indexAt returns the number of the element at an offset in memory.
func (a Array) indexAt(offset int) int {
	if a.ColumnMajor {
		rows, columns := a.matrix()
		return offset%int(rows)*int(columns) + offset/int(rows)
	}
	return offset
}

func (a Array) subscripted(indices []int64) string {
	text := a.Name
	for _, index := range indices {
		text += fmt.Sprintf("[%d]", index)
	}
	return text
}

// matrix views any shape as rows and columns.
func (a Array) matrix() (rows, columns int64) {
	last := len(a.Shape) - 1
	return challenge.Elements(a.Shape[:last]), a.Shape[last]
}

// tally counts the elements that share a fault.
type tally struct{ count, first int }

func (t *tally) add(i int) {
	if t.count == 0 {
		t.first = i
	}
	t.count++
}

// of returns "12 of the 1,024 elements of C".
func (t tally) of(a Array, total int) string {
	switch {
	case total == 1:
		return "the one element of " + a.Name
	case t.count == total:
		return fmt.Sprintf("all %s elements of %s", humanize.Comma(int64(total)), a.Name)
	}
	return fmt.Sprintf("%s of the %s elements of %s", humanize.Comma(int64(t.count)), humanize.Comma(int64(total)), a.Name)
}
