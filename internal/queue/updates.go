package queue

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"

	"github.com/nats-io/nats.go"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// update is what a worker says about a job: that it has taken it, its progress, or the outcome.
// All share a subject so that they arrive in order.
type update struct {
	Submission job.ID          `json:"submission"`
	Taken      bool            `json:"taken,omitempty"`
	Progress   report.Progress `json:"progress,omitzero"`
	Outcome    *job.Outcome    `json:"outcome,omitempty"`
}

// answer is the reply to an outcome.
type answer struct {
	Receipt job.Receipt `json:"receipt"`
	Error   string      `json:"error,omitempty"`
}

// Recorder takes what workers say about their jobs.
type Recorder interface {
	Taken(job.ID)
	Progress(job.ID, report.Progress)
	Record(context.Context, job.ID, job.Outcome) (job.Receipt, error)
}

// DeliverTo passes the workers' updates to r, one at a time, until the queue is closed.
func (q *Queue) DeliverTo(r Recorder, log *slog.Logger) error {
	_, err := q.conn.Subscribe(updatesSubject, func(msg *nats.Msg) {
		if err := deliver(msg, r); err != nil {
			log.Error("a worker's update was lost", "error", err)
		}
	})
	if err != nil {
		return fmt.Errorf("listening to workers: %w", err)
	}
	return nil
}

func deliver(msg *nats.Msg, r Recorder) error {
	var u update
	if err := json.Unmarshal(msg.Data, &u); err != nil {
		return err
	}
	switch {
	case u.Taken:
		r.Taken(u.Submission)
		return nil
	case u.Outcome == nil:
		r.Progress(u.Submission, u.Progress)
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	receipt, err := r.Record(ctx, u.Submission, *u.Outcome)
	a := answer{Receipt: receipt}
	if err != nil {
		a.Error = err.Error()
	}
	data, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return msg.Respond(data)
}
