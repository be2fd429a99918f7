package contest

import (
	"context"
	"fmt"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
)

// Request is a file as a contestant sent it.
type Request struct {
	From Identity
	// Key names the request at its provider: two with one key make one submission.
	Key     string
	File    string
	Data    []byte
	Options entry.Options
	// ReplyTo is where the verdict goes, in the front end's own notation; "" if it is fetched.
	ReplyTo string
}

// Receipt says that a submission is durable.
type Receipt struct {
	ID job.ID
	// Duplicate says that an earlier request with the same key made it.
	Duplicate bool
}

// MaxSourceBytes is the largest file. A front end need read only one byte more.
func (c *Contest) MaxSourceBytes() int64 { return c.cfg.Limits.SourceBytes }

// CheckSize refuses a file by its length, before it is fetched.
func (c *Contest) CheckSize(bytes int64) error { return entry.CheckSize(bytes, c.MaxSourceBytes()) }

// Submit takes an entry in. What is refused is not stored, and counts against no limit.
func (c *Contest) Submit(ctx context.Context, r Request) (Receipt, error) {
	e, ch, err := c.read(r)
	if err != nil {
		return Receipt{}, err
	}
	if err := e.CheckShape(ch.Ranked); err != nil {
		return Receipt{}, err
	}
	now := c.cfg.Now()
	s := NewSubmission{From: r.From, Key: r.Key, ReplyTo: r.ReplyTo, Entry: e, Received: now, Since: now.Add(-rateWindow)}
	// A caller that gives up during the commit must not leave a row that is never dispatched.
	receipt, err := c.store.Add(context.WithoutCancel(ctx), s, func(u Usage) error { return c.cfg.Limits.admit(u, now) })
	if err != nil {
		return Receipt{}, err
	}
	if !receipt.Duplicate {
		c.cfg.Log.Info("submission received", "submission", receipt.ID, "challenge", ch.Name, "language", e.Language)
		c.backlog.add(receipt.ID)
	}
	return receipt, nil
}

// read knows the closed challenges too, so that a file named like one is not taken for the default's.
func (c *Contest) read(r Request) (entry.Entry, *challenge.Challenge, error) {
	catalog := c.catalog.Load()
	e, ch, err := entry.Read(r.File, r.Data, r.Options, catalog.known, c.MaxSourceBytes())
	switch {
	case err != nil && len(catalog.known) > len(catalog.open):
		// The refusal must offer no closed one.
		return entry.Read(r.File, r.Data, r.Options, catalog.open, c.MaxSourceBytes())
	case err == nil && catalog.closed(ch.Name):
		err = Refusal(fmt.Sprintf("the challenge %s is closed, and takes no more entries; if this one is for another, name that", ch.Name))
	}
	return e, ch, err
}

// Reply is a verdict that a front end owes to a contestant.
type Reply struct {
	Submission job.ID
	// To is the request's ReplyTo.
	To string
}

// Replies returns what a front end had not delivered when it last stopped.
func (c *Contest) Replies(ctx context.Context, p Provider) ([]Reply, error) {
	replies, err := c.store.Replies(ctx, p)
	if err != nil {
		return nil, fmt.Errorf("listing undelivered verdicts: %w", err)
	}
	return replies, nil
}

// Replied notes that a submission's verdict is owed no more.
func (c *Contest) Replied(ctx context.Context, id job.ID) error {
	if err := c.store.DeleteReply(ctx, id); err != nil {
		return fmt.Errorf("noting the reply to submission %d: %w", id, err)
	}
	return nil
}
