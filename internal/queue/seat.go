package queue

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/wait"
)

const (
	firstPause, longestPause = 50 * time.Millisecond, time.Second
	// goodbyeTime bounds the last words to a server that may be gone.
	goodbyeTime = 2 * time.Second
)

// Seat implements worker.Queue for one device. It beats from its first announcement until it is closed.
type Seat struct {
	conn      *Conn
	slot      string
	leaseTime atomic.Int64
	// failing says that the last call failed, which the log has been told.
	failing atomic.Bool

	start   func()
	stop    context.CancelFunc
	beating sync.WaitGroup

	mu     sync.Mutex
	worker job.Worker
	leases map[string]*lease
}

// Seat returns that of a device, such as "gpu:0".
func (c *Conn) Seat(slot string) *Seat {
	s := &Seat{conn: c, slot: slot, leases: map[string]*lease{}}
	s.leaseTime.Store(int64(DefaultLeaseTime))
	var ctx context.Context
	ctx, s.stop = context.WithCancel(context.Background())
	s.start = sync.OnceFunc(func() { s.beating.Go(func() { s.keepBeating(ctx) }) })
	return s
}

func (s *Seat) share(perLease int64) time.Duration {
	return time.Duration(s.leaseTime.Load() / perLease)
}

// Announce implements worker.Queue.
func (s *Seat) Announce(ctx context.Context, w job.Worker) (note string, err error) {
	s.mu.Lock()
	s.worker = w
	s.mu.Unlock()
	defer s.start()
	err = s.persist(ctx, func() (err error) {
		note, err = s.beat(ctx)
		return err
	})
	return note, err
}

func (s *Seat) keepBeating(ctx context.Context) {
	// It wakes more often than it beats, since the next server to lead may have a shorter lease.
	for last := time.Now(); wait.For(ctx, min(s.share(beatsPerLease*4), longestPause)); {
		if time.Since(last) >= s.share(beatsPerLease) {
			last = time.Now()
			// Whatever is wrong, Take and Finish meet it too.
			if _, err := s.beat(ctx); errors.Is(err, errNoAnswer) {
				s.conn.giveUpIfSilent(max(s.share(pollsPerLease)*3/2, 3*longestPause))
			}
		}
	}
}

func (s *Seat) beat(ctx context.Context) (note string, _ error) {
	s.mu.Lock()
	b := beat{Number: s.conn.numbers.Add(1), Worker: s.worker, Tickets: slices.Collect(maps.Keys(s.leases))}
	s.mu.Unlock()
	a, err := s.conn.ask(ctx, call{Slot: s.slot, Beat: &b}, max(s.share(beatsPerLease), longestPause))
	if a.LeaseTime > 0 {
		s.leaseTime.Store(int64(a.LeaseTime))
	}
	for _, ticket := range a.Void {
		s.drop(ticket)
	}
	if a.Unfit != "" {
		return "", a.Unfit
	}
	return a.Note, err
}

// drop ends a lease on this side.
func (s *Seat) drop(ticket string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l := s.leases[ticket]; l != nil {
		close(l.void)
		delete(s.leases, ticket)
	}
}

// persist repeats a call for as long as its failure may pass, and logs the start and the end of a run of failures.
func (s *Seat) persist(ctx context.Context, try func() error) error {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := try()
		switch {
		case err == nil && s.failing.Swap(false):
			s.conn.log.Info("the server answers again", "slot", s.slot)
			return nil
		case err == nil || lasts(err):
			return err
		case ctx.Err() == nil && pause == longestPause && !s.failing.Swap(true):
			s.conn.log.Warn("waiting for the server", "slot", s.slot, "cause", err)
		}
		if !wait.For(ctx, pause) {
			return ctx.Err()
		}
	}
}

func lasts(err error) bool {
	_, refused := errors.AsType[job.Refusal](err)
	_, unfit := errors.AsType[job.Unfit](err)
	_, stuck := errors.AsType[unsendable](err)
	return refused || unfit || stuck || errors.Is(err, job.ErrVoid)
}

// Take implements worker.Queue.
func (s *Seat) Take(ctx context.Context) (job.Lease, error) {
	var a answer
	for a.Job == nil {
		err := s.persist(ctx, func() (err error) {
			if err := ctx.Err(); err != nil {
				return err
			}
			number := s.conn.numbers.Add(1)
			if a, err = s.conn.ask(ctx, call{Slot: s.slot, Take: number}, s.share(pollsPerLease)+2*longestPause); err != nil {
				// If this is lost too, the broker takes the job back when nobody shows its ticket.
				_ = s.conn.send(call{Slot: s.slot, Withdraw: number}, "")
			} else if a.Stranger {
				if _, err = s.beat(ctx); err == nil {
					err = errStranger
				}
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	l := &lease{seat: s, ticket: a.Ticket, job: *a.Job, void: make(chan struct{})}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.leases[l.ticket] = l
	return l, nil
}

var errStranger = errors.New("the server has yet to admit this worker")

// Close takes the worker off the server's list, unless it has stood down.
func (s *Seat) Close() {
	s.stop()
	s.beating.Wait()
	s.mu.Lock()
	listed := s.worker.State != "" && s.worker.State != job.StoodDown
	s.worker.State = job.Left
	s.mu.Unlock()
	if listed {
		ctx, cancel := context.WithTimeout(context.Background(), goodbyeTime)
		defer cancel()
		// If this is lost, its leases run out.
		_, _ = s.beat(ctx)
	}
}
