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

// Rejudge takes entries over to their challenge's present rules, and then replaces
// its board, until ctx ends. It has one job on the queue at a time for each device, so
// a new submission waits behind one at most. What is left to do follows from
// the attempts, so a restart loses only the counts of failures.
func (l *Lead) Rejudge(ctx context.Context) {
	l.onEachDevice(ctx, func(ctx context.Context, device report.Device) {
		l.stale.serve(ctx, l.openNames, func(name string) {
			if err := l.renew(ctx, name, device); err != nil && ctx.Err() == nil {
				l.cfg.Log.Error("entries could not be judged again", "challenge", name, "error", err)
				l.stale.addAfter(l.cfg.Retry.FirstPause, name)
			}
		})
	})
}

// presentBoard returns where an open challenge's new submissions go, if any go to that device.
func (l *Lead) presentBoard(name string, device report.Device) (BoardKey, bool) {
	ch := l.catalog.Load().open.Find(name)
	if ch == nil || !l.rules.Load().countsOn(name, device) {
		return BoardKey{}, false
	}
	return presentKey(ch, device), true
}

// renew goes once through what a challenge is owed. If that is nothing, it
// replaces the board, and goes through some of what organisers have asked for.
func (l *Lead) renew(ctx context.Context, name string, device report.Device) error {
	board, open := l.presentBoard(name, device)
	if !open {
		return nil
	}
	ids, err := l.owed(ctx, board)
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		if err := l.replaceBoard(ctx, board); err != nil {
			return err
		}
		l.renewals.Add(1)
		if ids, err = l.requested(ctx, board); err != nil {
			return err
		}
	}
	ids = slices.DeleteFunc(ids, func(id job.ID) bool { return l.again.of(board, id).paused })
	if len(ids) == 0 {
		return nil
	}
	l.cfg.Log.Info("judging entries again", "challenge", name, "version", board.ChallengeVersion, "count", len(ids))
	for _, id := range ids {
		if now, _ := l.presentBoard(name, device); now != board {
			break
		}
		if o, err := l.judgeAgain(ctx, board, id); err != nil {
			return err
		} else if o.Report == nil {
			l.failAgain(board, id, o)
		}
	}
	l.stale.add(name)
	return nil
}

func (l *Lead) owed(ctx context.Context, board BoardKey) ([]job.ID, error) {
	boards, err := l.store.Boards(ctx, board.Challenge)
	if err != nil || !slices.ContainsFunc(boards, func(b Board) bool { return b.Device == board.Device && b.BoardKey != board }) {
		return nil, err
	}
	attempts, err1 := l.store.Attempts(ctx, board.Challenge, board.Device, Always)
	rules, err2 := l.presentRules(ctx)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	return owedTo(board, attempts, rules.rounds, l.again.setAside(board)), nil
}

// requested returns a batch, so that other challenges and a change of rules get their turn.
func (l *Lead) requested(ctx context.Context, board BoardKey) ([]job.ID, error) {
	const batch = 100
	all, err1 := l.store.Rejudges(ctx, board.Challenge)
	rules, err2 := l.presentRules(ctx)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	var ids []job.ID
	lost := setOf(l.again.setAside(board))
	for _, p := range all {
		if len(ids) < batch && !lost[p.ID] && rules.deviceFor(p.Challenge, p.Received) == board.Device {
			ids = append(ids, p.ID)
		}
	}
	return ids, nil
}

// judgeAgain returns once the submission has another attempt, or this try has failed.
func (l *Lead) judgeAgain(ctx context.Context, board BoardKey, id job.ID) (job.Outcome, error) {
	return l.await(ctx, job.Order{
		Device: board.Device, Suspect: l.again.of(board, id).Losses > 0,
		Load: func(ctx context.Context) (job.Job, error) {
			e, err := l.store.Entry(ctx, id)
			if err != nil {
				return job.Job{}, fmt.Errorf("reading the entry: %w", err)
			}
			return l.jobOf(ctx, id, e)
		},
		Settle: func(ctx context.Context, o job.Outcome) error {
			if o.Report == nil {
				return nil
			}
			return l.recordReport(ctx, id, o)
		},
	})
}

func (l *Lead) failAgain(board BoardKey, id job.ID, o job.Outcome) {
	pause, again := l.again.fail(board, id, setbackOf(o), l.cfg.Retry)
	if !again {
		l.cfg.Log.Error("an entry that was to be judged again is set aside until the next start", "submission", id, "cause", o.Failure)
		return
	}
	l.cfg.Log.Error("judging an entry again failed and will be tried again", "submission", id, "pause", pause, "cause", o.Failure)
	time.AfterFunc(pause, func() {
		l.again.resume(board, id)
		l.stale.add(board.Challenge)
	})
}

// replaceBoard does not wait for entries that are set aside, unless they outnumber
// the new board's users: the fault is then the server's or the challenge's.
func (l *Lead) replaceBoard(ctx context.Context, board BoardKey) error {
	boards, err := l.store.Boards(ctx, board.Challenge)
	if err != nil {
		return err
	}
	v, err := l.viewOf(ctx, Identity{})
	if err != nil {
		return err
	}
	r, _, err := v.ranking(ctx, scope{board: boardOf(boards, board)}, sight{unverified: true})
	if err != nil {
		return err
	}
	if lost := len(l.again.setAside(board)); lost > len(r.order) {
		l.cfg.Log.Error("the board is not replaced, since most entries could not be judged again", "challenge", board.Challenge, "count", lost)
		return nil
	}
	replaced, err := l.store.ReplaceBoards(ctx, board)
	if replaced {
		l.cfg.Log.Info("board replaced", "challenge", board.Challenge, "version", board.ChallengeVersion, "contestants", len(r.order))
		l.news.ring()
	}
	return err
}
