package contest

import (
	"context"
	"slices"
	"sync"
	"time"
)

// backlog holds work for one goroutine, in order and each item once. Adding never blocks.
type backlog[T comparable] struct {
	filled chan struct{}
	mu     sync.Mutex
	items  []T
}

func newBacklog[T comparable](items []T) *backlog[T] {
	b := &backlog[T]{filled: make(chan struct{}, 1), items: items}
	b.filled <- struct{}{}
	return b
}

func (b *backlog[T]) add(item T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !slices.Contains(b.items, item) {
		b.items = append(b.items, item)
	}
	select {
	case b.filled <- struct{}{}:
	default:
	}
}

func (b *backlog[T]) addAfter(pause time.Duration, item T) {
	time.AfterFunc(pause, func() { b.add(item) })
}

// serve calls work with each item until ctx ends.
func (b *backlog[T]) serve(ctx context.Context, work func(T)) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-b.filled:
		}
		for _, item := range b.drain() {
			if ctx.Err() != nil {
				return
			}
			work(item)
		}
	}
}

func (b *backlog[T]) drain() []T {
	b.mu.Lock()
	defer b.mu.Unlock()
	items := b.items
	b.items = nil
	return items
}
