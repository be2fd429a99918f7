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

// renew goes once through what a challenge is owed. If that is nothing, it
// replaces the board, and goes through some of what organisers have asked for.
func (c *Contest) renew(ctx context.Context, name string) error {
	board, open := c.presentBoard(name)
	if !open {
		return nil
	}
	ids, err := c.owed(ctx, board)
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		if err := c.replaceBoard(ctx, board); err != nil {
			return err
		}
		c.renewals.Add(1)
		if ids, err = c.requested(ctx, board); err != nil {
			return err
		}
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

func (c *Contest) owed(ctx context.Context, board BoardKey) ([]job.ID, error) {
	boards, err := c.store.Boards(ctx, board.Challenge)
	if err != nil || !slices.ContainsFunc(boards, func(b Board) bool { return b.Device == board.Device && b.BoardKey != board }) {
		return nil, err
	}
	attempts, err1 := c.store.Attempts(ctx, board.Challenge, board.Device, Always)
	rules, err2 := c.presentRules(ctx)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	return owedTo(board, attempts, rules.rounds, c.again.setAside(board)), nil
}

// requested returns a batch, so that other challenges and a change of rules get their turn.
func (c *Contest) requested(ctx context.Context, board BoardKey) ([]job.ID, error) {
	const batch = 100
	ids, err := c.store.Rejudges(ctx, board.Challenge)
	lost := setOf(c.again.setAside(board))
	ids = slices.DeleteFunc(ids, func(id job.ID) bool { return lost[id] })
	return ids[:min(len(ids), batch)], err
}

// judgeAgain returns once the submission has an attempt on the board, or this try has failed.
func (c *Contest) judgeAgain(ctx context.Context, board BoardKey, id job.ID) error {
	o, err := c.again.await(ctx, id, func() error { return c.enqueue(ctx, id) })
	if err != nil {
		return err
	} else if o.Report == nil {
		return errors.New(o.Failure)
	}
	if now, _ := c.presentBoard(board.Challenge); now == board && keyOf(board.Challenge, o.Report) != board {
		return fmt.Errorf("the worker judged it for another board: %+v", keyOf(board.Challenge, o.Report))
	}
	return nil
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
	boards, err := c.store.Boards(ctx, board.Challenge)
	if err != nil {
		return err
	}
	v, err := c.viewOf(ctx, Identity{})
	if err != nil {
		return err
	}
	r, _, err := v.ranking(ctx, scope{board: boardOf(boards, board)}, sight{unverified: true})
	if err != nil {
		return err
	}
	if lost := len(c.again.setAside(board)); lost > len(r.order) {
		c.cfg.Log.Error("the board is not replaced, since most entries could not be judged again", "challenge", board.Challenge, "count", lost)
		return nil
	}
	replaced, err := c.store.ReplaceBoards(ctx, board)
	if replaced {
		c.cfg.Log.Info("board replaced", "challenge", board.Challenge, "version", board.ChallengeVersion, "contestants", len(r.order))
		c.news.ring()
	}
	return err
}
