package judge

import (
	"testing"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device/cpu"
)

func TestTheFloorIsTheFastestUnitOrTheMemory(t *testing.T) {
	h100 := cpu.Describe()
	if got := FloorUS(h100, challenge.Problem{Operations: 1 << 31, Bytes: 12 << 20}); got < 1 || got > 1.01 {
		t.Errorf("a 1024³ product's floor is %g µs", got)
	}
	if got := FloorUS(h100, challenge.Problem{Operations: 1 << 26, Bytes: 12 << 26}); got < 224 || got > 225 {
		t.Errorf("a vector sum's floor is %g µs", got)
	}
}
