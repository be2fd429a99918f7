// Package plan describes the work that a device runs: launches, with their
// shapes and arguments.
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
}

// Plan is launches that run in order and are timed together.
type Plan []Launch
