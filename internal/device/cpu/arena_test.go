package cpu

import (
	"math/rand/v2"
	"testing"
)

func TestTheArenaKeepsAllocationsApartAsItWrapsRound(t *testing.T) {
	a := arena{Arena: Arena{Start: 1 << 40, Data: make([]byte, 16<<20), Discard: func([]byte) {}}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		if len(a.regions) == 8 {
			a.release(a.regions[random.IntN(8)])
		}
		if !a.place(&region{}, 1+random.Uint64N(200<<10)) {
			t.Fatal("there is no room in an arena that is mostly empty")
		}
		for i, r := range a.regions {
			if i > 0 && r.start < a.regions[i-1].start+a.regions[i-1].size+arenaGap {
				t.Fatalf("%#x lies too near the allocation before it", r.start)
			}
			for _, address := range []uint64{r.start - 1, r.start, r.start + r.size - 1, r.start + r.size} {
				if a.around(address) != r {
					t.Fatalf("byte %d of %d is taken for another allocation's", int64(address-r.start), r.size)
				}
			}
		}
	}
}
