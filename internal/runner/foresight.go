package runner

import (
	"context"
	"slices"
	"time"

	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/report"
)

// foresightTime is for the CPU device to start and to run a launch's corners, which is far less than a new context takes.
const foresightTime = 150 * time.Millisecond

// ruinous are the faults that cost a study on a GPU its child.
var ruinous = []report.Kind{report.KindOutOfBounds, report.KindMisaligned}

// foresee returns the rejection for such a fault, if the CPU device meets one at once. Whatever else happens, it returns nil.
func (a *attempt) foresee(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 4*foresightTime)
	defer cancel()
	work := replayRequest{entryRequest: a.forCPU(a.trial()), Search: cpu.Search{Deadline: time.Now().Add(foresightTime), Cursory: true}}
	outcome, _ := askAside(ctx, a.Runner, request{Replay: &work}, isReplayed)
	if outcome == nil {
		return nil
	}
	for _, f := range outcome.Findings {
		if f.Severity == report.Error && slices.Contains(ruinous, f.Kind) {
			return &report.Rejection{Verdict: report.RuntimeError, Findings: []report.Finding{f}}
		}
	}
	return nil
}
