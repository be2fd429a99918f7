package explain

import (
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
)

// Poison is the word that fills outputs and guard zones of float or int before a launch.
const Poison uint32 = 0x7FA5C0DE

// PoisonOf returns the word for any type. As floating point it is a signalling NaN, whose bits any arithmetic changes.
func PoisonOf(t challenge.Type) uint32 {
	switch t {
	case challenge.F16:
		return 0x7DA57DA5
	case challenge.F64:
		return 0x7FF5C0DE
	}
	return Poison
}

// PoisonedElement returns the bits of an element that still holds the poison.
func PoisonedElement(t challenge.Type) uint64 {
	return uint64(PoisonOf(t)) * (1<<32 + 1) >> (64 - 8*t.Bytes())
}

func isPoison(v challenge.Values, i int) bool { return v.Bits(i) == PoisonedElement(v.Type) }

// BrokenGuards returns the finding for writes to the poisoned zones on either side of a buffer.
func BrokenGuards(a Array, before, after challenge.Values) []report.Finding {
	const cure = "check the index, and that a guard stops the threads that lie beyond the data"
	for i := range after.Len() {
		if !isPoison(after, i) {
			return blame(report.KindOutOfBounds,
				"the kernel writes to %s, past the end of %s (%s); %s",
				a.elementInMemory(int(challenge.Elements(a.Shape))+i), a.Name, report.Extents(a.Shape), cure)
		}
	}
	for i := range before.Len() {
		if !isPoison(before, i) {
			return blame(report.KindOutOfBounds,
				"the kernel writes to %s[%d], before the start of %[1]s; %[3]s", a.Name, i-before.Len(), cure)
		}
	}
	return nil
}
