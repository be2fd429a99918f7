// Package matrix reads and writes a user's own data, as NumPy's .npy or as text, and fits it to a challenge.
package matrix

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
)

// Matrix is the content of a file, for one buffer.
type Matrix struct {
	File string
	// Shape has as many extents as the buffer, and Values are row-major.
	Shape  []int64
	Values challenge.Values
	// Notes say which way a doubtful file was read.
	Notes []string
	// other is the second reading of a first line that may be dimensions or data.
	other *Matrix
	// rows has the lines of a text that hold values, and shapeLine is the one that settles its shape.
	rows      []row
	shapeLine int
	// stated says that the first of them is written as "3x4".
	stated bool
}

// row is a line with the index of its first value, and how many it has.
type row struct{ line, first, count int }

const npy = ".npy"

var extensions = []string{npy, ".dat", ".txt", ".csv"}

func extension(file string) string { return strings.ToLower(filepath.Ext(file)) }

// CheckName refuses a file name whose extension is no format.
func CheckName(file string) error {
	if !slices.Contains(extensions, extension(file)) {
		return fmt.Errorf("%s must end in one of %s", file, strings.Join(extensions, ", "))
	}
	return nil
}

// Read returns a file's values in the buffer's type. It refuses a file that plainly has more than maxBytes of them.
func Read(file string, data []byte, b challenge.Buffer, maxBytes int64) (*Matrix, error) {
	m := &Matrix{File: file, Values: challenge.Values{Type: b.Type}}
	var err error
	if extension(file) == npy {
		err = m.readNPY(data, maxBytes)
	} else {
		err = m.readText(data, len(b.Shape), maxBytes)
	}
	if err != nil {
		return nil, err
	}
	if m.other != nil && m.other.shapeAs(b) != nil {
		m.other = nil
	}
	return m, m.shapeAs(b)
}

func (m *Matrix) shapeAs(b challenge.Buffer) error {
	// A row or a column will do for a vector.
	if long := slices.DeleteFunc(slices.Clone(m.Shape), func(n int64) bool { return n == 1 }); len(b.Shape) == 1 && len(long) <= 1 {
		m.Shape = []int64{int64(m.Values.Len())}
	}
	if len(m.Shape) != len(b.Shape) {
		return m.errorAt(m.shapeLine, "its shape is %s, and that of %s is %s", dimensions(m.Shape), b.Name, dimensions(b.Shape))
	}
	return nil
}

func (m *Matrix) note(line int, format string, args ...any) {
	m.Notes = append(slices.Clip(m.Notes), m.errorAt(line, format, args...).Error())
}

func dimensions[T int64 | ~string](shape []T) string {
	words := make([]string, len(shape))
	for i, extent := range shape {
		words[i] = fmt.Sprint(extent)
	}
	return strings.Join(words, "×")
}

// errorAt takes 0 for no line.
func (m *Matrix) errorAt(line int, format string, args ...any) error {
	place := m.File
	if line > 0 {
		place += ":" + strconv.Itoa(line)
	}
	return fmt.Errorf("%s: %s", place, fmt.Sprintf(format, args...))
}

// errorIn blames an element, by its line if it has one.
func (m *Matrix) errorIn(index int, format string, args ...any) error {
	if m.rows == nil {
		return m.errorAt(0, "element %d: %s", index, fmt.Sprintf(format, args...))
	}
	return m.errorAt(m.rows[sort.Search(len(m.rows), func(i int) bool { return m.rows[i].first > index })-1].line, format, args...)
}

// store sets an element, unless its type cannot hold the value.
func (m *Matrix) store(index int, value float64) error {
	m.Values.Store(index, value)
	switch held, t := m.Values.At(index), m.Values.Type; {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return m.errorIn(index, "%v cannot be checked against a reference; give finite numbers", value)
	case math.IsInf(held, 0), t == challenge.I32 && held != value:
		return m.errorIn(index, "the type %s cannot hold %v", t.C(), value)
	}
	return nil
}

func tooLarge(maxBytes int64) string {
	return fmt.Sprintf("it has more than the limit of %d bytes of values (WARPCUP_MAX_DATA_BYTES)", maxBytes)
}

// Format returns a file of the kind that its name says. Of the texts, only a .dat starts with the dimensions.
func Format(file string, shape []int64, values challenge.Values) []byte {
	switch extension(file) {
	case npy:
		return formatNPY(shape, values)
	case ".csv":
		return formatText(nil, ',', shape, values)
	case ".dat":
		return formatText([]byte(strings.ReplaceAll(dimensions(shape), "×", " ")+"\n"), ' ', shape, values)
	}
	return formatText(nil, ' ', shape, values)
}
