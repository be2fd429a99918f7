package worker

import (
	"context"
	"sync"
	"time"

	"github.com/warpcup/warpcup/internal/wait"
)

// longestStall is well under the shortest limit that an entry can run into.
const longestStall = 2 * time.Second

// stalls notices that the process was frozen, as by Slurm's suspend. An entry's clock has then run on without it.
type stalls struct {
	mu sync.Mutex
	// awake is the last time that the process was seen to run, and woke the end of its last stall.
	awake, woke time.Time
}

func (s *stalls) watch(ctx context.Context) {
	for ctx.Err() == nil {
		s.now()
		wait.For(ctx, longestStall/8)
	}
}

// now returns a time before which every stall so far has ended.
func (s *stalls) now() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	if now.Sub(s.awake) > longestStall {
		s.woke = now
	}
	s.awake = now
	return now
}

// since reports whether a stall has ended after a time.
func (s *stalls) since(t time.Time) bool {
	s.now()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.woke.After(t)
}
