package contest

import (
	"time"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Observer is told what happens, for metrics. It must not block.
type Observer interface {
	Received()
	// Started is told of each try at a waiting submission, and Judged of its verdict, with the time since it was received.
	Started(waited time.Duration)
	Judged(v report.Verdict, took time.Duration)
	// Tried is told how each try at any job ended.
	Tried(job.Outcome)
}

type unobserved struct{}

func (unobserved) Received()                            {}
func (unobserved) Started(time.Duration)                {}
func (unobserved) Judged(report.Verdict, time.Duration) {}
func (unobserved) Tried(job.Outcome)                    {}
