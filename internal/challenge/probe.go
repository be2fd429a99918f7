package challenge

import "cmp"

// Probe is a way to spoil a right answer, which a sound challenge rejects.
type Probe string

// The probes.
const (
	Zeros          Probe = "zeros"
	CopyOfInput    Probe = "copy"
	MissedElement  Probe = "missed_element"
	NarrowMantissa Probe = "narrow_mantissa"
)

// Probes holds them all, from the crudest.
var Probes = []Probe{Zeros, CopyOfInput, MissedElement, NarrowMantissa}

// fewestBits is the significand of bfloat16, and the width of a byte.
const fewestBits = 8

// NarrowBits returns the precision of the next common format below the challenge's, which NarrowMantissa rounds to.
func (m *Manifest) NarrowBits() int {
	meant := cmp.Or(m.MantissaBits, m.Buffers[m.FirstOutput()].Type.Bits())
	for _, narrower := range []Type{F32, F16} {
		if narrower.Bits() < meant {
			return narrower.Bits()
		}
	}
	return fewestBits
}
