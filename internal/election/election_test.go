package election_test

import (
	"context"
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
	began := make(chan *server, 100)
	ctx, stop := context.WithCancel(t.Context())
	var all sync.WaitGroup
	defer all.Wait()
	defer stop()
	for range 3 {
		s := &server{}
		c := election.Candidate{Ballot: db, Term: 4 * time.Second, Follow: func() {}, Log: slog.New(slog.DiscardHandler)}
		c.Fit = func() bool { return !s.unfit.Load() }
		own, stop := context.WithCancel(ctx)
		s.stop = stop
		c.Lead = func(term context.Context) {
			if leaders.Add(1) > 1 {
				t.Error("two lead at once")
			}
			began <- s
			select {
			case <-own.Done():
			case <-term.Done():
			}
			leaders.Add(-1)
		}
		all.Go(func() { c.Run(own) })
	}
	first := <-began
	first.unfit.Store(true)
	second := <-began
	second.stop()
	if third := <-began; second == first || third == first || third == second {
		t.Error("the lead went to one that cannot have it")
	}
}
