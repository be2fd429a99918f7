// Package ptx parses PTX, the assembly language of CUDA.
//
// It knows the grammar and no instruction, so it accepts whatever ptxas does and
// leaves the meaning of opcodes to a device. The text is untrusted: time and
// memory are linear in its length, whatever sizes it declares.
package ptx

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/warpcup/warpcup/internal/plan"
)

// SyntaxError says where the text stops being PTX, in words for a contestant.
type SyntaxError struct {
	Line    int
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// ASCII returns the text as NVIDIA's assemblers want it: they refuse any other
// character, even in a comment, and a last line with no end.
func ASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return '?'
		}
		return r
	}, text) + "\n"
}

// Module is one PTX file.
type Module struct {
	// Version is the language version, "8.0", and Target the architecture, "sm_90a".
	Version string
	Target  string
	// AddressBits is the width of a pointer: 64 unless .address_size says 32.
	AddressBits int
	// Functions are the kernels and device functions that have a body, in file order.
	Functions []*Function
	// Globals are the .global and .const variables of every scope, in file order.
	Globals []*Variable
	// Pointed are the device functions whose address is taken, which a call through a pointer may reach.
	Pointed []*Function

	// functions also holds those that are only declared.
	functions map[string]*Function
	files     map[int]string
}

// Function is a kernel (.entry) or a device function (.func).
type Function struct {
	Name   string
	Line   int
	Kernel bool
	// Number tells it from the module's other functions.
	Number int
	// Defined is false for a prototype.
	Defined bool
	Params  []Param
	Results []Param
	// MaxThreads is .maxntid and RequiredThreads .reqntid; each is all zero when absent.
	MaxThreads      plan.Dim3
	RequiredThreads plan.Dim3
	Advice
	// Clustered says that the kernel asks to be launched in clusters of blocks.
	Clustered bool
	// Body is the instructions of all its scopes, in order.
	Body []Instruction
}

// Param is a parameter of a function: a variable in the .param or .reg space.
type Param = Variable

// Kernels returns the module's kernels in file order.
func (m *Module) Kernels() []*Function {
	var kernels []*Function
	for _, f := range m.Functions {
		if f.Kernel {
			kernels = append(kernels, f)
		}
	}
	return kernels
}

// Function returns the function that is defined or declared under the name, or nil.
func (m *Module) Function(name string) *Function { return m.functions[name] }

// HasGlobals reports whether the module declares a .global or .const variable.
func (m *Module) HasGlobals() bool { return len(m.Globals) > 0 }
