package ptx

import "strings"

// Instruction is one executable statement.
type Instruction struct {
	// Opcode has its modifiers: "ld.global.v4.f32".
	Opcode   string
	Operands []Operand
	// Guard is the predicate of @p, or of @!p with GuardNot; empty when there is none.
	Guard    string
	GuardNot bool
	Line     int

	index    int
	scope    *scope
	location *location
}

// Mnemonic splits the opcode into "ld" and "global", "v4", "f32".
func (in *Instruction) Mnemonic() (name string, modifiers []string) {
	words := strings.Split(in.Opcode, ".")
	return words[0], words[1:]
}

// OperandKind says which fields of an Operand count.
type OperandKind uint8

// The kinds of operand.
const (
	// Symbol is Name plus Value: a register, variable, label or function, or "_".
	Symbol OperandKind = iota
	// Integer is Value.
	Integer
	// Single and Double are literals with their IEEE bits in Value.
	Single
	Double
	// Memory is [Name+Value], where Name may be empty. Elements are the coordinates of a texture or tensor.
	Memory
	// Element is Name[Elements[0]].
	Element
	// Vector is {Elements}, List is (Elements), and Pair is Elements[0]|Elements[1].
	Vector
	List
	Pair
)

// Operand is an argument of an instruction, with its constant expressions evaluated.
type Operand struct {
	Kind OperandKind
	// Not marks !Name and Minus marks -Name.
	Not   bool
	Minus bool
	// Name keeps a component's suffix: "%tid.x".
	Name     string
	Value    int64
	Elements []Operand

	unsigned bool
}
