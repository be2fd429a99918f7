package store

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/store/pgtest"
)

func TestWritersWhoShareACommitDoNotShareTheirFate(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		const writers = 200
		refusal := contest.Refusal("no")
		var all sync.WaitGroup
		for i := range writers {
			all.Go(func() {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				err := s.write(ctx, func(tx tx) error {
					// A caller that has gone interrupts nobody.
					cancel()
					if err := tx.Revise(ctx); err != nil || i%2 == 0 {
						return err
					}
					return refusal
				})
				if want := []error{nil, refusal}[i%2]; !errors.Is(err, want) {
					t.Errorf("writer %d got %v", i, err)
				}
			})
		}
		all.Wait()
		if revision, err := s.Revision(t.Context()); revision != writers/2 || err != nil {
			t.Errorf("%d writes stand, %v", revision, err)
		}
	})
}

func TestATransactionMayReadAllEarlierWritesBesideItself(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		var all sync.WaitGroup
		for range 50 {
			all.Go(func() {
				must(0, s.Transact(t.Context(), func(tx contest.Tx) error {
					if within, beside := must(tx.Revision(t.Context())), must(s.Revision(t.Context())); within != beside {
						t.Errorf("the revision is %d within it, and %d beside it", within, beside)
					}
					return tx.Revise(t.Context())
				}))
			})
		}
		all.Wait()
	})
}

func TestAWriterThatPanicsLeavesNothingAndBlocksNobody(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		func() {
			defer func() { _ = recover() }()
			_ = s.Transact(t.Context(), func(tx contest.Tx) error { panic(tx.Revise(t.Context()) == nil) })
		}()
		add(t, s)
		if revision, err := s.Revision(t.Context()); revision != 0 || errors.Join(err, s.Check(t.Context())) != nil {
			t.Errorf("the revision is %d, %v", revision, err)
		}
	})
}

func TestTwoProcessesMakeOneUserAndKeepOneLimit(t *testing.T) {
	onEachAddress(t, func(t *testing.T, address string) {
		const limit = 3
		stores := []*Store{open(t, address), open(t, address)}
		var admitted atomic.Int64
		var all sync.WaitGroup
		for i := range 20 {
			all.Go(func() {
				next := submission
				next.Key = fmt.Sprint(i)
				_, err := stores[i%2].Add(t.Context(), next, func(u contest.Usage) error {
					if u.Waiting >= limit {
						return contest.Refusal("enough")
					}
					return nil
				})
				if err == nil {
					admitted.Add(1)
				} else if !contest.Refused(err) {
					t.Error(err)
				}
			})
		}
		all.Wait()
		if users, err := stores[0].CountAccounts(t.Context(), ""); users != 1 || admitted.Load() != limit || err != nil {
			t.Errorf("%d users have %d submissions, %v", users, admitted.Load(), err)
		}
	})
}

func TestTextThatPostgreSQLCannotHoldIsStoredAlikeOnBoth(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		odd := submission
		odd.Key, odd.From.Name, odd.Entry.Source = "key\xff\x00", "na\x00me\xff", "a\x00b"
		first, err1 := s.Add(t.Context(), odd, admitAll)
		again, err2 := s.Add(t.Context(), odd, admitAll)
		found, err3 := s.Accounts(t.Context(), "\x00", 0, 10)
		e, err4 := s.Entry(t.Context(), first.ID)
		if err := errors.Join(err1, err2, err3, err4); err != nil || !again.Duplicate || len(found) != 1 || e.Source != odd.Entry.Source {
			t.Errorf("got %+v, %+v, %q, %v", again, found, e.Source, err)
		}
	})
}

func TestOneServerLeadsUntilItResignsOrItsTermEnds(t *testing.T) {
	s := open(t, pgtest.Database(t))
	want := func(holder string, term time.Duration, want bool) {
		t.Helper()
		if won, err := s.TakeLead(t.Context(), holder, term); won != want || err != nil {
			t.Fatalf("%s won: %t, %v", holder, won, err)
		}
	}
	want("a", time.Hour, true)
	want("b", time.Hour, false)
	if err := s.Resign(t.Context(), "b"); err != nil {
		t.Fatal(err)
	}
	want("b", time.Hour, false)
	want("a", -time.Second, true)
	want("b", time.Hour, true)
	want("a", time.Hour, false)
	if err := s.Resign(t.Context(), "b"); err != nil {
		t.Fatal(err)
	}
	want("a", time.Hour, true)
}

func TestNoErrorRepeatsAPassword(t *testing.T) {
	for _, password := range []string{"secret", "se/cret", "sec ret%", "secret#1", "12/secret", "sec?ret"} {
		_, err := Open(t.Context(), fmt.Sprintf("postgres://localhost:%s@127.0.0.1:%d/cup", password, pgtest.FreePort(t)))
		if err == nil || regexp.MustCompile("cret|sec").MatchString(err.Error()) {
			t.Errorf("%q gave %v", password, err)
		}
	}
}
