package cli

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/election"
	"github.com/warpcup/warpcup/internal/queue"
)

// startLeading returns once this server gives out the jobs and has tried to start the bot, or has found that another does.
func (s *server) startLeading(ctx context.Context) error {
	started := make(chan error, 1)
	var once sync.Once
	// Only the first word ends the start. Later failures are logged.
	say := func(err error) {
		first := false
		if once.Do(func() { first = true }); first {
			started <- err
		} else if err != nil {
			s.log.Error("this server cannot do all of its work as the one that leads", "error", err)
		}
	}
	lead := func(ctx context.Context) { s.lead(ctx, say) }
	if !s.db.Shared() {
		s.judging(ctx, lead)
		return <-started
	}
	announce := func() {
		once.Do(func() {
			fmt.Fprintln(s.out, "Lead:    another server gives out the jobs and holds the bot; this one takes over if it ends.")
			if s.cluster.URL == "" {
				s.log.Warn("without --nats, this server's workers get no jobs while another leads")
			}
			started <- nil
		})
	}
	s.judging(ctx, election.Candidate{Ballot: s.db, Term: s.LeaseTime, Fit: s.hub.Connected, Lead: lead, Follow: announce, Log: s.log}.Run)
	select {
	case err := <-started:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// lead does what only one server may, until ctx ends, and then drains.
func (s *server) lead(ctx context.Context, say func(error)) {
	broker, err := s.hub.OpenBroker(s.contest)
	if err != nil {
		say(err)
		return
	}
	lead, err := s.contest.Lead(ctx, broker)
	if err != nil {
		broker.Close()
		say(err)
		return
	}
	defer lead.Resign()
	defer broker.Close()
	var tasks sync.WaitGroup
	defer tasks.Wait()
	// These go on while the server drains.
	draining, drained := context.WithCancel(context.WithoutCancel(ctx))
	defer drained()
	tasks.Go(func() { s.keepBot(ctx, draining, say) })
	if s.cluster.URL != "" {
		tasks.Go(func() { lead.ShareWorkers(draining) })
	}
	for _, task := range []func(context.Context){lead.Dispatch, lead.Rejudge, lead.HoldFinals, s.judgeHouse(lead)} {
		tasks.Go(func() { task(ctx) })
	}
	<-ctx.Done()
	s.drain(ctx, broker)
}

func (s *server) drain(ctx context.Context, broker *queue.Broker) {
	if errors.Is(context.Cause(ctx), election.ErrLost) {
		return
	}
	patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.DrainTime)
	defer cancel()
	broker.Drain(patience)
}

// judgeHouse waits for the server's own toolkit, so that the house kernels are not set aside for the lack of one.
func (s *server) judgeHouse(lead *contest.Lead) func(context.Context) {
	return func(ctx context.Context) {
		if s.noHouse {
			return
		}
		select {
		case <-s.canCompile:
			lead.JudgeHouse(ctx)
		case <-ctx.Done():
		}
	}
}
