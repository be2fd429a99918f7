package hostcode

import (
	"bytes"
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"path"
	"slices"
)

// Span is machine code that comes from one line of a source file.
type Span struct {
	Start, End uint64
	File       string
	Line       int
}

// Lines tells where an executable's code comes from. Its spans are in order of address.
type Lines []Span

// LinesOf reads the line table of an executable that is linked at a fixed address, for the files that are wanted.
func LinesOf(executable []byte, wanted func(file string) bool) (Lines, error) {
	file, err := elf.NewFile(bytes.NewReader(executable))
	if err != nil {
		return nil, fmt.Errorf("reading an executable: %w", err)
	}
	data, err := file.DWARF()
	if err != nil {
		return nil, fmt.Errorf("reading an executable's line table: %w", err)
	}
	var lines Lines
	for units := data.Reader(); ; units.SkipChildren() {
		unit, err := units.Next()
		if err != nil {
			return nil, fmt.Errorf("reading an executable's line table: %w", err)
		}
		if unit == nil {
			break
		}
		table, _ := data.LineReader(unit)
		var previous, next dwarf.LineEntry
		for ; table != nil && table.Next(&next) == nil; previous = next {
			if previous.File != nil && !previous.EndSequence && previous.Address < next.Address && wanted(previous.File.Name) {
				lines = append(lines, Span{previous.Address, next.Address, path.Base(previous.File.Name), previous.Line})
			}
		}
	}
	slices.SortFunc(lines, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	return lines, nil
}

// find returns the span of the innermost call that has one, or the zero value.
func (l Lines) find(stack callStack) Span {
	for _, address := range stack {
		i, _ := slices.BinarySearchFunc(l, address, func(s Span, address uint64) int { return cmp.Or(cmp.Compare(s.End, address), -1) })
		if address != 0 && i < len(l) && l[i].Start <= address {
			return l[i]
		}
	}
	return Span{}
}
