package ptx

// Space is a state space, without its dot.
type Space string

// The state spaces.
const (
	Register  Space = "reg"
	Parameter Space = "param"
	Global    Space = "global"
	Const     Space = "const"
	Shared    Space = "shared"
	Local     Space = "local"
	Texture   Space = "tex"
)

// Type is a fundamental type, without its dot: "u64", "f32", "b8".
type Type string

var typeBytes = map[Type]int64{
	"pred": 1,
	"b8":   1, "u8": 1, "s8": 1,
	"b16": 2, "u16": 2, "s16": 2, "f16": 2, "bf16": 2,
	"b32": 4, "u32": 4, "s32": 4, "f32": 4, "f16x2": 4, "bf16x2": 4,
	"b64": 8, "u64": 8, "s64": 8, "f64": 8,
	"b128":   16,
	"texref": 8, "samplerref": 8, "surfref": 8,
}

// Bytes returns the type's width, or 0 if no variable can have the type.
func (t Type) Bytes() int64 { return typeBytes[t] }

// Variable is one declared name, or the family of names of %r<8>.
type Variable struct {
	Name  string
	Line  int
	Space Space
	Type  Type
	// Vector is 2 for .v2, 4 for .v4, and otherwise 1.
	Vector int64
	Array  bool
	// Length counts the elements of all dimensions: 1 for a scalar, 0 for an array of unknown length.
	Length int64
	// Align is the alignment in bytes, declared or natural.
	Align int64
	// Family is 8 for %r<8>, which declares %r0 to %r7, and otherwise 0.
	Family int64
	Extern bool
	// Managed says that the host reaches it too.
	Managed bool
	// KernelParameter tells what the host passes from the .param variables of calls.
	KernelParameter bool
	// Values and Pointers are the initialiser. What they leave out is zero.
	Values   []InitialValue
	Pointers []InitialPointer

	// from is the index of the first instruction that can see the variable.
	from int
}

// InitialValue gives the scalar at Index its bits, in the variable's type.
type InitialValue struct {
	Index int64
	Bits  uint64
}

// InitialPointer gives the scalar at Index the address of a variable or a function.
type InitialPointer struct {
	Index  int64
	Symbol string
	Offset int64
	// Generic asks for a generic address and not one in the symbol's own space.
	Generic bool
	// Mask, unless 0, selects one byte of the address.
	Mask uint64
	// Inner is the symbol where a function declares it, and nil where the module does.
	Inner *Variable
}

// Bytes returns the variable's size.
func (v Variable) Bytes() int64 { return v.Type.Bytes() * max(v.Vector, 1) * v.Length }

// Place returns the first offset at or after free that suits the variable's alignment.
func (v Variable) Place(free int64) int64 { return (free + v.Align - 1) / v.Align * v.Align }
