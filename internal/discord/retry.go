package discord

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/warpcup/warpcup/internal/wait"
)

// passing reports whether the same request may succeed later.
func passing(err error) bool {
	if err == nil || errors.Is(err, errTokenDead) {
		return false
	}
	return status(err) == 0 || status(err) >= http.StatusInternalServerError
}

// retry repeats a request while Discord is down or out of reach, with a pause that doubles up to a minute.
func retry(ctx context.Context, pause time.Duration, request func() error) error {
	for {
		err := request()
		if !passing(err) {
			return err
		}
		if !wait.For(ctx, pause) {
			return errors.Join(err, ctx.Err())
		}
		pause = min(2*pause, time.Minute)
	}
}
