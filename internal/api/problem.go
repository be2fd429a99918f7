package api

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/report"
)

const problemType = "application/problem+json"

// Problem is every answer that is not a success, in the form of RFC 9457.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail" doc:"What happened and what to try, worded for a person."`
	// RetryAfter is 0 where the same request would fare no better later.
	RetryAfter int `json:"retry_after_s,omitempty" doc:"As the header Retry-After."`

	Verdict   report.Verdict   `json:"verdict,omitempty" doc:"This and the rest are there when an entry is refused for its file or options."`
	Findings  []report.Finding `json:"findings,omitempty"`
	File      string           `json:"file,omitempty"`
	Challenge string           `json:"challenge,omitempty"`
	Device    report.Device    `json:"device,omitzero"`
}

func problem(status int, detail string) *Problem {
	return &Problem{Title: http.StatusText(status), Status: status, Detail: detail}
}

func (p *Problem) Error() string { return p.Detail }

// GetStatus is for huma.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType is for huma.
func (*Problem) ContentType(string) string { return problemType }

// GetHeaders is for huma.
func (p *Problem) GetHeaders() http.Header {
	header := http.Header{}
	if p.Status == http.StatusUnauthorized {
		header.Set("WWW-Authenticate", "Bearer")
	}
	if p.RetryAfter > 0 {
		header.Set("Retry-After", strconv.Itoa(p.RetryAfter))
	}
	return header
}

// malformed words what huma itself refuses, with each cause in the detail.
func malformed(status int, message string, causes ...error) huma.StatusError {
	var faults []string
	for _, cause := range causes {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			faults = append(faults, detail.Location+": "+detail.Message)
		}
	}
	if faults != nil {
		message = strings.Join(faults, "; ")
	}
	return problem(status, message)
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// problemOf logs a failure of ours, whose cause the caller is not told.
func (s *server) problemOf(ctx context.Context, operation string, err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	busy, isBusy := errors.AsType[contest.Busy](err)
	p := problem(http.StatusServiceUnavailable, err.Error())
	switch {
	case is[contest.Unknown](err):
		p.Status = http.StatusUnauthorized
	case is[contest.Forbidden](err):
		p.Status = http.StatusForbidden
	case is[contest.Missing](err):
		p.Status = http.StatusNotFound
	case is[contest.Paused](err):
	case isBusy:
		p.Status, p.RetryAfter = http.StatusTooManyRequests, int(busy.RetryAfter.Seconds())
	case contest.Refused(err):
		p.Status = http.StatusUnprocessableEntity
	case ctx.Err() != nil:
		p.Detail, p.RetryAfter = "the server is stopping; try again in a moment", 1
	default:
		s.log.Error("answering an API request", "operation", operation, "error", err)
		p.Status, p.Detail = http.StatusInternalServerError, "the server failed, through no fault of yours; try again, or tell an organiser"
	}
	p.Title = http.StatusText(p.Status)
	return p
}

// refuse answers a request that reaches no operation.
func (s *server) refuse(ctx huma.Context, p *Problem) {
	for name, values := range p.GetHeaders() {
		ctx.SetHeader(name, values[0])
	}
	ctx.SetHeader("Content-Type", problemType)
	ctx.SetStatus(p.Status)
	// A caller that has gone cannot be told.
	_ = s.Marshal(ctx.BodyWriter(), problemType, p)
}
