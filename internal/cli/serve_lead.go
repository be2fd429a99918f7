package cli

import (
	"context"
	"fmt"
	"sync"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/election"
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
	if !s.db.Shared() {
		s.judging(ctx, func(ctx context.Context) { s.lead(ctx, context.WithoutCancel(ctx), say) })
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
	s.judging(ctx, func(ctx context.Context) {
		lead := func(term context.Context) { s.lead(ctx, term, say) }
		election.Candidate{Ballot: s.db, Term: s.LeaseTime, Fit: s.hub.Connected, Lead: lead, Follow: announce, Log: s.log}.Run(ctx)
	})
	select {
	case err := <-started:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// lead does what only one server may. It drains when ctx ends, and stops at once when its term does.
func (s *server) lead(ctx, term context.Context, say func(error)) {
	broker, err := s.hub.OpenBroker(s.contest)
	if err != nil {
		say(err)
		return
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// Two brokers would void each other's tickets, so this waits for no task.
	defer context.AfterFunc(term, func() {
		stop()
		broker.Close()
	})()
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
	draining, drained := context.WithCancel(term)
	defer drained()
	tasks.Go(func() { s.keepBot(ctx, draining, say) })
	if s.cluster.URL != "" {
		tasks.Go(func() { lead.ShareWorkers(draining) })
	}
	for _, task := range []func(context.Context){lead.Dispatch, lead.Rejudge, lead.HoldFinals, s.judgeHouse(lead)} {
		tasks.Go(func() { task(ctx) })
	}
	<-ctx.Done()
	patience, cancel := context.WithTimeout(term, s.DrainTime)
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
