package web

import (
	"errors"
	"net/http"
	"strconv"

	"github.com/warpcup/warpcup/internal/contest"
)

// tooLarge refuses a request by its size, and unreachable says that Discord failed. Both are worded for the visitor.
type (
	tooLarge    struct{ error }
	unreachable struct{ error }
)

const errMangled = contest.Refusal("the form did not arrive whole; send it again")

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func statusOf(err error) int {
	switch {
	case err == nil:
		return http.StatusOK
	case is[contest.Missing](err):
		return http.StatusNotFound
	case is[contest.Unknown](err):
		return http.StatusUnauthorized
	case is[contest.Forbidden](err):
		return http.StatusForbidden
	case is[contest.Busy](err):
		return http.StatusTooManyRequests
	case is[contest.Paused](err):
		return http.StatusServiceUnavailable
	case is[tooLarge](err):
		return http.StatusRequestEntityTooLarge
	case is[unreachable](err):
		return http.StatusBadGateway
	case contest.Refused(err):
		return http.StatusUnprocessableEntity
	}
	return http.StatusInternalServerError
}

func ours(err error) bool { return statusOf(err) == http.StatusInternalServerError }

// worded logs a failure of ours by its route, since a path may hold a token, and keeps its cause from the visitor.
func (v *visit) worded(err error) error {
	if busy, ok := errors.AsType[contest.Busy](err); ok {
		v.w.Header().Set("Retry-After", strconv.Itoa(int(busy.RetryAfter.Seconds())))
	}
	if !ours(err) {
		return err
	}
	if v.ctx.Err() == nil {
		v.cfg.Log.Error("a request failed", "route", v.r.Pattern, "error", err)
	}
	return errors.New("something failed on our side; try again in a moment")
}

type failure struct {
	Status         int
	Title, Message string
}

var failureTitles = map[int]string{
	http.StatusNotFound:            "Not found",
	http.StatusUnauthorized:        "Not signed in",
	http.StatusForbidden:           "Not allowed",
	http.StatusInternalServerError: "The fault is ours",
}

func (v *visit) fail(err error) {
	f := failure{Status: statusOf(err), Title: failureTitles[statusOf(err)], Message: v.worded(err).Error()}
	v.problem = nil
	if err := v.render(f.Status, page{"failure", f}); err != nil {
		http.Error(v.w, v.worded(err).Error(), http.StatusInternalServerError)
	}
}
