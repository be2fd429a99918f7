// Package depthtest gives the tests two depths. The usual run is quick: it has small sizes, and
// a few of each kind of case that costs seconds of nvcc. The full run, which CI makes, has all.
package depthtest

import (
	"os"
	"testing"
)

// Setting asks for the full run.
const Setting = "WARPCUP_TEST_FULL"

// Full reports whether this is the full run.
func Full() bool { return os.Getenv(Setting) != "" }

// NeedFull skips the test in the quick run.
func NeedFull(t testing.TB) {
	t.Helper()
	if !Full() {
		t.Skipf("this is slow, so it needs %s=1", Setting)
	}
}

// Pick returns the value that is for this run.
func Pick[T any](quick, full T) T {
	if Full() {
		return full
	}
	return quick
}
