// Package toolkittest gives tests a real CUDA toolkit.
package toolkittest

import (
	"context"
	"os"
	"sync"
	"testing"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/toolkit"
)

var ensure = sync.OnceValues(func() (toolkit.Toolkit, error) {
	return toolkit.System().Ensure(context.Background(), toolkit.Need{Capability: 90}, func(report.Progress) {})
})

// Need returns the toolkit that the CPU device would use, installing it if need
// be. Where there is none to be had it skips the test, or in CI fails it.
func Need(t testing.TB) toolkit.Toolkit {
	t.Helper()
	found, err := ensure()
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return found
}
