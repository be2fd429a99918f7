package challenge

// Type is the type of a buffer's elements.
type Type string

// The types: IEEE floating point of three widths, and a signed integer.
const (
	F16 Type = "f16"
	F32 Type = "f32"
	F64 Type = "f64"
	I32 Type = "i32"
)

type traits struct {
	c                    string
	bytes                int64
	bits                 int
	epsilon, leastNormal float64
}

var (
	half    = traits{"half", 2, 11, 0x1p-11, 0x1p-14}
	single  = traits{"float", 4, 24, 0x1p-24, 0x1p-126}
	double  = traits{"double", 8, 53, 0x1p-53, 0x1p-1022}
	integer = traits{c: "int", bytes: 4}
)

// traits is asked for each element, so it is no map.
func (t Type) traits() *traits {
	switch t {
	case F16:
		return &half
	case F64:
		return &double
	case I32:
		return &integer
	}
	return &single
}

// Bytes returns the width of one element.
func (t Type) Bytes() int64 { return t.traits().bytes }

// C returns the type's name in CUDA C++.
func (t Type) C() string { return t.traits().c }

// Bits returns the length of the significand with its leading one, or 0 for an integer.
func (t Type) Bits() int { return t.traits().bits }

// Epsilon returns the unit roundoff, which is 0 for an integer.
func (t Type) Epsilon() float64 { return t.traits().epsilon }

// LeastNormal returns the magnitude below which rounding errors shrink no further. No scale counts as less.
func (t Type) LeastNormal() float64 { return t.traits().leastNormal }
