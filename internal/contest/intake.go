package contest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
)

// Request is a file as a contestant sent it.
type Request struct {
	From Identity
	// Key names the request at its provider: two with one key make one submission. With "" each makes its own.
	Key     string
	File    string
	Data    []byte
	Options entry.Options
	// Test has it checked and explained, and never ranked.
	Test bool
	// ReplyTo is where the verdict goes, in the front end's own notation; "" if it is fetched.
	ReplyTo string
}

// Receipt says that a submission is durable.
type Receipt struct {
	ID   job.ID
	User UserID
	// Duplicate says that an earlier request with the same key made it.
	Duplicate bool
}

// addingAtOnce submissions may wait for the store. In a flood the rest wait before it, and not ahead of the verdicts.
const addingAtOnce = 32

// MaxKeyLength bounds a request's key, in bytes.
const MaxKeyLength = 200

// MaxSourceBytes is the largest file. A front end need read only one byte more.
func (c *Contest) MaxSourceBytes() int64 { return c.cfg.Limits.SourceBytes }

// CheckSize refuses a file by its length, before it is fetched.
func (c *Contest) CheckSize(bytes int64) error { return entry.CheckSize(bytes, c.MaxSourceBytes()) }

// Submit takes an entry in. What is refused is not stored, and counts against no limit.
func (c *Contest) Submit(ctx context.Context, r Request) (Receipt, error) {
	v, err := c.signedIn(ctx, r.From)
	if err != nil {
		return Receipt{}, err
	}
	receipt, _, err := v.submit(ctx, r)
	return receipt, err
}

// SubmitAndShow is Submit and then Details, for a caller who has an account. It fails for no new submission that has been stored.
func (c *Contest) SubmitAndShow(ctx context.Context, r Request) (_ Details, duplicate bool, _ error) {
	v, err := c.signedIn(ctx, r.From)
	if err != nil {
		return Details{}, false, err
	}
	receipt, n, err := v.submit(ctx, r)
	if err != nil {
		return Details{}, false, err
	} else if receipt.Duplicate {
		d, err := c.Details(ctx, r.From, receipt.ID)
		return d, true, err
	}
	s := v.dressed(Submission{
		ID: receipt.ID, User: receipt.User, UserName: v.account.Name, Challenge: n.Entry.Options.Challenge, File: n.Entry.File,
		Received: n.Received.Truncate(time.Microsecond), Test: n.Test, State: Waiting,
	})
	status, err := v.status(ctx, s, nil)
	if err != nil {
		status = Status{Submission: s, Place: 1}
	}
	return Details{Status: status, Own: true, Entry: &n.Entry}, false, nil
}

func (v *view) submit(ctx context.Context, r Request) (_ Receipt, s NewSubmission, _ error) {
	if len(r.Key) > MaxKeyLength {
		return Receipt{}, s, Refusal(fmt.Sprintf("a request's key may have at most %d bytes", MaxKeyLength))
	}
	e, ch, err := v.read(r)
	if err != nil {
		return Receipt{}, s, err
	}
	if err := e.CheckShape(ch.Ranked); err != nil {
		return Receipt{}, s, err
	}
	s = NewSubmission{
		From: r.From, Key: cmp.Or(r.Key, rand.Text()), ReplyTo: r.ReplyTo, Entry: e, Test: r.Test,
		Received: v.now, Since: v.now.Add(-rateWindow), Device: v.rules.deviceFor(ch.Name, v.now),
	}
	receipt, err := v.add(ctx, s, v.admit)
	if err == nil && receipt.Duplicate {
		err = v.checkRepeat(ctx, receipt.ID, s)
	}
	return receipt, s, err
}

func (v *view) admit(u Usage) error {
	switch {
	case v.account.Banned:
		return Forbidden("an organiser has banned you from this competition")
	case v.rules.Paused != "" && !v.organiser:
		return Paused("an organiser has paused submissions: " + v.rules.Paused)
	}
	return v.cfg.Limits.admit(u, v.now)
}

func (c *Contest) add(ctx context.Context, s NewSubmission, admit func(Usage) error) (Receipt, error) {
	if err := c.adding.Acquire(ctx, 1); err != nil {
		return Receipt{}, err
	}
	receipt, err := c.store.Add(ctx, s, admit)
	c.adding.Release(1)
	if err == nil && !receipt.Duplicate {
		c.cfg.Log.Info("submission received", "submission", receipt.ID, "challenge", s.Entry.Options.Challenge, "language", s.Entry.Language)
		c.cfg.Observer.Received()
		c.spread(Event{Added: &Pending{
			ID: receipt.ID, User: receipt.User, Challenge: s.Entry.Options.Challenge, Received: s.Received, Device: s.Device,
		}})
	}
	return receipt, err
}

// checkRepeat keeps a key that is used again from silently swallowing another entry.
func (c *Contest) checkRepeat(ctx context.Context, id job.ID, again NewSubmission) error {
	s, err1 := c.submission(ctx, id)
	e, err2 := c.store.Entry(ctx, id)
	stored, err3 := json.Marshal(e)
	sent, err4 := json.Marshal(again.Entry)
	if err := errors.Join(err1, err2, err3, err4); err != nil || s.Test == again.Test && bytes.Equal(stored, sent) {
		return err
	}
	return Refusal(fmt.Sprintf("this request's key has already made submission %d, of another file or other options; "+
		"send it with a new key", id))
}

// read knows the closed challenges too, so that a file named like one is not taken for the default's.
func (v *view) read(r Request) (entry.Entry, *challenge.Challenge, error) {
	e, ch, err := entry.Read(r.File, r.Data, r.Options, v.visible.known, v.MaxSourceBytes())
	switch {
	case err != nil && len(v.visible.known) > len(v.visible.open):
		// The refusal must offer no closed one.
		return entry.Read(r.File, r.Data, r.Options, v.visible.open, v.MaxSourceBytes())
	case err == nil && v.visible.closed(ch.Name):
		err = Refusal(v.visible.takesEntries(ch.Name).Error() + "; if this one is for another, name that")
	}
	return e, ch, err
}
