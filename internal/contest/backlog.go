package contest

import (
	"context"
	"slices"
	"sync"
	"time"
)

// backlogs passes challenges' names on to each goroutine that serves them, in order and each once. Adding never blocks.
type backlogs struct {
	mu   sync.Mutex
	open map[*backlog]bool
}

type backlog struct {
	filled chan struct{}
	names  []string
}

func (bs *backlogs) add(names ...string) {
	bs.mu.Lock()
	defer bs.mu.Unlock()
	for b := range bs.open {
		b.add(names)
	}
}

func (b *backlog) add(names []string) {
	for _, name := range names {
		if !slices.Contains(b.names, name) {
			b.names = append(b.names, name)
		}
	}
	select {
	case b.filled <- struct{}{}:
	default:
	}
}

func (bs *backlogs) addAfter(pause time.Duration, name string) {
	time.AfterFunc(pause, func() { bs.add(name) })
}

// serve calls work with the names that first returns, and with each that is added from then on, until ctx ends.
func (bs *backlogs) serve(ctx context.Context, first func() []string, work func(string)) {
	b := &backlog{filled: make(chan struct{}, 1)}
	bs.locked(func() {
		if bs.open == nil {
			bs.open = map[*backlog]bool{}
		}
		bs.open[b] = true
		b.add(first())
	})
	defer bs.locked(func() { delete(bs.open, b) })
	for {
		select {
		case <-ctx.Done():
			return
		case <-b.filled:
		}
		var names []string
		bs.locked(func() { names, b.names = b.names, nil })
		for _, name := range names {
			if ctx.Err() != nil {
				return
			}
			work(name)
		}
	}
}

func (bs *backlogs) locked(work func()) {
	bs.mu.Lock()
	defer bs.mu.Unlock()
	work()
}
