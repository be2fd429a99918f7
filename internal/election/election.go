// Package election picks the one server, of several, that leads. The leader
// holds a term in the database and renews it; it steps down well before a term
// that it could not renew runs out, so that no two lead at once.
package election

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/warpcup/warpcup/internal/wait"
)

// Ballot is where terms are kept.
type Ballot interface {
	// TakeLead reports whether holder now leads, for a term.
	TakeLead(ctx context.Context, holder string, term time.Duration) (bool, error)
	Resign(ctx context.Context, holder string) error
}

const triesPerTerm = 10

// Candidate is one server.
type Candidate struct {
	Ballot Ballot
	Term   time.Duration
	// Fit reports whether it can lead at present.
	Fit func() bool
	// Lead must stop at once when term ends, and may wind down when Run's context does. The term is renewed until it returns.
	Lead func(term context.Context)
	// Follow is called whenever it has tried for the lead in vain.
	Follow func()
	Log    *slog.Logger
}

// Run stands for the lead until ctx ends.
func (c Candidate) Run(ctx context.Context) {
	holder := rand.Text()
	for ctx.Err() == nil {
		asked := time.Now()
		if won, _ := c.ask(ctx, holder); won {
			c.Log.Info("this server leads")
			c.serveTerm(ctx, holder, asked)
		} else {
			c.Follow()
		}
		wait.For(ctx, c.Term/triesPerTerm)
	}
}

var errUnfit = errors.New("unfit to lead")

func (c Candidate) ask(ctx context.Context, holder string) (bool, error) {
	if !c.Fit() {
		return false, errUnfit
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.Term/2)
	defer cancel()
	return c.Ballot.TakeLead(ctx, holder, c.Term)
}

func (c Candidate) serveTerm(ctx context.Context, holder string, asked time.Time) {
	term, end := context.WithCancel(context.WithoutCancel(ctx))
	defer end()
	// The rest of the term is for stopping.
	safe := c.Term * 3 / 4
	lose := sync.OnceFunc(func() {
		c.Log.Warn("this server leads no more, since it could not renew its term")
		end()
	})
	fence := time.AfterFunc(safe-time.Since(asked), lose)
	defer fence.Stop()
	returned := make(chan struct{})
	go func() {
		defer close(returned)
		c.Lead(term)
	}()
	for {
		select {
		case <-returned:
			resigning, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.Term/triesPerTerm)
			defer cancel()
			// If this fails, the term runs out.
			_ = c.Ballot.Resign(resigning, holder)
			return
		case <-time.After(c.Term / triesPerTerm):
		}
		if asked = time.Now(); term.Err() != nil {
			continue
		}
		if won, err := c.ask(ctx, holder); won {
			fence.Reset(safe - time.Since(asked))
		} else if err == nil {
			lose()
		}
	}
}
