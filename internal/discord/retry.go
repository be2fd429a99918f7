package discord

import (
	"context"
	"errors"
	"net/http"
	"time"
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
		if stopped := sleep(ctx, pause); stopped != nil {
			return errors.Join(err, stopped)
		}
		pause = min(2*pause, time.Minute)
	}
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
