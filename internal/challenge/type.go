package challenge

import "math"

// Type is the type of a buffer's elements.
type Type string

// The types: IEEE floating point of three widths, and a signed integer.
const (
	F16 Type = "f16"
	F32 Type = "f32"
	F64 Type = "f64"
	I32 Type = "i32"
)

// The width of F32 in bytes, and its unit roundoff.
const (
	F32Bytes   = 4
	F32Epsilon = 1.0 / (1 << 24)
)

var types = map[Type]struct {
	c     string
	bytes int64
	bits  int
}{
	F16: {"half", 2, 11},
	F32: {"float", 4, 24},
	F64: {"double", 8, 53},
	I32: {"int", 4, 0},
}

// Bytes returns the width of one element.
func (t Type) Bytes() int64 { return types[t].bytes }

// C returns the type's name in CUDA C++.
func (t Type) C() string { return types[t].c }

// Bits returns the length of the significand with its leading one, or 0 for an integer.
func (t Type) Bits() int { return types[t].bits }

// Epsilon returns the unit roundoff, which is 0 for an integer.
func (t Type) Epsilon() float64 {
	if t == I32 {
		return 0
	}
	return math.Ldexp(1, -t.Bits())
}
