package web_test

import (
	"runtime/debug"
	"testing"
)

func TestMain(m *testing.M) {
	// The heap is small and the garbage is much, so by default the collector would take a sixth of the time.
	debug.SetGCPercent(400)
	m.Run()
	if chromium.stop != nil {
		chromium.stop()
	}
}
