package challenge

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/report"
)

// fault is a key of a manifest whose value breaks a rule.
type fault struct {
	// key is dotted, with an index from 0 after the name of a list: "layout", "buffers.1.type", "test_sizes.2". It may be absent.
	key string
	// reason is a whole message, which names the key.
	reason string
}

// faults collects what is wrong with one table of a manifest.
type faults struct {
	// table starts each key, and subject each reason.
	table, subject string
	found          []fault
}

func (f *faults) unless(holds bool, key, format string, args ...any) {
	if !holds {
		f.found = append(f.found, fault{f.table + key, f.subject + fmt.Sprintf(format, args...)})
	}
}

func oneOf[T ~string](f *faults, key, what string, value T, allowed ...T) {
	quoted := make([]string, len(allowed))
	for i, a := range allowed {
		quoted[i] = strconv.Quote(string(a))
	}
	f.unless(slices.Contains(allowed, value), key, "the %s is %q and must be %s", what, value, english.WordSeries(quoted, "or"))
}

// faults returns the values that break a rule. Formulas of the sizes are left to validateFormulas.
func (m *Manifest) faults() []fault {
	var f faults
	f.unless(m.MantissaBits == 0 || fewestBits < m.MantissaBits && m.MantissaBits <= F64.Bits(), "mantissa_bits",
		"mantissa_bits must be from %d to %d", fewestBits+1, F64.Bits())
	for i, probe := range m.SkipProbes {
		oneOf(&f, fmt.Sprintf("skip_probes.%d", i), "probe", probe, Probes...)
	}
	if m.Layout != "" {
		oneOf(&f, "layout", "layout", m.Layout, RowMajor, ColumnMajor)
	}
	for i, library := range m.Libraries {
		oneOf(&f, fmt.Sprintf("libraries.%d", i), "library", library, CUB, Thrust)
	}
	names := m.Ranked.Names()
	for i, size := range m.Tests {
		f.unless(slices.Equal(size.Names(), names), fmt.Sprintf("test_sizes.%d", i),
			"the test size %s must name the sizes of ranked_size, in order: %s", size, report.List(names))
	}
	for _, function := range HostFunctionNames {
		f.unless(slices.Equal(slices.Sorted(slices.Values(m.SizeOrder(function))), slices.Sorted(slices.Values(names))),
			"host_functions."+function, "%s must name each size of ranked_size once: %s", function, report.List(names))
	}
	for i, b := range m.Buffers {
		f.found = append(f.found, b.faults(i)...)
	}
	return append(f.found, m.baselineFaults()...)
}

func (b Buffer) faults(index int) []fault {
	f := faults{table: fmt.Sprintf("buffers.%d.", index), subject: "buffer " + b.Name + ": "}
	oneOf(&f, "type", "type", b.Type, F16, F32, F64, I32)
	oneOf(&f, "role", "role", b.Role, Input, Output)
	switch {
	case b.Role == Input && b.Type == I32:
		oneOf(&f, "distribution", "distribution of an i32", b.Distribution, Below, SmallIntegers)
	case b.Role == Input:
		oneOf(&f, "distribution", "distribution", b.Distribution, Uniform, SmallIntegers)
	}
	if b.Spread != "" {
		oneOf(&f, "spread", "spread", b.Spread, Rows, Columns)
		f.unless(b.Type != I32, "spread", "an i32 cannot be spread")
	}
	f.unless((b.Limit != "") == (b.Distribution == Below), "limit", "a limit and the distribution %q go together", Below)
	f.unless(b.Amplitude == "" || b.Distribution == Uniform, "amplitude", "only the distribution %q has an amplitude", Uniform)
	// Within these, no input of a spread sample overflows or loses a bit.
	least, most := -32, 32
	if b.Type == F16 {
		least, most = -4, 8
	}
	exponent, isPower := b.AmplitudeExponent()
	f.unless(isPower && least <= exponent && exponent <= most, "amplitude",
		"the amplitude is %q and must be a power of two from 2^%d to 2^%d, written as a number such as 8 or 0.25", b.Amplitude, least, most)
	f.unless(!b.StartsAtZero || b.Role == Output, "starts_at_zero", "only an output starts at zero")
	return f.found
}

func (m *Manifest) baselineFaults() []fault {
	b, f := m.Baseline, faults{table: "baseline."}
	switch {
	case b == nil:
	case b.Library != CuBLAS:
		f.unless(b.Library != "", "library", "the baseline needs a library: %q, %q, or a name for baseline.cu", CuBLAS, PlainCopy)
		f.unless(b.Routine == "", "routine", "only the library %q has a routine", CuBLAS)
	case routines[b.Routine] == "":
		oneOf(&f, "routine", "routine", b.Routine, slices.Sorted(maps.Keys(routines))...)
	default:
		f.unless(m.isProductOf(routines[b.Routine]), "routine", "%s needs three sizes, such as m, n and k, and three buffers of %s: "+
			"the inputs [m, k] and [k, n], and the output [m, n]", b.Routine, routines[b.Routine])
	}
	return f.found
}

// isProductOf reports whether the buffers and sizes are those of a matrix product in the type.
func (m *Manifest) isProductOf(t Type) bool {
	names := m.Ranked.Names()
	if len(names) != 3 || len(m.Buffers) != 3 || m.FirstOutput() != 2 {
		return false
	}
	for i, axes := range [3][2]int{{0, 2}, {2, 1}, {0, 1}} {
		b := m.Buffers[i]
		if b.Type != t || len(b.Shape) != 2 || string(b.Shape[0]) != names[axes[0]] || string(b.Shape[1]) != names[axes[1]] {
			return false
		}
	}
	return true
}
