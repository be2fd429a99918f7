// Package ptx parses PTX, the assembly language of CUDA.
//
// It knows the grammar and no instruction, so it accepts whatever ptxas does and
// leaves the meaning of opcodes to a device. The text is untrusted: time and
// memory are linear in its length, whatever sizes it declares.
package ptx

import (
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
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

// StaticShared returns the bytes of static shared memory that a kernel uses.
func (m *Module) StaticShared(f *Function) int64 {
	var bytes int64
	for _, v := range m.Uses(f, Shared) {
		if !v.Extern {
			bytes = v.Place(bytes) + v.Bytes()
		}
	}
	return bytes
}

// Reach returns f and then the functions that it may call, in order of first use.
func (m *Module) Reach(f *Function) []*Function {
	reached := []*Function{f}
	seen := map[*Function]bool{f: true}
	pointed := m.Pointed
	for i := 0; i < len(reached); i++ {
		add := func(callee *Function) {
			if !seen[callee] {
				seen[callee] = true
				reached = append(reached, callee)
			}
		}
		reached[i].eachName(func(in *Instruction, name string) {
			if callee := m.functions[name]; callee != nil && !callee.Kernel && in.Variable(name) == nil {
				add(callee)
			}
		})
		for indirect := reached[i].callsIndirectly(); indirect && len(pointed) > 0; pointed = pointed[1:] {
			add(pointed[0])
		}
	}
	return reached
}

// Uses returns the variables of a space that f or a function that it calls
// names, in order of first use.
func (m *Module) Uses(f *Function, space Space) []*Variable {
	var used []*Variable
	seen := map[*Variable]bool{}
	for _, reached := range m.Reach(f) {
		reached.eachName(func(in *Instruction, name string) {
			if v := in.Variable(name); v != nil && v.Space == space && !seen[v] {
				seen[v] = true
				used = append(used, v)
			}
		})
	}
	return used
}

// SynchronisesGrid reports whether a kernel reads the registers in which a
// cooperative launch puts the address of the grid's barrier.
func (m *Module) SynchronisesGrid(f *Function) bool {
	reads := false
	for _, reached := range m.Reach(f) {
		reached.eachName(func(_ *Instruction, name string) { reads = reads || name == "%envreg1" || name == "%envreg2" })
	}
	return reads
}

func (f *Function) eachName(visit func(*Instruction, string)) {
	for i := range f.Body {
		eachName(f.Body[i].Operands, func(name string) { visit(&f.Body[i], name) })
	}
}

func eachName(operands []Operand, visit func(string)) {
	for _, o := range operands {
		if o.Name != "" {
			visit(o.Name)
		}
		eachName(o.Elements, visit)
	}
}

// Position is an instruction's place in a module.
type Position struct {
	Function *Function
	Index    int
}

// Sources yields the path of each file that a kernel has code from, inlined or called, with the first such instruction.
func (m *Module) Sources(kernel *Function) iter.Seq2[string, Position] {
	return func(yield func(string, Position) bool) {
		tried, named := map[*location]bool{}, map[int]bool{}
		for _, f := range m.Reach(kernel) {
			for i := range f.Body {
				for at := f.Body[i].location; at != nil && !tried[at]; at = at.inlinedAt {
					if !named[at.file] && !yield(m.files[at.file], Position{f, i}) {
						return
					}
					tried[at], named[at.file] = true, true
				}
			}
		}
	}
}

// SourceLine returns the line of the file with the given base name that
// instruction i of f was compiled from, or 0. Code inlined from a header counts
// as its call, and code with no line of its own as the instruction before it.
func (m *Module) SourceLine(f *Function, i int, file string) int {
	_, line := m.SourcePlace(f, i, func(name string) bool { return path.Base(strings.ReplaceAll(name, `\`, "/")) == file })
	return line
}

// Files returns the paths of the line table, in its order.
func (m *Module) Files() (paths []string) {
	for _, number := range slices.Sorted(maps.Keys(m.files)) {
		paths = append(paths, m.files[number])
	}
	return paths
}

// SourcePlace is SourceLine for whichever of several files comes first.
func (m *Module) SourcePlace(f *Function, i int, wanted func(path string) bool) (path string, line int) {
	tried := map[*location]bool{}
	for ; i >= 0; i-- {
		for at := f.Body[i].location; at != nil && !tried[at]; at = at.inlinedAt {
			tried[at] = true
			if at.line > 0 && wanted(m.files[at.file]) {
				return m.files[at.file], at.line
			}
		}
	}
	return "", 0
}
