package challenge

import (
	"fmt"
	"math"

	"github.com/warpcup/warpcup/internal/formula"
)

// Buffer is one pointer argument of an entry.
type Buffer struct {
	Name         string            `toml:"name" json:"name"`
	Type         Type              `toml:"type" json:"type"`
	Shape        []formula.Formula `toml:"shape" json:"shape"`
	Role         Role              `toml:"role" json:"role"`
	Distribution Distribution      `toml:"distribution" json:"distribution,omitempty"`
	// Amplitude is a power of two that multiplies Uniform values. Empty is 1.
	Amplitude formula.Formula `toml:"amplitude" json:"amplitude,omitempty"`
	// Limit is what the values of Below stay below.
	Limit  formula.Formula `toml:"limit" json:"limit,omitempty"`
	Spread Spread          `toml:"spread" json:"spread,omitempty"`
	// StartsAtZero has an output zeroed before each sample, where others are poisoned.
	StartsAtZero bool `toml:"starts_at_zero" json:"starts_at_zero,omitempty"`
	// Equals writes an output in terms of the inputs, as "A·B", so that a finding can say "B·A".
	Equals string `toml:"equals" json:"equals,omitempty"`
	// FixedLayout refuses the option that hands an entry this input transposed.
	FixedLayout bool `toml:"fixed_layout" json:"fixed_layout,omitempty"`
}

// Role says which way a buffer's data goes.
type Role string

// The roles.
const (
	Input  Role = "input"
	Output Role = "output"
)

// Spread says which lines of a matrix a spread sample scales by powers of two.
type Spread string

// The spreads. The zero value leaves the buffer alone.
const (
	Rows    Spread = "rows"
	Columns Spread = "columns"
)

// Distribution is how an input's values are drawn.
type Distribution string

// The distributions.
const (
	// Uniform is even over [-1, 1), times the amplitude.
	Uniform Distribution = "uniform"
	// SmallIntegers is even over the whole numbers from -8 to 8, without 0, so that no missed term goes unseen.
	SmallIntegers Distribution = "small_integers"
	// Below is even over the whole numbers from 0 to one less than the limit.
	Below Distribution = "below"
)

// Transposable reports whether an entry may ask for the buffer transposed in memory.
func (b Buffer) Transposable() bool { return b.Role == Input && len(b.Shape) == 2 && !b.FixedLayout }

// AmplitudeExponent returns the power of two that the amplitude is, and whether it is one.
func (b Buffer) AmplitudeExponent() (int, bool) {
	if b.Amplitude == "" {
		return 0, true
	}
	amplitude, err := b.Amplitude.Float(Size(nil).Value)
	fraction, exponent := math.Frexp(amplitude)
	return exponent - 1, err == nil && fraction == 0.5
}

func (b Buffer) limitAt(size Size) (int64, error) {
	if b.Distribution != Below {
		return 0, nil
	}
	limit, err := b.Limit.Int(size.Value)
	if err == nil && (limit < 1 || limit > math.MaxInt32) {
		err = fmt.Errorf("%q is %d and must be from 1 to %d", b.Limit, limit, math.MaxInt32)
	}
	return limit, err
}
