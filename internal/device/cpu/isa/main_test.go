package isa

import (
	"flag"
	"testing"
)

// Properties draw the same cases on every run, unless -rapid.seed asks for others.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}
