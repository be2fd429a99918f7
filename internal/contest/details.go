package contest

import (
	"context"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Details is a submission as far as the caller may see it. Its result and report are those under the present rules, as in a history.
type Details struct {
	Status
	// Own says that the caller is its author.
	Own bool
	// Entry and the status's Report are nil where they are private, and Withheld then says why.
	Entry    *entry.Entry
	Withheld string
}

// Details returns any submission to its author and to organisers, and to
// others an accepted one whose author they may see and that no freeze hides.
func (c *Contest) Details(ctx context.Context, caller Identity, id job.ID) (Details, error) {
	v, err := c.viewOf(ctx, caller)
	if err != nil {
		return Details{}, err
	}
	running := c.live.running(id)
	s, err := c.submission(ctx, id)
	if err != nil {
		return Details{}, err
	}
	s = v.upToDate(s)
	if !v.trustedWith(s.User) && !v.onShow(s) {
		return Details{}, noSubmission(id)
	}
	d := Details{Status: Status{Submission: s}, Own: v.is(s.User)}
	if d.Withheld, err = v.withheld(ctx, s); err != nil || d.Withheld != "" {
		return d, err
	}
	if d.Status, err = v.status(ctx, s, running); err != nil {
		return Details{}, err
	}
	e, err := c.store.Entry(ctx, id)
	if err != nil {
		return Details{}, fmt.Errorf("reading the source of submission %d: %w", id, err)
	}
	d.Entry = &e
	return d, nil
}

func (v *view) onShow(s Submission) bool {
	if s.Result == nil || s.Result.Verdict != report.Accepted || s.Test || s.Disqualified != "" || v.visible.known.Find(s.Challenge) == nil {
		return false
	}
	frozen := v.frozen(s.Challenge, v.rules.roundAt(s.Challenge, s.Received))
	return s.House || v.sees(s.User) && (frozen.IsZero() || s.Received.Before(frozen))
}

// withheld is the one rule for who reads a source, and the report that quotes it.
func (v *view) withheld(ctx context.Context, s Submission) (string, error) {
	if s.House || v.trustedWith(s.User) {
		return "", nil
	}
	if r := v.rules.roundAt(s.Challenge, v.now); r != nil {
		return fmt.Sprintf("Sources of %s are private until the round %s closes.", s.Challenge, r.Name), nil
	}
	if !slices.ContainsFunc(v.rules.rounds, func(r Round) bool { return r.holds(s.Challenge) && !v.now.Before(r.Closes) }) {
		return fmt.Sprintf("Sources of %s are private until a round has held it.", s.Challenge), nil
	}
	author, err := accountOf(ctx, v.store, s.User)
	if author.PrivateSources {
		return "The author keeps their sources private.", nil
	}
	return "", err
}
