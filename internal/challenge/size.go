package challenge

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

const maxExtents = 32

// Extent is one named size of a challenge.
type Extent struct {
	Name  string
	Value int64
}

// Size is all of a challenge's sizes, in the order in which a kernel takes
// them. As text it reads "m=3,n=5,k=7".
type Size []Extent

func (s Size) String() string {
	parts := make([]string, len(s))
	for i, e := range s {
		parts[i] = fmt.Sprintf("%s=%d", e.Name, e.Value)
	}
	return strings.Join(parts, ",")
}

// MarshalText implements encoding.TextMarshaler.
func (s Size) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Size) UnmarshalText(text []byte) error {
	*s = nil
	if count := bytes.Count(text, []byte("=")); count > maxExtents {
		return fmt.Errorf("there are %d sizes and the limit is %d", count, maxExtents)
	}
	for part := range strings.SplitSeq(string(text), ",") {
		name, number, named := strings.Cut(part, "=")
		name = strings.TrimSpace(name)
		if !named || name == "" {
			return fmt.Errorf("%q is not of the form name=number", part)
		}
		if s.index(name) >= 0 {
			return fmt.Errorf("the size %s is given twice", name)
		}
		value, err := parseExtent(number)
		if err != nil {
			return err
		}
		*s = append(*s, Extent{name, value})
	}
	return nil
}

// With returns the size changed as text says: a bare number sets every extent,
// and "m=3,k=7" those that it names.
func (s Size) With(text string) (Size, error) {
	changed := slices.Clone(s)
	if !strings.Contains(text, "=") {
		value, err := parseExtent(text)
		if err != nil {
			return nil, err
		}
		for i := range changed {
			changed[i].Value = value
		}
		return changed, nil
	}
	var given Size
	if err := given.UnmarshalText([]byte(text)); err != nil {
		return nil, err
	}
	for _, e := range given {
		if _, err := s.Value(e.Name); err != nil {
			return nil, err
		}
		changed[s.index(e.Name)].Value = e.Value
	}
	return changed, nil
}

// Value returns the extent of that name, in either case.
func (s Size) Value(name string) (int64, error) {
	if i := s.index(name); i >= 0 {
		return s[i].Value, nil
	}
	return 0, fmt.Errorf("there is no size %s; the sizes are %s", name, strings.Join(s.Names(), ", "))
}

// Names returns the names of the extents.
func (s Size) Names() []string {
	names := make([]string, len(s))
	for i, e := range s {
		names[i] = e.Name
	}
	return names
}

// AllEqual reports whether one number stands for all the extents.
func (s Size) AllEqual() bool {
	return !slices.ContainsFunc(s, func(e Extent) bool { return e.Value != s[0].Value })
}

// AllDifferent reports whether there are several extents, and no two are equal.
func (s Size) AllDifferent() bool {
	values := map[int64]bool{}
	for _, e := range s {
		values[e.Value] = true
	}
	return len(s) > 1 && len(values) == len(s)
}

// Permuted returns the size in which each extent of to has the value that the same place in from names.
func (s Size) Permuted(to, from []string) Size {
	permuted := slices.Clone(s)
	for i := range to {
		permuted[s.index(to[i])].Value = s[s.index(from[i])].Value
	}
	return permuted
}

func (s Size) index(name string) int {
	return slices.IndexFunc(s, func(e Extent) bool { return strings.EqualFold(e.Name, name) })
}

// parseExtent reads "256" or "2^8". An extent fits the int that kernels take it as.
func parseExtent(text string) (int64, error) {
	exponent, isPower := strings.CutPrefix(strings.TrimSpace(text), "2^")
	value, err := strconv.ParseUint(exponent, 10, 32)
	if isPower {
		value = 1 << value
	}
	if err != nil || value < 1 || value > math.MaxInt32 {
		return 0, fmt.Errorf("%q is not a whole number from 1 to %d", text, math.MaxInt32)
	}
	return int64(value), nil
}
