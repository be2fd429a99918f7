package contest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
)

// houseIdentity is another one for each text of a file, so that an edited kernel does not keep its old time.
func houseIdentity(ch *challenge.Challenge, f challenge.File) Identity {
	sum := sha256.Sum256([]byte(f.Text))
	name := strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path))
	return Identity{Provider: House, Subject: fmt.Sprintf("%s/%s@%x", ch.Name, f.Path, sum[:8]), Name: name}
}

// presentHouse leaves out the kernels that the challenge no longer has.
func presentHouse(ch *challenge.Challenge, steps []Step) []Step {
	if len(steps) == 0 {
		return nil
	}
	present := map[string]bool{}
	for _, f := range ch.House {
		present[houseIdentity(ch, f).Subject] = true
	}
	return slices.DeleteFunc(steps, func(s Step) bool { return !present[s.House] })
}

// JudgeHouse enters each house kernel once on each board of the server's device, until ctx
// ends. It has one on the queue at a time, so a contestant waits behind one at most.
func (c *Contest) JudgeHouse(ctx context.Context) {
	c.unhoused.serve(ctx, func(name string) {
		ch := c.catalog.Load().open.Find(name)
		if ch == nil {
			return
		}
		for _, f := range ch.House {
			if err := c.judgeHouse(ctx, ch, f); err != nil && ctx.Err() == nil {
				c.cfg.Log.Warn("a house kernel could not be entered", "challenge", name, "file", f.Path, "error", err)
			}
		}
	})
}

func (c *Contest) judgeHouse(ctx context.Context, ch *challenge.Challenge, f challenge.File) error {
	e, _, err := entry.Read(f.Path, []byte(f.Text), entry.Options{Challenge: ch.Name}, challenge.Catalog{ch}, entry.DefaultMaxBytes)
	if err != nil {
		return err
	}
	now := c.cfg.Now()
	s := NewSubmission{From: houseIdentity(ch, f), Key: fmt.Sprint(presentKey(ch, c.cfg.Device)), Entry: e, Received: now, Since: now}
	receipt, err := c.add(ctx, s, func(Usage) error { return nil })
	if err != nil {
		return err
	}
	defer c.live.unwatch(receipt.ID)
	for {
		_, settled := c.live.watch(receipt.ID)
		if s, err := c.submission(ctx, receipt.ID); err != nil || s.State != Waiting {
			return err
		}
		select {
		case <-settled:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
