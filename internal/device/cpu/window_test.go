package cpu

import "testing"

func TestNoPowerOfTwoLeadsFromOneRegionToAnother(t *testing.T) {
	for w, largest := range map[*windows]uint64{&farWindows: memoryBytes, &nearWindows: uint64(limits.SharedPerBlock)} {
		for window := range int(min(w.count, 1<<14)) {
			start := w.start(window)
			if w.of(start) != window || w.of(start+largest) != window {
				t.Fatalf("the region at %#x is not inside window %d", start, window)
			}
			for bit := range 64 {
				for _, address := range []uint64{start + 1<<bit, start - 1<<bit} {
					other := w.of(address)
					if gap := int64(address - w.start(other)); other != window && other != 0 && uint64(max(gap, -gap)) < 2*largest {
						t.Fatalf("2^%d from window %d is %d bytes from the region in window %d", bit, window, gap, other)
					}
				}
			}
		}
	}
}
