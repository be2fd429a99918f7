package matrix

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
)

// Fit returns the size that follows from the matrices, which go by their buffers' names. Extents that none of them gives stay as they are.
// If they disagree, or check refuses the size, the doubtful ones are replaced by their other readings where those do better.
func Fit(c *challenge.Challenge, size challenge.Size, matrices map[string]*Matrix, check func(challenge.Size) error,
) (challenge.Size, error) {
	others := map[string]*Matrix{}
	for name, m := range matrices {
		others[name] = cmp.Or(m.other, m)
	}
	var first error
	for _, readings := range []map[string]*Matrix{matrices, others} {
		fitted, err := fit(c, size, readings)
		if err == nil {
			err = check(fitted)
		}
		if first = cmp.Or(first, err); err == nil {
			maps.Copy(matrices, readings)
			return fitted, nil
		}
	}
	return nil, first
}

func fit(c *challenge.Challenge, size challenge.Size, matrices map[string]*Matrix) (challenge.Size, error) {
	size = slices.Clone(size)
	// givers has the buffer that gave each extent first.
	givers := make([]string, len(size))
	for _, b := range c.Buffers {
		m := matrices[b.Name]
		for axis := 0; m != nil && axis < len(b.Shape); axis++ {
			i := slices.Index(size.Names(), strings.TrimSpace(string(b.Shape[axis])))
			switch {
			case i < 0:
			case givers[i] == "":
				size[i].Value, givers[i] = m.Shape[axis], b.Name
			case size[i].Value != m.Shape[axis]:
				other := matrices[givers[i]]
				return nil, m.errorAt(m.shapeLine, "%s is %s, so %s is %d, but %s in %s is %s, so it is %d; %[1]s must be %[9]s",
					b.Name, dimensions(m.Shape), size[i].Name, m.Shape[axis], givers[i], other.File, dimensions(other.Shape), size[i].Value,
					dimensions(b.Shape))
			}
		}
	}
	problem, err := c.At(size)
	if err != nil {
		return nil, err
	}
	for i, b := range c.Buffers {
		if m := matrices[b.Name]; m != nil {
			if err := m.check(b, problem.Shapes[i], problem.Limits[i], size); err != nil {
				return nil, err
			}
		}
	}
	return size, nil
}

func (m *Matrix) check(b challenge.Buffer, shape []int64, limit int64, size challenge.Size) error {
	if !slices.Equal(m.Shape, shape) {
		return m.errorAt(m.shapeLine, "%s is %s, and at %s it must be %s; give the sizes with --size",
			b.Name, dimensions(m.Shape), size, dimensions(shape))
	}
	for i := 0; limit > 0 && i < m.Values.Len(); i++ {
		if value := m.Values.At(i); value < 0 || value >= float64(limit) {
			return m.errorIn(i, "%s has %.0f, and its values must be from 0 to %d, below %s; --size changes that", b.Name, value, limit-1, b.Limit)
		}
	}
	return nil
}
