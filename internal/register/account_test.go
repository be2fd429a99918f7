package register

import "testing"

func TestUIDsThatAreLentToContainersAreKnown(t *testing.T) {
	const table = "#old:1000:10\nfirst:100000:65536\n\nbroken\n1001:4294901760:65536"
	for uid, want := range map[uint32]bool{1000: false, 99999: false, 100000: true, 165535: true, 165536: false, 1<<32 - 1: true} {
		if isLent(uid, table) != want {
			t.Errorf("uid %d is lent: %v", uid, !want)
		}
	}
}
