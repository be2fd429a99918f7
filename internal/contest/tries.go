package contest

import (
	"sync"
	"time"

	"github.com/warpcup/warpcup/internal/job"
)

// tries follows the entries that failed when they were judged again.
type tries struct {
	mu     sync.Mutex
	failed map[BoardKey]map[job.ID]setback
}

func newTries() *tries { return &tries{failed: map[BoardKey]map[job.ID]setback{}} }

type setback struct {
	Setbacks
	paused, setAside bool
}

// fail counts a setback, and returns the pause before the next try, if there is one.
func (t *tries) fail(board BoardKey, id job.ID, more Setbacks, retry Retry) (_ time.Duration, again bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.failed[board] == nil {
		t.failed[board] = map[job.ID]setback{}
	}
	all := t.failed[board][id].Setbacks
	all = Setbacks{all.Failures + more.Failures, all.Losses + more.Losses}
	pause, again := retry.pause(all)
	t.failed[board][id] = setback{Setbacks: all, paused: again, setAside: !again}
	return pause, again
}

func (t *tries) resume(board BoardKey, id job.ID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.failed[board][id] = setback{Setbacks: t.failed[board][id].Setbacks}
}

func (t *tries) of(board BoardKey, id job.ID) setback {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.failed[board][id]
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
