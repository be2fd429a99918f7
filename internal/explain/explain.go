// Package explain compares what a kernel left in memory with what it should
// have, and words the difference. Its functions are pure.
//
// A cause is named only when it accounts for the output: each is a claim about
// the values or their places, and is tested before it is told.
package explain

import (
	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/report"
)

func blame(kind report.Kind, format string, args ...any) []report.Finding {
	return []report.Finding{report.Errorf(kind, 0, format, args...)}
}

// several returns "row" or "6 rows", to follow "the last".
func several(count int64, noun string) string {
	if count == 1 {
		return noun
	}
	return english.Plural(int(count), noun, "")
}

func divideUp(a, b int64) int64 { return (a + b - 1) / b }
