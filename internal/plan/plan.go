// Package plan describes the work that a device runs: launches, with their
// shapes and arguments, and the memsets and copies between them.
package plan

import (
	"encoding/binary"
	"fmt"
)

// Dim3 is the x, y and z of a block or a grid, or of a position in one.
type Dim3 [3]int64

// Count returns x·y·z. It cannot overflow for a shape within a device's Limits.
func (d Dim3) Count() int64 { return d[0] * d[1] * d[2] }

func (d Dim3) String() string { return fmt.Sprintf("(%d, %d, %d)", d[0], d[1], d[2]) }

// Address is a place in a device's global memory.
type Address uint64

// Arg is the little-endian bytes of one kernel parameter.
type Arg []byte

// Pointer returns the argument that points to a.
func Pointer(a Address) Arg { return Int(int64(a), 8) }

// Int returns an integer argument that is width bytes wide.
func Int(v int64, width int) Arg {
	return binary.LittleEndian.AppendUint64(nil, uint64(v))[:width]
}

// Uint returns the value of an integer or pointer argument.
func (a Arg) Uint() uint64 {
	var wide [8]byte
	copy(wide[:], a)
	return binary.LittleEndian.Uint64(wide[:])
}

// Shape is how a kernel is launched. Grid counts blocks, not threads.
type Shape struct {
	Grid  Dim3
	Block Dim3
	// Shared is the dynamic shared memory of a block, in bytes.
	Shared int64
}

// Launch is one call of a kernel, named by its symbol in the module.
type Launch struct {
	Kernel string
	Shape
	Args []Arg
	Manner
}

// Manner is what a host function may ask of a launch beyond its shape. The zero value asks nothing.
type Manner struct {
	// Cooperative has all blocks on the device at once. A kernel that calls grid.sync() always is.
	Cooperative bool
	// Cluster is the blocks of a cluster, unless it is zero.
	Cluster Dim3
	// LargeClusters allows more than the eight blocks in a cluster that every GPU takes.
	LargeClusters bool
	// Early lets the kernel start before the one ahead of it has ended.
	Early bool
	// Carveout is the share of L1, in per cent, that the kernel prefers as shared memory, plus one.
	Carveout int32
}

// Area is Rows runs of Width bytes, whose starts are Pitch apart.
type Area struct {
	Start              Address
	Width, Rows, Pitch int64
}

// Run returns the area of so many bytes in a row.
func Run(start Address, bytes int64) Area { return Area{start, bytes, 1, bytes} }

// Row returns the start of a row.
func (a Area) Row(row int64) Address { return a.Start + Address(row*a.Pitch) }

// Span returns the bytes from the area's first to its last.
func (a Area) Span() int64 { return (a.Rows-1)*a.Pitch + a.Width }

// Set gives every byte of an area one value.
type Set struct {
	To    Area
	Value byte
}

// Copy copies between two areas of the same width and rows.
type Copy struct{ To, From Area }

// Upload copies to an area from the host, where its rows lie side by side.
type Upload struct {
	To   Area
	Data []byte
}

// Step is a Launch, a Set, a Copy or an Upload.
type Step interface{ isStep() }

func (Launch) isStep() {}
func (Set) isStep()    {}
func (Copy) isStep()   {}
func (Upload) isStep() {}

// Plan is steps that run in order and are timed together.
type Plan []Step

// Launches returns the steps that are.
func (p Plan) Launches() []Launch {
	var launches []Launch
	for _, step := range p {
		if launch, ok := step.(Launch); ok {
			launches = append(launches, launch)
		}
	}
	return launches
}
