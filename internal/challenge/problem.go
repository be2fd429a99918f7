package challenge

import (
	"errors"
	"fmt"

	"github.com/warpcup/warpcup/internal/formula"
	"github.com/warpcup/warpcup/internal/plan"
)

// maxElements keeps the byte counts of all buffers within 64 bits.
const maxElements = 1 << 48

// Problem is a challenge's formulas worked out at one size.
type Problem struct {
	Size Size
	// Shapes holds the extents of each buffer, in the manifest's order.
	Shapes [][]int64
	// Limits holds, for each buffer, what its values stay below if its distribution is Below, and else 0.
	Limits     []int64
	Tolerance  float64
	Operations float64
	Bytes      float64
	Reference  plan.Shape
}

// At works the manifest's formulas out at a size.
func (m *Manifest) At(size Size) (Problem, error) {
	var errs []error
	number := func(field string, f formula.Formula) float64 {
		value, err := f.Float(size.Value)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", field, err))
		}
		return value
	}
	extents := func(field string, formulas []formula.Formula) []int64 {
		values, err := positive(formulas, size)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", field, err))
		}
		return values
	}

	p := Problem{
		Size:       size,
		Tolerance:  number("tolerance", m.Tolerance),
		Operations: number("operations", m.Operations),
		Bytes:      number("bytes", m.Bytes),
		Reference:  plan.Shape{Block: plan.Dim3{1, 1, 1}, Grid: plan.Dim3{1, 1, 1}},
	}
	copy(p.Reference.Block[:], extents("reference.block", m.Reference.Block))
	copy(p.Reference.Grid[:], extents("reference.grid", m.Reference.Grid))
	for _, b := range m.Buffers {
		p.Shapes = append(p.Shapes, extents("the shape of "+b.Name, b.Shape))
		limit, err := b.limitAt(size)
		if err != nil {
			errs = append(errs, fmt.Errorf("the limit of %s: %w", b.Name, err))
		}
		p.Limits = append(p.Limits, limit)
	}
	if len(errs) > 0 {
		return Problem{}, errs[0]
	}
	return p, nil
}

func positive(formulas []formula.Formula, size Size) ([]int64, error) {
	if len(formulas) == 0 || len(formulas) > 3 {
		return nil, errors.New("it needs one to three extents")
	}
	values := make([]int64, len(formulas))
	product := 1.0
	for i, f := range formulas {
		value, err := f.Int(size.Value)
		if err != nil {
			return nil, err
		}
		if value < 1 {
			return nil, fmt.Errorf("%q is %d and must be at least 1", f, value)
		}
		values[i] = value
		product *= float64(value)
	}
	if product > maxElements {
		return nil, errors.New("it is too large")
	}
	return values, nil
}

// Elements returns how many elements a buffer of the shape has.
func Elements(shape []int64) int64 {
	count := int64(1)
	for _, extent := range shape {
		count *= extent
	}
	return count
}

// BufferBytes returns the length of all of an entry's buffers together.
func (m *Manifest) BufferBytes(p Problem) (bytes int64) {
	for i, b := range m.Buffers {
		bytes += b.Type.Bytes() * Elements(p.Shapes[i])
	}
	return bytes
}
