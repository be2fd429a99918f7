package contest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Rejudge takes entries over to their challenge's present rules, and then
// replaces its board, until ctx ends. It has one job on the queue at a time, so
// a new submission waits behind one at most. What is left to do follows from
// the attempts, so a restart loses only the counts of failures.
func (c *Contest) Rejudge(ctx context.Context) {
	c.stale.serve(ctx, func(name string) {
		if err := c.renew(ctx, name); err != nil && ctx.Err() == nil {
			c.cfg.Log.Error("entries could not be judged again", "challenge", name, "error", err)
			c.stale.addAfter(c.cfg.Retry.FirstPause, name)
		}
	})
}

// presentBoard returns where an open challenge's new submissions go.
func (c *Contest) presentBoard(name string) (BoardKey, bool) {
	ch := c.catalog.Load().open.Find(name)
	if ch == nil {
		return BoardKey{}, false
	}
	return presentKey(ch, c.cfg.Device), true
}

// renew goes once through what a challenge is owed, or replaces its board if that is nothing.
func (c *Contest) renew(ctx context.Context, name string) error {
	board, open := c.presentBoard(name)
	if !open {
		return nil
	}
	attempts, err := c.store.Attempts(ctx, name, board.Device)
	if err != nil {
		return err
	}
	ids := owed(attempts, board.Rules(), c.again.setAside(board))
	if len(ids) == 0 {
		return c.replaceBoard(ctx, board)
	}
	ids = slices.DeleteFunc(ids, func(id job.ID) bool { return c.again.paused(board, id) })
	if len(ids) == 0 {
		return nil
	}
	c.cfg.Log.Info("judging entries again", "challenge", name, "version", board.ChallengeVersion, "count", len(ids))
	for _, id := range ids {
		if now, _ := c.presentBoard(name); now != board {
			break
		}
		if err := c.judgeAgain(ctx, board, id); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			c.failAgain(board, id, err)
		}
	}
	c.stale.add(name)
	return nil
}

// judgeAgain returns once the submission has an attempt on the board, or this try has failed.
func (c *Contest) judgeAgain(ctx context.Context, board BoardKey, id job.ID) error {
	outcome := c.again.expect(id)
	if err := c.enqueue(ctx, id); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case o := <-outcome:
		if o.Report == nil {
			return errors.New(o.Failure)
		}
		if now, _ := c.presentBoard(board.Challenge); now == board && keyOf(board.Challenge, o.Report) != board {
			return fmt.Errorf("the worker judged it for another board: %+v", keyOf(board.Challenge, o.Report))
		}
		return nil
	}
}

func keyOf(challenge string, r *report.Report) BoardKey {
	return BoardKey{Challenge: challenge, ChallengeVersion: r.ChallengeVersion, Device: r.Device, Protocol: r.Protocol}
}

func (c *Contest) failAgain(board BoardKey, id job.ID, cause error) {
	pause := c.again.fail(board, id, c.cfg.Retry)
	if pause == 0 {
		c.cfg.Log.Error("an entry that was to be judged again is set aside until the next start", "submission", id, "cause", cause)
		return
	}
	c.cfg.Log.Error("judging an entry again failed and will be tried again", "submission", id, "pause", pause, "cause", cause)
	time.AfterFunc(pause, func() {
		c.again.resume(board, id)
		c.stale.add(board.Challenge)
	})
}

// replaceBoard does not wait for entries that are set aside, unless they outnumber
// the new board's users: the fault is then the server's or the challenge's.
func (c *Contest) replaceBoard(ctx context.Context, board BoardKey) error {
	order, err := c.ranking(ctx, board)
	if err != nil {
		return err
	}
	if lost := len(c.again.setAside(board)); lost > len(order) {
		c.cfg.Log.Error("the board is not replaced, since most entries could not be judged again", "challenge", board.Challenge, "count", lost)
		return nil
	}
	replaced, err := c.store.ReplaceBoards(ctx, board)
	if replaced {
		c.cfg.Log.Info("board replaced", "challenge", board.Challenge, "version", board.ChallengeVersion, "contestants", len(order))
	}
	return err
}
