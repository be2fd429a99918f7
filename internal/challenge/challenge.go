// Package challenge reads the folders that define what contestants compute.
// docs/challenges.md describes their format.
package challenge

import (
	"slices"

	"github.com/warpcup/warpcup/internal/formula"
	"github.com/warpcup/warpcup/internal/report"
)

// Challenge is everything needed to judge an entry. It travels as JSON with each job.
type Challenge struct {
	Name string `json:"name"`
	// Version changes with the manifest, the reference and the baseline's source, and with nothing else.
	Version string `json:"version"`
	Manifest
	// ReferencePTX is empty for an organiser's folder, until a runner has made the challenge ready.
	ReferencePTX string `json:"reference_ptx"`
	// Texts are for people and for the compiler, and travel with no job.
	Texts `json:"-"`
	// BaselineSource is baseline.cu, a host function solve, where Baseline.FromSource holds.
	BaselineSource string `json:"baseline_source,omitempty"`
	// Kin are the catalog's other challenges that take the same arguments but for their types. They are no part of the version.
	Kin []Kin `json:"kin,omitempty"`
}

// Manifest is the content of challenge.toml.
type Manifest struct {
	Title   string `toml:"title" json:"title"`
	Summary string `toml:"summary" json:"summary"`
	// Ranked names the sizes, in the order in which a kernel takes them.
	Ranked Size `toml:"ranked_size" json:"ranked_size"`
	// RankedOnCPU takes its place on the CPU device, unless it is nil.
	RankedOnCPU Size `toml:"ranked_size_on_cpu" json:"ranked_size_on_cpu,omitempty"`
	// Tests are checked in this order before the ranked size, on both devices.
	Tests  []Size `toml:"test_sizes" json:"test_sizes,omitempty"`
	Layout Layout `toml:"layout" json:"layout,omitempty"`
	// Libraries are allowed in entries.
	Libraries     []Library     `toml:"libraries" json:"libraries,omitempty"`
	HostFunctions HostFunctions `toml:"host_functions" json:"host_functions,omitzero"`
	Buffers       []Buffer      `toml:"buffers" json:"buffers"`
	// Tolerance is in units of the output type's epsilon times an output's scale.
	Tolerance  formula.Formula `toml:"tolerance" json:"tolerance"`
	Operations formula.Formula `toml:"operations" json:"operations"`
	Bytes      formula.Formula `toml:"bytes" json:"bytes"`
	Reference  Reference       `toml:"reference" json:"reference"`
	Baseline   *Baseline       `toml:"baseline" json:"baseline,omitempty"`
	// MantissaBits is the precision that entries are held to, where that is less than the first output's type has.
	MantissaBits int `toml:"mantissa_bits" json:"mantissa_bits,omitempty"`
	// SkipProbes are those that give a right answer to this challenge.
	SkipProbes []Probe `toml:"skip_probes" json:"skip_probes,omitempty"`
}

// Reference is the launch shape of the kernel "reference" in reference.cu.
type Reference struct {
	Block []formula.Formula `toml:"block" json:"block"`
	Grid  []formula.Formula `toml:"grid" json:"grid"`
}

// Layout is how an entry finds every buffer of two extents in memory. The zero value is RowMajor.
type Layout string

// The layouts. The reference's is always RowMajor.
const (
	RowMajor    Layout = "row_major"
	ColumnMajor Layout = "column_major"
)

// Library is one that comes with the toolkit and that a challenge may allow in entries.
type Library string

// The libraries.
const (
	CUB    Library = "cub"
	Thrust Library = "thrust"
)

// HostFunctions holds the names of the sizes in the order in which each host function takes them. Nil is the ranked size's order.
type HostFunctions struct {
	Solve    []string `toml:"solve" json:"solve,omitempty"`
	Solution []string `toml:"solution" json:"solution,omitempty"`
}

// HostFunctionNames are LeetGPU's and Tensara's, in order of choice.
var HostFunctionNames = []string{"solve", "solution"}

// SizeOrder returns the names of the sizes in the order in which the host function, "solve" or "solution", takes them.
func (m *Manifest) SizeOrder(function string) []string {
	switch {
	case function == "solve" && m.HostFunctions.Solve != nil:
		return m.HostFunctions.Solve
	case function == "solution" && m.HostFunctions.Solution != nil:
		return m.HostFunctions.Solution
	}
	return m.Ranked.Names()
}

// ByColumns reports whether an entry that asks for nothing else finds the buffer column-major.
func (m *Manifest) ByColumns(b Buffer) bool { return m.Layout == ColumnMajor && len(b.Shape) == 2 }

// RankedOn returns the size at which a kind of device ranks entries.
func (m *Manifest) RankedOn(kind report.DeviceKind) Size {
	if kind == report.CPU && m.RankedOnCPU != nil {
		return m.RankedOnCPU
	}
	return m.Ranked
}

// Exact reports whether outputs must equal the reference's, which then gives no scales.
func (m *Manifest) Exact() bool { return m.Tolerance == "0" }

// Inputs returns the buffers that an entry reads, in order.
func (m *Manifest) Inputs() []Buffer {
	return slices.DeleteFunc(slices.Clone(m.Buffers), func(b Buffer) bool { return b.Role != Input })
}

// FirstOutput returns the index of the first buffer that an entry writes, or -1.
func (m *Manifest) FirstOutput() int {
	return slices.IndexFunc(m.Buffers, func(b Buffer) bool { return b.Role == Output })
}

// Bulk returns the index of the buffer that a plain kernel gives a thread for each element: the first
// output, unless an input dwarfs it at the ranked size, as in a reduction.
func (m *Manifest) Bulk() int {
	const dwarfs = 16
	bulk := m.FirstOutput()
	problem, _ := m.At(m.Ranked) // a manifest that fails here is never loaded
	for i, shape := range problem.Shapes {
		if Elements(shape) >= dwarfs*Elements(problem.Shapes[bulk]) {
			bulk = i
		}
	}
	return bulk
}
