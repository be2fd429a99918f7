package contest

import (
	"sync"

	"github.com/warpcup/warpcup/internal/job"
)

// queuedEach is how many of one user's jobs may lie on the queue untaken. The
// rest are held back, so that users take turns and yet no worker is left idle.
const queuedEach = 2

type turns struct {
	mu     sync.Mutex
	queued map[job.ID]UserID
	lines  map[UserID]*userLine
}

type userLine struct {
	queued int
	held   []job.ID
}

// admit reports whether the job may go on the queue now. If not, release returns it in its turn.
func (t *turns) admit(user UserID, id job.ID) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lines[user] == nil {
		t.lines[user] = &userLine{}
	}
	line := t.lines[user]
	if line.queued >= queuedEach {
		line.held = append(line.held, id)
		return false
	}
	line.queued++
	t.queued[id] = user
	return true
}

// release notes that a job has left the queue, and returns the one that takes its place.
func (t *turns) release(id job.ID) (next job.ID, ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	user, ok := t.queued[id]
	if !ok {
		return 0, false
	}
	delete(t.queued, id)
	line := t.lines[user]
	if len(line.held) == 0 {
		if line.queued--; line.queued == 0 {
			delete(t.lines, user)
		}
		return 0, false
	}
	next, line.held = line.held[0], line.held[1:]
	t.queued[next] = user
	return next, true
}

// placeInQueue estimates it from the earlier submissions of each user, of which one may be running.
func placeInQueue(user UserID, ahead map[UserID]int) int {
	place := 1
	for _, count := range ahead {
		place += min(count, ahead[user]+queuedEach+1)
	}
	return place
}
