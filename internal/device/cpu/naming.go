package cpu

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"
	"github.com/ianlancetaylor/demangle"

	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/ptx"
)

// part names the bytes at an offset: "A[1024][0]", "tile[4][0]", "element 1024 of sums", or "total".
func (r *region) part(offset, bytes int64) string {
	if r.about.ColumnMajor {
		index, rows := floorDivide(offset, r.about.ElementBytes), r.about.Shape[0]
		column := floorDivide(index, rows)
		return fmt.Sprintf("%s[%d][%d]", r.name(), index-column*rows, column)
	}
	if r.variable == nil {
		return r.subscripted(floorDivide(offset, r.about.ElementBytes), r.about.Shape)
	}
	if a, ok := r.declared(); ok {
		first, last := floorDivide(offset, a.ElementBytes), floorDivide(offset+bytes-1, a.ElementBytes)
		if first == last {
			return r.subscripted(first, a.Extents)
		}
		return r.subscripted(first, a.Extents) + " to " + r.subscripted(last, a.Extents)
	}
	if !r.variable.Array && offset == 0 && bytes == r.variable.Bytes() {
		return r.name()
	}
	return r.elementsAt(offset, bytes)
}

func (r *region) subscripted(index int64, extents []int64) string {
	var subscripts string
	for axis := len(extents) - 1; axis > 0 && r.size > 0; axis-- {
		outer := floorDivide(index, extents[axis])
		subscripts = fmt.Sprintf("[%d]%s", index-outer*extents[axis], subscripts)
		index = outer
	}
	return fmt.Sprintf("%s[%d]%s", r.name(), index, subscripts)
}

// declared returns a variable's shape, if it has several dimensions and the source leaves no doubt of them.
func (r *region) declared() (entry.Array, bool) {
	if r.shape == nil {
		return entry.Array{}, false
	}
	a, ok := r.shape()
	return a, ok && len(a.Extents) > 1
}

// declaredShape looks a variable up in the source when a finding first needs it.
type declaredShape func() (entry.Array, bool)

func (mod *module) shapeOf(v *ptx.Variable) declaredShape {
	return sync.OnceValues(func() (entry.Array, bool) { return entry.FindArray(mod.text, sourceName(v), v.Bytes()) })
}

// elementBytes returns the size of a variable's elements as an access suggests it, or 0 if it is not to whole ones.
// A compiler declares every array as bytes, but aligns it to its elements.
func (r *region) elementBytes(offset, bytes int64) int64 {
	width := r.variable.Type.Bytes()
	if r.variable.Type == "b8" {
		width = max(min(bytes, r.variable.Align), min(bytes, wordBytes))
	}
	if !r.variable.Array || r.space == ptx.Parameter || bytes < width || offset%width != 0 || int64(r.size)%width != 0 {
		return 0
	}
	return width
}

func (r *region) elementsAt(offset, bytes int64) string {
	width := r.elementBytes(offset, bytes)
	if width == 0 {
		return r.bytesAt(offset, bytes)
	}
	// Any width but a float's is stated, as the array may have been reached through a pointer to another type.
	var size string
	if width != wordBytes {
		size = fmt.Sprintf("%d-byte ", width)
	}
	if bytes > width {
		return fmt.Sprintf("%selements %d to %d of %s", size, offset/width, (offset+bytes)/width-1, r.name())
	}
	return fmt.Sprintf("%selement %d of %s", size, offset/width, r.name())
}

func (r *region) bytesAt(offset, bytes int64) string {
	return fmt.Sprintf("%s at byte %d of %s", byteCount(bytes), offset, r.name())
}

// counted is whole in the elements that part counts: "tile (1,024 elements of 4 bytes in shared memory)".
func (r *region) counted(offset, bytes int64) string {
	if a, ok := r.declared(); ok {
		return fmt.Sprintf("%s (%s in %s memory)", r.name(), dimensions(a.Extents), r.space)
	}
	if r.variable == nil || r.elementBytes(offset, bytes) == 0 {
		return r.whole()
	}
	width := r.elementBytes(offset, bytes)
	elements := english.Plural(int(int64(r.size)/width), "element", "")
	return fmt.Sprintf("%s (%s of %s in %s memory)", r.name(), elements, byteCount(width), r.space)
}

func byteCount(bytes int64) string {
	if bytes == 1 {
		return "1 byte"
	}
	return fmt.Sprintf("%d bytes", bytes)
}

func floorDivide(a, b int64) int64 {
	if a < 0 {
		return (a+1)/b - 1
	}
	return a / b
}

// name returns a variable's name, or words for a thread's frame, in which the compiler has merged its arrays.
func (r *region) name() string {
	switch {
	case r.variable == nil:
		return r.about.Name
	case strings.HasPrefix(r.variable.Name, "__local_depot"):
		return "its local arrays"
	}
	return sourceName(r.variable)
}

// whole names the region with its size: "A (1024×1024)", or "tile (4096 bytes of shared memory)".
func (r *region) whole() string {
	if r.variable != nil {
		return fmt.Sprintf("%s (%s of %s memory)", r.name(), byteCount(int64(r.size)), r.space)
	}
	return fmt.Sprintf("%s (%s)", r.about.Name, dimensions(r.about.Shape))
}

func dimensions(shape []int64) string {
	extents := []string{"1"}
	for i, extent := range shape {
		extents = append(extents[:i], strconv.FormatInt(extent, 10))
	}
	return strings.Join(extents, "×")
}

// sourceName returns the name that a variable has in the contestant's source.
func sourceName(v *ptx.Variable) string {
	name := demangled(v.Name)
	if i := strings.LastIndex(name, "::"); i >= 0 {
		name = name[i+len("::"):]
	}
	return fmt.Sprintf("%.80s", name)
}

func functionName(f *ptx.Function) string { return fmt.Sprintf("%.80s", demangled(f.Name)) }

func demangled(name string) string {
	const longest = 1 << 12
	if len(name) > longest {
		return name
	}
	return demangle.Filter(name, demangle.MaxLength(12))
}
