package explain

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/formula"
	"github.com/warpcup/warpcup/internal/report"
)

// holds claims that the output is these values, stored in its own layout or else in the other.
func (s *survey) holds(want, scale []float64, otherLayout bool) bool {
	rows, columns := s.matrix()
	return s.bearsOut(len(want), func(i int) (int, float64, float64) {
		element := i
		if otherLayout && s.ColumnMajor {
			element = s.indexAt(i)
		} else if otherLayout {
			element = i%int(columns)*int(rows) + i/int(columns)
		}
		return element, want[i], scaleAt(scale, i)
	})
}

// layouts returns the names of the challenge's layout and of the other.
func (s *survey) layouts() (own, other string) {
	if s.Layout == challenge.ColumnMajor {
		return "column-major", "row-major"
	}
	return "row-major", "column-major"
}

func (s *survey) storedTransposed() []report.Finding {
	if len(s.Shape) != 2 || !s.holds(s.Want, s.Scale, true) {
		return nil
	}
	own, _ := s.layouts()
	return blame(report.KindTransposed, "%s is transposed: the values are right, but that of row r and column c "+
		"is stored in row c and column r; the data is %s, so store it at %s", s.Name, own, s.place(s.Name, s.Spec.Shape))
}

// tilesTransposed finds square tiles that are turned in place or moved unturned: a block's, a warp's or a thread's.
func (s *survey) tilesTransposed() []report.Finding {
	for _, side := range []int64{s.Launch.Block[0], s.Launch.Block[1], 2, 4, 8, 16, 32, 64, 128} {
		if len(s.Shape) != 2 || side < 2 || side > slices.Min(s.Shape) {
			continue
		}
		if findings := s.tilesTransposedOf(side); findings != nil {
			return findings
		}
	}
	return nil
}

func (s *survey) tilesTransposedOf(side int64) []report.Finding {
	rows, columns := s.matrix()
	cure := "let row and column trade places in one index within the tile, or change the layout in which a fragment is stored"
	if side == s.Launch.Block[0] && s.Launch.readsY() {
		cure = "let threadIdx.x and threadIdx.y trade places in one index, such as that of the read from shared memory"
	}
	turned := func(inside bool) claim {
		return func(i int) (int, float64, float64) {
			y, x := int64(i)/columns%side, int64(i)%columns%side
			top, left := int64(i)/columns-y, int64(i)%columns-x
			if inside {
				y, x = x, y
			} else {
				top, left = left, top
			}
			if top+side > rows || left+side > columns {
				return i, math.NaN(), 0
			}
			return int((top+y)*columns + left + x), s.Want[i], scaleAt(s.Scale, i)
		}
	}
	if s.bearsOut(s.Got.Len(), turned(true)) {
		return blame(report.KindTransposed, "each %d×%[1]d tile of %s is in the right place but transposed; %s", side, s.Name, cure)
	}
	if s.bearsOut(s.Got.Len(), turned(false)) {
		return blame(report.KindTransposed, "each %d×%[1]d tile of %s is right inside, but lies across the diagonal from its place; "+
			"let blockIdx.x and blockIdx.y trade places in the index of the store", side, s.Name)
	}
	return nil
}

// place returns where the challenge's layout has row r and column c: "C[r * n + c]".
func (s *survey) place(name string, shape []formula.Formula) string {
	switch {
	case len(shape) != 2:
		return name + "[r * columns + c]"
	case s.Layout == challenge.ColumnMajor:
		return fmt.Sprintf("%s[c * %s + r]", name, shape[0])
	}
	return fmt.Sprintf("%s[r * %s + c]", name, shape[1])
}

// values returns each input as it was given, for a caller to replace some.
func (s *survey) values() []challenge.Values {
	values := make([]challenge.Values, len(s.Inputs))
	for i, in := range s.Inputs {
		values[i] = in.Values
	}
	return values
}

// misread finds a kernel that is right for inputs that lie otherwise in memory: swapped, or transposed.
func (s *survey) misread() []report.Finding {
	if s.Reference == nil {
		return nil
	}
	if findings := s.swapped(); findings != nil {
		return findings
	}
	// The options reach the first two inputs.
	misread := map[int]challenge.Values{}
	for i, in := range s.Inputs[:min(2, len(s.Inputs))] {
		if len(in.Shape) == 2 && (in.Spec.Transposable() || s.Layout == challenge.ColumnMajor) && slices.Min(in.Shape) > 1 {
			misread[i] = in.misread()
		}
	}
	for _, which := range [][]int{{0}, {1}, {0, 1}} {
		if slices.ContainsFunc(which, func(i int) bool { return misread[i].Bytes == nil }) {
			continue
		}
		values := s.values()
		for _, i := range which {
			values[i] = misread[i]
		}
		want, scale := s.Reference(values)
		for _, otherLayout := range []bool{false, true} {
			if s.holds(want, scale, otherLayout) {
				return s.wordMisreading(which, otherLayout)
			}
		}
	}
	return nil
}

func (s *survey) swapped() []report.Finding {
	if len(s.Inputs) < 2 || !slices.Equal(s.Inputs[0].Shape, s.Inputs[1].Shape) || s.Inputs[0].Values.Type != s.Inputs[1].Values.Type {
		return nil
	}
	values, a, b := s.values(), s.Inputs[0].Spec, s.Inputs[1].Spec
	values[0], values[1] = values[1], values[0]
	if want, scale := s.Reference(values); !s.holds(want, scale, false) {
		return nil
	}
	lead := s.equals(map[string]string{a.Name: b.Name, b.Name: a.Name})
	if lead == "" {
		lead = fmt.Sprintf("%s is the answer for %s and %s in each other's places: ", s.Name, a.Name, b.Name)
	}
	if len(a.Shape) == 1 {
		return blame(report.KindMismatch, "%scheck the order of the parameters", lead)
	}
	own, other := s.layouts()
	return blame(report.KindTransposed, "%sthe kernel indexes the data as %s, or takes %s and %s in the wrong order; "+
		"the data is %s, so row r and column c of %[3]s is %[6]s", lead, other, a.Name, b.Name, own, s.place(a.Name, a.Shape))
}

var word = regexp.MustCompile(`\w+`)

// equals returns "C equals B·A, and not A·B: ", or nothing where the challenge has no such notation.
func (s *survey) equals(instead map[string]string) string {
	if s.Spec.Equals == "" {
		return ""
	}
	other := word.ReplaceAllStringFunc(s.Spec.Equals, func(name string) string { return cmp.Or(instead[name], name) })
	return fmt.Sprintf("%s equals %s, and not %s: ", s.Name, other, s.Spec.Equals)
}

func (s *survey) wordMisreading(which []int, otherLayout bool) []report.Finding {
	var faults, cures []string
	own, other := s.layouts()
	instead, square := map[string]string{}, true
	for _, i := range which {
		in := s.Inputs[i]
		name, option := in.Spec.Name, fmt.Sprintf("transpose_%c", 'a'+i)
		instead[name], square = name+"ᵀ", square && in.Shape[0] == in.Shape[1]
		if in.Transposed != (s.Layout == challenge.ColumnMajor) {
			faults = append(faults, fmt.Sprintf("reads %s as %s, though %s hands it over transposed", name, own, option))
			cures = append(cures, "leave "+option+" out")
			continue
		}
		cure := "read row r and column c at " + s.place(name, in.Spec.Shape)
		if in.Spec.Transposable() {
			cure += " or set " + option
		}
		faults, cures = append(faults, fmt.Sprintf("reads %s as if it were transposed (%s)", name, other)), append(cures, cure)
	}
	var lead string
	if otherLayout {
		faults = append(faults, fmt.Sprintf("stores %s transposed", s.Name))
		cures = append(cures, "store at "+s.place(s.Name, s.Spec.Shape))
	} else if square {
		lead = s.equals(instead)
	}
	return blame(report.KindTransposed, "%sthe kernel %s; the data is %s, so %s",
		lead, report.List(faults), own, strings.Join(cures, ", and "))
}
