package runner

import (
	"context"
	"errors"
	"testing"
	"time"
)

// Both ends are there to be seen at once, and a select takes either.
func TestAChildThatEndsWithItsContextHasNotDied(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	gone := &child{events: make(chan event)}
	close(gone.events)
	for range 64 {
		_, err := gone.await(ctx, watch{deadlines: map[clock]deadline{clockOurs: {after: time.Hour}}})
		if !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
	}
}
