package cpu_test

import (
	"flag"
	"runtime/debug"
	"testing"
)

// Properties draw the same cases on every run, unless -rapid.seed asks for others.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	// Thousands of launches each leave a machine behind, and little else is live.
	debug.SetGCPercent(800)
	m.Run()
}
