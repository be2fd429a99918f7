// Package simd holds the CPU device's loops over the lanes of a register.
//
// Lanes come in chunks of eight, of 32 bits (narrow) or 64 bits (wide) each. A
// source is read through a table, so equal chunks are stored once and a value
// that all lanes share takes one chunk. Nothing here checks bounds: the engine
// has done so for a whole instruction before it calls.
package simd

import "unsafe"

//go:generate go run -C gen . -out avx2_amd64.s

// Chunk is the number of lanes that are handled together.
const Chunk = 8

// Source is an input of a loop. Its chunk i starts at lane Table[i] of Data.
type Source struct {
	Data  unsafe.Pointer
	Table *uint32
	Wide  bool
}

// Operands describe one run of a loop. Dst is Chunks consecutive chunks, at
// least one. It overlaps no source, unless it is that source chunk for chunk.
type Operands struct {
	Dst     unsafe.Pointer
	Wide    bool
	Chunks  int
	A, B, C Source
}

// Loop applies one operation to every lane.
type Loop func(*Operands)

// Op names an operation that may have a loop of its own. Its sources and its
// result have one width, except in Widen, and a result that is not a number is
// NaN32 or NaN64.
type Op uint8

// The operations. FTZ flushes subnormal inputs and results to zero.
const (
	None Op = iota
	Copy32
	Copy64
	AddInt32
	AddInt64
	SubInt32
	SubInt64
	MulInt32
	And32
	Or32
	Xor32
	Abs32
	Abs64
	Add32
	Add64
	Sub32
	Sub64
	Mul32
	Mul64
	FMA32
	FMA64
	AddFTZ
	SubFTZ
	MulFTZ
	FMAFTZ
	// Widen converts a float32 to a float64.
	Widen
	opCount
)

// Fetch fills chunks of dst from memory, at byte offsets from src.
type Fetch func(dst, src unsafe.Pointer, offsets *int32, chunks int)

// Spread says how the lanes of each chunk lie in memory.
type Spread uint8

// The spreads. Scattered has an offset for each lane, the others for each chunk.
const (
	Same Spread = iota
	Consecutive
	Scattered
	spreadCount
)

// Set is the loops for one kind of processor. All sets give the same bits.
type Set struct {
	// Loops is nil for an operation that is left to Map.
	Loops        [opCount]Loop
	Narrow, Wide [spreadCount]Fetch
}

// Portable returns the set that is written in Go.
func Portable() *Set {
	return &Set{
		Loops:  [opCount]Loop{Copy32: copyChunks[uint32], Copy64: copyChunks[uint64], FMA32: fuseSingles, FMA64: fuseDoubles},
		Narrow: [spreadCount]Fetch{fetchSame[uint32], fetchConsecutive[uint32], fetchScattered[uint32]},
		Wide:   [spreadCount]Fetch{fetchSame[uint64], fetchConsecutive[uint64], fetchScattered[uint64]},
	}
}

// Best returns the fastest set that this processor runs.
func Best() *Set {
	set := Portable()
	accelerate(set)
	return set
}
