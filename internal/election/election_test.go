package election_test

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/election"
	"github.com/warpcup/warpcup/internal/store"
	"github.com/warpcup/warpcup/internal/store/pgtest"
)

func TestTheLeadPassesOnAndIsNeverHeldTwice(t *testing.T) {
	db, err := store.Open(t.Context(), pgtest.Database(t))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	type server struct {
		unfit atomic.Bool
		stop  context.CancelFunc
	}
	var leaders atomic.Int64
	began, ended := make(chan *server, 100), make(chan error, 100)
	ctx, stop := context.WithCancel(t.Context())
	var all sync.WaitGroup
	defer all.Wait()
	defer stop()
	for range 3 {
		s := &server{}
		c := election.Candidate{Ballot: db, Term: 3 * time.Second, Follow: func() {}, Log: slog.New(slog.DiscardHandler)}
		c.Fit = func() bool { return !s.unfit.Load() }
		c.Lead = func(ctx context.Context) {
			if leaders.Add(1) > 1 {
				t.Error("two lead at once")
			}
			began <- s
			<-ctx.Done()
			leaders.Add(-1)
			ended <- context.Cause(ctx)
		}
		own, stop := context.WithCancel(ctx)
		s.stop = stop
		all.Go(func() { c.Run(own) })
	}
	first := <-began
	first.unfit.Store(true)
	second := <-began
	if cause := <-ended; !errors.Is(cause, election.ErrLost) || second == first {
		t.Errorf("a server that is unfit ended with %v", cause)
	}
	second.stop()
	if third := <-began; third == first || third == second {
		t.Error("the lead went to one that cannot have it")
	}
}
