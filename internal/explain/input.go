package explain

import (
	"bytes"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
)

// Input is one that the kernel was given.
type Input struct {
	Spec  challenge.Buffer
	Shape []int64
	// Values are row-major, and Transposed says that the kernel got them column-major, by an option or by the challenge's layout.
	Values     challenge.Values
	Transposed bool
}

// misread returns the matrix that a kernel sees when it takes the input's memory for the other layout.
func (in Input) misread() challenge.Values {
	if in.Transposed {
		return in.Values.Transposed(in.Shape[0], in.Shape[1])
	}
	return in.Values.Transposed(in.Shape[1], in.Shape[0])
}

// zeroOutside returns the values with zeros wherever the index along the axis is not in [from, to).
func (in Input) zeroOutside(axis int, from, to int64) challenge.Values {
	stride, count := challenge.Elements(in.Shape[axis+1:]), challenge.Elements(in.Shape)
	values := in.Values.Type.Make(count)
	for start := int64(0); start < count; start += stride * in.Shape[axis] {
		copy(values.Slice(start+from*stride, count).Bytes, in.Values.Slice(start+from*stride, start+to*stride).Bytes)
	}
	return values
}

// ChangedInput returns the finding for an input that a launch did not leave alone. Both lie as in memory.
func ChangedInput(a Array, got, want challenge.Values) []report.Finding {
	if bytes.Equal(got.Bytes, want.Bytes) {
		return nil
	}
	var changed tally
	for i := range got.Len() {
		if got.Bits(i) != want.Bits(i) {
			changed.add(i)
		}
	}
	return blame(report.KindInputModified,
		"the kernel overwrites %s, first %s; inputs are read-only, so check each store's pointer and index",
		changed.of(a, got.Len()), a.elementInMemory(changed.first))
}
