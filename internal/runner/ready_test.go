package runner

import "testing"

func TestAReferenceIsNoNewerThanTheDriver(t *testing.T) {
	for driver, want := range map[int]string{0: "8.8", 12020: "8.2", 12060: "8.5", 12080: "8.7", 12090: "8.8", 13000: "8.8"} {
		if got := forDriver("//\n.version 8.8\n.target sm_75", driver); got != "//\n.version "+want+"\n.target sm_75" {
			t.Errorf("driver %d gets %q, want version %s", driver, got, want)
		}
	}
}
