package contest

import (
	"fmt"
	"math"
	"time"
)

const (
	rateWindow = time.Minute
	// usualVerdict is how long one who has too many waiting is asked to wait.
	usualVerdict = 2 * time.Second
)

// Limits bound what one user may send. Each is at least 1.
type Limits struct {
	SourceBytes int64
	Waiting     int
	PerMinute   int
}

// Usage is how much of the limits a user has taken.
type Usage struct {
	// Waiting leaves out what is set aside, so that a fault of ours locks nobody out.
	Waiting int
	// Recent counts the submissions of the last minute, and Oldest is the time of their first.
	Recent int
	Oldest time.Time
}

func (l Limits) admit(u Usage, now time.Time) error {
	if u.Waiting >= l.Waiting {
		return Busy{fmt.Sprintf("you have reached the limit of %d waiting at a time (WARPCUP_MAX_WAITING); "+
			"send this entry again after your next verdict", l.Waiting), usualVerdict}
	}
	if u.Recent >= l.PerMinute {
		seconds := math.Ceil(u.Oldest.Add(rateWindow).Sub(now).Seconds())
		return Busy{fmt.Sprintf("you have reached the limit of %d a minute (WARPCUP_MAX_PER_MINUTE); "+
			"send this entry again in %.0f s", l.PerMinute, seconds), time.Duration(seconds) * time.Second}
	}
	return nil
}
