package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Status is the state of the workers and the queue.
type Status struct {
	Summary string   `json:"summary" doc:"Worded for a person."`
	Judging bool     `json:"judging" doc:"False while submissions wait and nothing takes them."`
	Paused  *string  `json:"paused" doc:"An organiser's reason."`
	Queues  []Queue  `json:"queues" doc:"One for each device model, the competition's own first."`
	Workers []Worker `json:"workers"`
}

// Queue is what waits for one device model.
type Queue struct {
	Device       report.Device `json:"device,omitzero" doc:"Left out until the first worker has joined."`
	Workers      int           `json:"workers"`
	Waiting      int           `json:"waiting" doc:"Those being judged included."`
	LongestWaitS float64       `json:"longest_wait_s"`
	SetAside     int           `json:"set_aside"`
}

// Worker is one device that has joined.
type Worker struct {
	Name   string          `json:"name" doc:"That of its token."`
	Slot   string          `json:"slot" example:"gpu:0"`
	Device report.Device   `json:"device"`
	State  job.WorkerState `json:"state" doc:"One of proving, ready, draining and stood_down."`
	Jobs   int             `json:"jobs"`
	Host   string          `json:"host,omitempty" doc:"This and the cause of standing down are for organisers."`
	Cause  string          `json:"cause,omitempty"`
}

func (s *server) routeStatus() {
	route(s, anyone, huma.Operation{
		OperationID: "get-status", Path: "/status", Summary: "The workers and the queue",
	}, func(ctx context.Context, c caller, _ *struct{}) (*reply[Status], error) {
		service, err := s.contest.Service(ctx, c.Identity)
		queues := list(service.Lines, func(l contest.Line) Queue {
			return Queue{l.Device, l.Workers, l.Waiting, l.LongestWait.Seconds(), l.SetAside}
		})
		workers := list(service.Workers, func(w job.Worker) Worker { return Worker{w.Name, w.Slot, w.Device, w.State, w.Jobs, w.Host, w.Cause} })
		return &reply[Status]{Status{service.Summary(), service.Trouble() == "", nullIfZero(service.Paused), queues, workers}}, err
	})
}
