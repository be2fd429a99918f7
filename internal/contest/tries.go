package contest

import (
	"context"
	"sync"
	"time"

	"github.com/warpcup/warpcup/internal/job"
)

// tries follows the jobs that no new submission made: those that are on the queue, and those that have failed.
type tries struct {
	mu       sync.Mutex
	expected map[job.ID]chan job.Outcome
	failed   map[BoardKey]map[job.ID]setback
}

func newTries() *tries {
	return &tries{expected: map[job.ID]chan job.Outcome{}, failed: map[BoardKey]map[job.ID]setback{}}
}

type setback struct {
	failures         int
	paused, setAside bool
}

// await sends a job off, and returns its outcome once that is recorded.
func (t *tries) await(ctx context.Context, id job.ID, send func() error) (job.Outcome, error) {
	outcome := make(chan job.Outcome, 1)
	t.mu.Lock()
	t.expected[id] = outcome
	t.mu.Unlock()
	defer t.settle(id, job.Outcome{})
	if err := send(); err != nil {
		return job.Outcome{}, err
	}
	select {
	case <-ctx.Done():
		return job.Outcome{}, ctx.Err()
	case o := <-outcome:
		return o, nil
	}
}

// settle reports whether the outcome was expected.
func (t *tries) settle(id job.ID, o job.Outcome) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	outcome, ok := t.expected[id]
	if ok {
		outcome <- o
		delete(t.expected, id)
	}
	return ok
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
