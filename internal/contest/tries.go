package contest

import (
	"sync"
	"time"

	"github.com/warpcup/warpcup/internal/job"
)

// tries follows the submissions that are judged again: the one that is on the queue, and those that have failed.
type tries struct {
	mu       sync.Mutex
	expected job.ID
	outcome  chan job.Outcome
	failed   map[BoardKey]map[job.ID]setback
}

type setback struct {
	failures         int
	paused, setAside bool
}

// expect returns the channel on which the submission's next outcome comes, once it is recorded.
func (t *tries) expect(id job.ID) <-chan job.Outcome {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.expected, t.outcome = id, make(chan job.Outcome, 1)
	return t.outcome
}

// settle reports whether the outcome was expected.
func (t *tries) settle(id job.ID, o job.Outcome) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.outcome == nil || t.expected != id {
		return false
	}
	t.outcome <- o
	t.outcome = nil
	return true
}

// fail counts a failure, and returns the pause before the next try; 0 if the submission is set aside.
func (t *tries) fail(board BoardKey, id job.ID, retry Retry) time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.failed[board] == nil {
		t.failed[board] = map[job.ID]setback{}
	}
	failures := t.failed[board][id].failures + 1
	pause := retry.pause(failures)
	t.failed[board][id] = setback{failures: failures, paused: pause > 0, setAside: pause == 0}
	return pause
}

func (t *tries) resume(board BoardKey, id job.ID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.failed[board][id] = setback{failures: t.failed[board][id].failures}
}

func (t *tries) paused(board BoardKey, id job.ID) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.failed[board][id].paused
}

func (t *tries) setAside(board BoardKey) []job.ID {
	t.mu.Lock()
	defer t.mu.Unlock()
	var ids []job.ID
	for id, s := range t.failed[board] {
		if s.setAside {
			ids = append(ids, id)
		}
	}
	return ids
}
