package contest

import (
	"errors"
	"time"

	"github.com/warpcup/warpcup/internal/report"
)

// Refusal turns a request down for a reason that is not in the entry itself.
type Refusal string

// Missing says that there is no such thing, or none that the caller may know of.
type Missing string

// Forbidden says that the caller, who is known, may not do this.
type Forbidden string

// Unknown says that the caller has not signed in, or that their token does not hold.
type Unknown string

// Paused says that an organiser has stopped intake, and why.
type Paused string

// Busy says that the caller is at one of their limits.
type Busy struct {
	Reason string
	// RetryAfter is whole seconds, and at least one.
	RetryAfter time.Duration
}

func (r Refusal) Error() string   { return string(r) }
func (m Missing) Error() string   { return string(m) }
func (f Forbidden) Error() string { return string(f) }
func (u Unknown) Error() string   { return string(u) }
func (p Paused) Error() string    { return string(p) }
func (b Busy) Error() string      { return b.Reason }

type refusal interface {
	error
	refusal()
}

func (Refusal) refusal()   {}
func (Missing) refusal()   {}
func (Forbidden) refusal() {}
func (Unknown) refusal()   {}
func (Paused) refusal()    {}
func (Busy) refusal()      {}

// Refused reports whether err is one of the above or a *report.Rejection, and so worded for the caller.
func Refused(err error) bool {
	_, rejected := errors.AsType[*report.Rejection](err)
	_, refused := errors.AsType[refusal](err)
	return rejected || refused
}
