package matrix

import (
	"math"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/challenge"
)

// dimensionsIn returns what a first line would mean as dimensions, or nil. One number stands for a square.
func dimensionsIn(first []float64, extents int) (shape []int64) {
	if len(first) > max(extents, 2) {
		return nil
	}
	elements := 1.0
	for _, n := range first {
		if elements *= n; n < 1 || n > math.MaxInt32 || n != math.Trunc(n) || elements >= math.MaxInt64 {
			return nil
		}
		shape = append(shape, int64(n))
	}
	if len(shape) == 1 && extents == 2 {
		return append(shape, shape[0])
	}
	return shape
}

// findShape takes a text's numbers in. The first line gives dimensions if the rest bear it out, or are laid out otherwise.
func (m *Matrix) findShape(numbers []float64, extents int) error {
	first := m.rows[0]
	m.shapeLine = first.line
	shape := dimensionsIn(numbers[:first.count], extents)
	switch fits := shape != nil && challenge.Elements(shape) == int64(len(numbers)-first.count); {
	case fits && !m.stated && unlike(m.rows, first.count) < 0:
		return m.readBothWays(numbers, shape)
	case fits || shape != nil && len(m.rows) > 1 && (m.stated || standsApart(first, m.rows[1:], int(shape[len(shape)-1]))):
		return m.underDimensions(numbers, shape)
	}
	if m.doubtsFirstRow(numbers, shape) {
		m.note(first.line, "taken as data; if it is a heading, remove it, and if it gives dimensions, they do not fit the rest")
	}
	return m.asRows(numbers)
}

// readBothWays prefers dimensions, unless they leave one row, as in "1 2" over "3 4", in a file that we would not write so.
func (m *Matrix) readBothWays(numbers []float64, shape []int64) error {
	plain := *m
	plain.note(m.shapeLine, "taken as data; if it gives the dimensions, write them as %s", dimensions(append(shape, 1)[:2]))
	m.note(m.shapeLine, "taken as the dimensions %s; if it is data, put a line of dimensions above it", dimensions(shape))
	plainErr, err := plain.asRows(numbers), m.underDimensions(numbers, shape)
	if err != nil || plainErr != nil {
		return err
	}
	if shape[0] == 1 && extension(m.File) != ".dat" {
		*m, plain = plain, *m
	}
	m.other = &plain
	return nil
}

// unlike returns the index of the first row with another count, or -1.
func unlike(rows []row, count int) int {
	return slices.IndexFunc(rows, func(r row) bool { return r.count != count })
}

func (m *Matrix) asRows(numbers []float64) error {
	first := m.rows[0]
	if i := unlike(m.rows, first.count); i >= 0 {
		return m.errorAt(m.rows[i].line, "this row has %s, and the one on line %d has %d", values(m.rows[i].count), first.line, first.count)
	}
	return m.fill(numbers, int64(len(m.rows)), int64(first.count))
}

func (m *Matrix) underDimensions(numbers []float64, shape []int64) error {
	first, rest := m.rows[0], slices.Clone(m.rows[1:])
	m.rows, numbers = rest, numbers[first.count:]
	for i := range rest {
		rest[i].first -= first.count
	}
	// Values that are not in rows may stand any number to a line, the last being shorter.
	across := int(shape[len(shape)-1])
	inRows := len(rest) == int(shape[0]) || slices.ContainsFunc(rest[:len(rest)-1], func(r row) bool { return r.count == across })
	if len(shape) == 1 || !inRows {
		across = rest[0].count
	}
	complete := challenge.Elements(shape) == int64(len(numbers))
	if i := unlike(rest, across); i >= 0 && (i < len(rest)-1 || !complete) {
		return m.errorAt(rest[i].line, "this row has %s where %d are expected; line %d gives the dimensions %s",
			values(rest[i].count), across, first.line, dimensions(shape))
	}
	if !complete {
		return m.errorAt(first.line, "the dimensions %s call for %s, and there are %d, on %s",
			dimensions(shape), values(int(challenge.Elements(shape))), len(numbers), english.Plural(len(rest), "line", ""))
	}
	return m.fill(numbers, shape...)
}

func (m *Matrix) fill(numbers []float64, shape ...int64) error {
	m.Shape, m.Values = shape, m.Values.Type.Make(int64(len(numbers)))
	for i, value := range numbers {
		if err := m.store(i, value); err != nil {
			return err
		}
	}
	return nil
}

// standsApart reports whether a first line is unlike the rest, which start with a row of its stated width or have none of its own.
func standsApart(first row, rest []row, width int) bool {
	alike := func(r row) bool { return r.count == first.count }
	return !alike(rest[0]) && (rest[0].count == width || !slices.ContainsFunc(rest, alike))
}

// doubtsFirstRow reports whether it counts the columns, as a heading does, or has the look of dimensions.
func (m *Matrix) doubtsFirstRow(numbers []float64, shape []int64) bool {
	width := m.rows[0].count
	counts := width > 1
	for i, n := range numbers[:width] {
		counts = counts && n == float64(i)
	}
	isFraction := func(n float64) bool { return n != math.Trunc(n) }
	return counts || shape != nil && (extension(m.File) == ".dat" || width == 2 && shape[1] == 2 || slices.ContainsFunc(numbers, isFraction))
}

func values(count int) string { return english.Plural(count, "value", "") }
