package queue

import (
	"context"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/job"
)

const moment = 100 * time.Millisecond

func by(owner int64) func(*job.Order) { return func(o *job.Order) { o.Owner = owner } }

func suspect(o *job.Order) { o.Suspect = true }

func TestOwnersTakeTurnsAndWhatComesBackGoesFirst(t *testing.T) {
	s := start(t, Config{})
	for id, owner := range []int64{1, 1, 1, 2, 3, 2} {
		s.enqueue(job.ID(id+1), by(owner))
	}
	seat := s.join("lab")
	s.take(seat, 1).Release()
	for _, want := range []job.ID{1, 4, 5, 2, 6, 3} {
		s.take(seat, want)
	}
}

func TestAJobGoesOnlyToItsDeviceModel(t *testing.T) {
	s := start(t, Config{})
	s.enqueue(1)
	s.enqueue(2, func(o *job.Order) { o.Device = t4 })
	other := s.sit(s.dial("lab"), "gpu:0", t4)
	s.take(other, 2)
	s.takeNone(other, moment)
	s.take(s.join("lab"), 1)
}

func TestWhatIsWithdrawnOrObsoleteIsPassedOver(t *testing.T) {
	s := start(t, Config{})
	withdrawn := s.enqueue(1)()
	s.enqueue(2, func(o *job.Order) {
		o.Load = func(context.Context) (job.Job, error) { return job.Job{}, job.ErrObsolete }
	})
	withdraw := s.enqueue(3)
	if s.take(s.join("lab"), 3); !withdrawn || withdraw() || len(s.outcomes) > 0 {
		t.Error("only an order that waits can be withdrawn, and none has an outcome")
	}
}

func TestNoProcessGetsTwoSuspectsAtOnce(t *testing.T) {
	s := start(t, Config{})
	s.enqueue(1, suspect)
	s.enqueue(2, suspect)
	s.enqueue(3, suspect)
	s.enqueue(4)
	conn := s.dial("lab")
	first, second := s.sit(conn, "gpu:0", h100), s.sit(conn, "gpu:1", h100)
	lease := s.take(first, 1)
	s.take(second, 4)
	s.takeNone(second, moment)
	s.take(s.join("lab"), 2)
	s.finish(lease, job.Outcome{})
	s.take(second, 3)
}

func TestADrainGivesOutNothingAndWaitsForWhatIsOut(t *testing.T) {
	s := start(t, Config{})
	seat := s.join("lab")
	s.enqueue(1)
	lease := s.take(seat, 1)
	s.broker.Drain(s.limit(time.Millisecond))
	s.enqueue(2)
	s.takeNone(seat, moment)
	ctx := s.limit(patience)
	finished := make(chan error)
	go func() { finished <- lease.Finish(ctx, job.Outcome{}) }()
	if s.broker.Drain(ctx); len(s.outcomes) != 1 || <-finished != nil || ctx.Err() != nil {
		t.Error("the drain does not end")
	}
}
