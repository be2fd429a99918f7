// Package wait is a sleep that a context can cut short.
package wait

import (
	"context"
	"time"
)

// For reports whether the span passed before ctx ended.
func For(ctx context.Context, span time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(span):
		return true
	}
}
