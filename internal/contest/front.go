package contest

import (
	"cmp"
	"slices"
	"time"

	"github.com/warpcup/warpcup/internal/job"
)

// AttemptID numbers the attempts, in the order in which they were recorded.
type AttemptID int64

// Step is an accepted submission on a front.
type Step struct {
	Contender
	Attempt  AttemptID
	Received time.Time
	// House is the subject of a house kernel's identity, and "" for a contestant.
	House string
}

// Front holds the submissions that no earlier one matches or beats, the earliest
// and so the slowest first. A user's front gives their best at any time, and with
// it ranks, ties and freezes.
type Front []Step

// With returns the front with a submission, if that belongs on it. Steps may be added in any order.
func (f Front) With(s Step) Front {
	at, there := f.find(s.Submission)
	if there || at > 0 && f[at-1].TimeUS <= s.TimeUS {
		return f
	}
	end := at
	for end < len(f) && f[end].TimeUS >= s.TimeUS {
		end++
	}
	return slices.Replace(f, at, end, s)
}

func (f Front) find(id job.ID) (at int, there bool) {
	return slices.BinarySearchFunc(f, id, func(s Step, id job.ID) int { return cmp.Compare(s.Submission, id) })
}

// before returns the front as it stood at a time, or whole for the zero time.
func (f Front) before(until time.Time) Front {
	for len(f) > 0 && !until.IsZero() && !f[len(f)-1].Received.Before(until) {
		f = f[:len(f)-1]
	}
	return f
}

func (f Front) best() Step { return f[len(f)-1] }
