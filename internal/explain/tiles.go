package explain

import (
	"fmt"
	"maps"
	"slices"

	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// floatBytes is the width of the type that kernels keep most values in, whatever their buffers hold.
const floatBytes = 4

// Launch is how a kernel was started. Code may be nil.
type Launch struct {
	plan.Shape
	Code *ptx.Function
}

// readsY reports whether the kernel looks at threadIdx.y. Unknown code may.
func (l Launch) readsY() bool {
	return l.Code == nil || slices.ContainsFunc(l.Code.Body, func(in ptx.Instruction) bool {
		return slices.ContainsFunc(in.Operands, func(o ptx.Operand) bool { return o.Name == "%tid.y" })
	})
}

// sharedTile is a shared matrix that a block fills in even steps, each thread at its own place in a step.
type sharedTile struct {
	// size and block are along the launch's x and y, and stride is the bytes between neighbours along each.
	size, block plan.Dim3
	stride      [2]int64
}

// WrongBlock returns a finding if the kernel's shared tiles are all made for another block than the launch's.
// It is evidence from the code alone, so it is for an entry that has failed.
func (l Launch) WrongBlock(output Array) []report.Finding {
	stores, loads := sharedAccesses(l.Code)
	var tiles []sharedTile
	unfilled := false
	for _, array := range slices.SortedFunc(maps.Keys(stores), func(a, b *ptx.Variable) int { return a.Line - b.Line }) {
		t, ok := tileOf(array, stores[array])
		if !ok || len(tiles) > 0 && t.block != tiles[0].block {
			return nil
		}
		tiles = append(tiles, t)
		unfilled = unfilled || slices.ContainsFunc(loads[array], func(load address) bool { return !t.fills(load, l.Block) })
	}
	if len(tiles) == 0 || len(output.Shape) != 2 {
		return nil
	}
	t := tiling{tile: tiles[0].size, block: tiles[0].block}
	effect := "it fills only part of each tile in shared memory, and reads the rest unset"
	if l.Block[0] > t.block[0] || l.Block[1] > t.block[1] {
		effect = "its threads reach past the edge of each tile in shared memory"
	} else if !unfilled {
		return nil
	}

	var grid string
	across, down := divideUp(output.Shape[1], t.tile[0]), divideUp(output.Shape[0], t.tile[1])
	if l.Grid[0]*l.Grid[1] != across*down {
		grid = " and a grid (global_size) with one block for each tile"
		if across == down {
			grid = fmt.Sprintf(" and the grid (global_size) %s", plan.Dim3{across, down, l.Grid[2]})
		}
	}
	return l.wordWrongBlock(t, false, effect, grid)
}

// tileOf reads an array's shape from the stores to it, each at [threadIdx.y + i][threadIdx.x + j] or the reverse.
func tileOf(array *ptx.Variable, stores []address) (sharedTile, bool) {
	t := sharedTile{stride: stores[0].thread, size: plan.Dim3{1, 1, 1}, block: plan.Dim3{1, 1, 1}}
	// A compiler declares every array as bytes, but aligns it to its elements.
	width := int64(floatBytes)
	if least := min(t.stride[0], t.stride[1]); least == array.Align && (least == floatBytes/2 || least == 2*floatBytes) {
		width = least
	}
	along := slices.Index(t.stride[:], width)
	pitch := max(t.stride[0], t.stride[1])
	if along < 0 || pitch <= width || pitch%width != 0 || array.Bytes() == 0 || array.Bytes()%pitch != 0 {
		return t, false
	}
	t.size[1-along] = array.Bytes() / pitch
	t.size[along] = unpadded(pitch/width, t.size[1-along])

	places, steps := map[[2]int64]bool{}, [2]map[int64]bool{{}, {}}
	for _, store := range stores {
		if store.thread != t.stride {
			return t, false
		}
		place := t.place(store.offset)
		places[place], steps[0][place[0]], steps[1][place[1]] = true, true, true
	}
	for axis, starts := range steps {
		count := int64(len(starts))
		t.block[axis] = t.size[axis] / count
		for step := range count {
			if t.size[axis]%count != 0 || !starts[step*t.block[axis]] {
				return t, false
			}
		}
	}
	return t, len(places) == len(steps[0])*len(steps[1])
}

// unpadded takes off the few columns that are added to a tile against bank conflicts.
func unpadded(columns, rows int64) int64 {
	const mostPadding = 4
	if columns >= rows && columns <= rows+mostPadding {
		return rows
	}
	return columns &^ 1
}

// place returns the x and y of the element at an offset in bytes.
func (t sharedTile) place(offset int64) [2]int64 {
	if t.stride[0] < t.stride[1] {
		return [2]int64{offset % t.stride[1] / t.stride[0], offset / t.stride[1]}
	}
	return [2]int64{offset / t.stride[0], offset % t.stride[0] / t.stride[1]}
}

// fills reports whether a block stores the element that its last thread loads.
func (t sharedTile) fills(load address, block plan.Dim3) bool {
	place := t.place(load.offset + load.thread[0]*(block[0]-1) + load.thread[1]*(block[1]-1))
	return place[0]%t.block[0] < block[0] && place[1]%t.block[1] < block[1]
}
