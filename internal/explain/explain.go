// Package explain compares what a kernel left in memory with what it should
// have, and words the difference. Its functions are pure.
//
// A cause is named only when it accounts for the output: each is a claim about
// the values or their places, and is tested before it is told.
package explain

import (
	"bytes"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
)

// Poison is the word that fills outputs and guard zones of float or int before a launch.
const Poison uint32 = 0x7FA5C0DE

// PoisonOf returns the word for any type. As floating point it is a signalling NaN, whose bits any arithmetic changes.
func PoisonOf(t challenge.Type) uint32 {
	switch t {
	case challenge.F16:
		return 0x7DA57DA5
	case challenge.F64:
		return 0x7FF5C0DE
	}
	return Poison
}

// PoisonedElement returns the bits of an element that still holds the poison.
func PoisonedElement(t challenge.Type) uint64 {
	return uint64(PoisonOf(t)) * (1<<32 + 1) >> (64 - 8*t.Bytes())
}

func isPoison(v challenge.Values, i int) bool { return v.Bits(i) == PoisonedElement(v.Type) }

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

func divideUp(a, b int64) int64 { return (a + b - 1) / b }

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

// ChangedInput returns the finding for an input that a launch did not leave alone. Both lie as in memory.
func ChangedInput(a Array, got, want challenge.Values) []report.Finding {
	if bytes.Equal(got.Bytes, want.Bytes) {
		return nil
	}
	var changed tally
	for i := range got.Len() {
		if got.Bits(i) != want.Bits(i) {
			changed.add(i)
		}
	}
	return []report.Finding{report.Errorf(report.KindInputModified, 0,
		"the kernel overwrites %s, first %s; inputs are read-only, so check each store's pointer and index",
		changed.of(a, got.Len()), a.elementInMemory(changed.first))}
}

// BrokenGuards returns the finding for writes to the poisoned zones on either side of a buffer.
func BrokenGuards(a Array, before, after challenge.Values) []report.Finding {
	const cure = "check the index, and that a guard stops the threads that lie beyond the data"
	for i := range after.Len() {
		if !isPoison(after, i) {
			return []report.Finding{report.Errorf(report.KindOutOfBounds, 0,
				"the kernel writes to %s, past the end of %s (%s); %s",
				a.elementInMemory(int(challenge.Elements(a.Shape))+i), a.Name, report.Extents(a.Shape), cure)}
		}
	}
	for i := range before.Len() {
		if !isPoison(before, i) {
			return []report.Finding{report.Errorf(report.KindOutOfBounds, 0,
				"the kernel writes to %s[%d], before the start of %[1]s; %[3]s", a.Name, i-before.Len(), cure)}
		}
	}
	return nil
}
