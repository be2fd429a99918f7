package contest

import (
	"errors"

	"github.com/warpcup/warpcup/internal/report"
)

// Refusal turns a request down for a reason that is not in the entry itself.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Refused reports whether err is the caller's own fault, and worded for them.
func Refused(err error) bool {
	var rejection *report.Rejection
	var refusal Refusal
	return errors.As(err, &rejection) || errors.As(err, &refusal)
}
