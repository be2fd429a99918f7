package discord

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"
)

// start runs a task beside all others, unless the bot has stopped.
func (b *Bot) start(task func() error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.following.Err() != nil {
		return
	}
	b.tasks.Go(func() {
		if err := recovered(task); err != nil && !errors.Is(err, context.Canceled) {
			b.cfg.Log.Error("a Discord request failed", "error", err)
		}
	})
}

// bounded gives work a time limit, and turns its panic into an error.
func bounded[T any](ctx context.Context, limit time.Duration, work func(context.Context) (T, error)) (result T, err error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err = recovered(func() (err error) {
		result, err = work(ctx)
		return err
	})
	return result, err
}

func recovered(task func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return task()
}
