package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// renewalsPerLease leaves room for renewals that come late.
const renewalsPerLease = 6

// Take implements worker.Queue.
func (q *Queue) Take(ctx context.Context) (job.Lease, error) {
	for {
		msg, err := q.workers.Next(jetstream.FetchContext(ctx))
		if errors.Is(err, nats.ErrTimeout) && ctx.Err() == nil {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("taking a job: %w", err)
		}
		l := &lease{conn: q.conn, msg: msg}
		if err := json.Unmarshal(msg.Data(), &l.job); err != nil {
			return nil, errors.Join(fmt.Errorf("reading a job: %w", err), msg.Term())
		}
		l.stopRenewing = renew(msg, q.leaseTime/renewalsPerLease)
		l.tell(update{Taken: true})
		return l, nil
	}
}

// renew keeps a job from being handed out again. Once stop returns no renewal
// follows, which would cut short the pause before a retry.
func renew(msg jetstream.Msg, interval time.Duration) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(interval):
				// At worst the job is judged twice, and recorded once.
				_ = msg.InProgress()
			}
		}
	}()
	return func() { stopped <- struct{}{} }
}

type lease struct {
	conn         *nats.Conn
	msg          jetstream.Msg
	job          job.Job
	stopRenewing func()
}

func (l *lease) Job() job.Job { return l.job }

func (l *lease) Progress(p report.Progress) { l.tell(update{Progress: p}) }

// tell sends an update that may be lost.
func (l *lease) tell(u update) {
	u.Submission = l.job.Submission
	if data, err := json.Marshal(u); err == nil {
		_ = l.conn.Publish(updatesSubject, data)
	}
}

func (l *lease) Release() {
	l.stopRenewing()
	// If this is lost, the lease runs out by itself.
	_ = l.msg.Nak()
}

func (l *lease) Finish(ctx context.Context, o job.Outcome) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	receipt, err := l.send(ctx, o)
	l.stopRenewing()
	switch {
	case err != nil:
		// The lease is left to run out, which paces the tries while the database is down.
	case receipt.RetryAfter > 0:
		err = l.msg.NakWithDelay(receipt.RetryAfter)
	default:
		err = l.msg.DoubleAck(ctx)
	}
	if err != nil {
		return fmt.Errorf("finishing submission %d: %w", l.job.Submission, err)
	}
	return nil
}

func (l *lease) send(ctx context.Context, o job.Outcome) (job.Receipt, error) {
	if l.job.Challenge != nil {
		o.ChallengeVersion = l.job.Challenge.Version
	}
	data, err := json.Marshal(update{Submission: l.job.Submission, Outcome: &o})
	if err == nil && len(data) > maxPayload {
		err = nats.ErrMaxPayload
	}
	if err != nil {
		if o.Report == nil && o.Final == nil {
			return job.Receipt{}, err
		}
		// Such a report would fail alike on every try, so the tries must be counted.
		return l.send(ctx, job.Outcome{Failure: "sending the report: " + err.Error()})
	}
	reply, err := l.conn.RequestWithContext(ctx, updatesSubject, data)
	if err != nil {
		return job.Receipt{}, err
	}
	var a answer
	if err := json.Unmarshal(reply.Data, &a); err != nil {
		return job.Receipt{}, err
	}
	if a.Error != "" {
		return job.Receipt{}, errors.New(a.Error)
	}
	return a.Receipt, nil
}
