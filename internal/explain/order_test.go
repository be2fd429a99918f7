package explain_test

import (
	"slices"
	"testing"

	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/report"
)

func byBlock(kind report.Kind, x int) report.Finding {
	return report.Errorf(kind, 9, "thread (0, 0, 0) of block (%d, 0, 0) errs; take care", x)
}

func TestAGridOfThreadsComesFirstOnlyWhereItMayBeTheCause(t *testing.T) {
	advice := []report.Finding{report.Warningf(report.KindLaunch, 0, "grid")}
	for name, test := range map[string]struct {
		verdict report.Verdict
		finding report.Finding
		first   bool
	}{
		"a spare block strays":   {report.RuntimeError, byBlock(report.KindOutOfBounds, 4), true},
		"too slow":               {report.TimeLimit, report.Errorf(report.KindTimeLimit, 0, "slow"), true},
		"the first block strays": {report.RuntimeError, byBlock(report.KindOutOfBounds, 0), false},
		"a barrier":              {report.RuntimeError, byBlock(report.KindBarrier, 4), false},
		"a race":                 {report.RuntimeError, byBlock(report.KindRace, 4), false},
		"wrong values":           {report.WrongAnswer, report.Errorf(report.KindMismatch, 0, "off"), false},
	} {
		want := []report.Finding{test.finding, advice[0]}
		if test.first {
			want = []report.Finding{report.Errorf(report.KindLaunch, 0, "grid"), test.finding}
		}
		if got := explain.WithGridAdvice([]report.Finding{test.finding}, advice, test.verdict); !slices.Equal(got, want) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestAnUnwrittenReadLeadsOnlyAFaultOfItsOwnBlock(t *testing.T) {
	read := report.Warningf(report.KindUninitialized, 7, "thread (1, 0, 0) of block (0, 0, 0) reads it")
	swapped := []report.Finding{byBlock(report.KindInputModified, 0), read}
	if got := explain.TieToUnwritten(swapped); !slices.Equal(got, swapped) {
		t.Errorf("with a write to an input: %+v", got)
	}
	for block, place := range []int{0, 1} {
		got := explain.TieToUnwritten([]report.Finding{byBlock(report.KindOutOfBounds, block), read})
		if got[place].Kind != read.Kind || got[place].Severity != report.Error {
			t.Errorf("with a fault in block %d: %+v", block, got)
		}
		check(t, "the fault", got[1-place:][:1], "errs; this may follow from the unwritten value that is read on line 7; if not, take care")
	}
}
