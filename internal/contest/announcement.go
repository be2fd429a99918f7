package contest

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/stats"
)

// NoticeKind says what has happened.
type NoticeKind string

// The kinds of notice.
const (
	NewLeader   NoticeKind = "leader"
	RoundOpened NoticeKind = "opened"
	RoundFrozen NoticeKind = "frozen"
	RoundClosed NoticeKind = "closed"
	RoundWon    NoticeKind = "winners"
)

// noticeLife keeps a bot that was away from telling old news.
const noticeLife = 24 * time.Hour

// Notice is something to announce. Of several with one key, only the first is kept.
type Notice struct {
	Key        string
	Kind       NoticeKind
	At         time.Time
	Round      RoundID
	Submission job.ID
}

// Announcement is a notice with all that is needed to word it, and nothing that is not public in Discord.
type Announcement struct {
	Key  string
	Kind NoticeKind
	// Round is nil for a new leader outside a round. It has the winners of RoundWon.
	Round *Round
	// Leader is the submission of a NewLeader.
	Leader *Submission
}

// Announcements returns those that are due, oldest first. Each comes again until Announced has been called with its key.
func (c *Contest) Announcements(ctx context.Context) ([]Announcement, error) {
	v, err := c.viewOf(ctx, Identity{Member: true, Public: true})
	if err != nil {
		return nil, err
	}
	notices, err := c.store.Notices(ctx, v.now.Add(-noticeLife))
	if err != nil {
		return nil, fmt.Errorf("listing the announcements: %w", err)
	}
	var due []Announcement
	for _, n := range notices {
		round, _ := findRound(v.rules.rounds, strconv.FormatInt(int64(n.Round), 10))
		a := Announcement{Key: n.Key, Kind: n.Kind, Round: v.shown(round)}
		if n.Kind == NewLeader {
			s, err := c.submission(ctx, n.Submission)
			if err != nil {
				return nil, err
			}
			if s = v.upToDate(s); v.onShow(s) {
				a.Leader = &s
			}
		}
		if a.stillTrue(n) {
			due = append(due, a)
		}
	}
	return due, nil
}

func (a Announcement) stillTrue(n Notice) bool {
	switch r := a.Round; {
	case a.Kind == NewLeader:
		return a.Leader != nil
	case r == nil:
		return false
	case a.Kind == RoundWon:
		return r.Winners != nil && r.Winners.Published.UnixMicro() == n.At.UnixMicro()
	case a.Kind == RoundClosed:
		return r.Phase == Ended || r.Phase == Published
	}
	return a.Round.Phase != Upcoming
}

// Announced notes that an announcement is owed no more.
func (c *Contest) Announced(ctx context.Context, key string) error {
	return c.store.Announced(ctx, key)
}

// noteLead makes a notice of a personal best that has just put its author ahead of all others, beyond a tie.
func (c *Contest) noteLead(ctx context.Context, id job.ID) error {
	s, err := c.submission(ctx, id)
	if err != nil {
		return err
	}
	v, err := c.viewOf(ctx, Identity{Member: true, Public: true})
	if err != nil {
		return err
	}
	at, err := v.scopeOf(ctx, s)
	if err != nil {
		return err
	}
	if took, err := v.tookLead(ctx, s, at); err != nil || !took {
		return err
	}
	n := Notice{Key: fmt.Sprintf("%s %d", NewLeader, id), Kind: NewLeader, At: v.now, Round: at.roundID(), Submission: id}
	return c.store.Transact(ctx, func(tx Tx) error { return tx.Announce(ctx, n) })
}

func (v *view) tookLead(ctx context.Context, s Submission, at scope) (took bool, err error) {
	if s.Result.Verdict != report.Accepted || s.House || s.Result.Match != nil || !v.onShow(s) || at.board.Outdated || at.board.Filling {
		return false, nil
	}
	// An entry from before a freeze may be judged in it, and whether it leads then tells of the hidden ones.
	if !v.frozen(s.Challenge, at.round).IsZero() {
		return false, nil
	}
	err = v.withTally(ctx, at.board, at.roundID(), func(t *tally) {
		own, rivalUS := t.fronts[s.User], 0.0
		if len(own) == 0 || own.best().Submission != s.ID {
			return
		}
		for user, front := range t.fronts {
			if best := front.best(); user != s.User && (rivalUS == 0 || best.TimeUS < rivalUS) && !v.rules.banned[user] {
				rivalUS = best.TimeUS
			}
		}
		leads := func(s Step) bool { return rivalUS == 0 || stats.BandEdge(s.TimeUS) < rivalUS }
		took = leads(own.best()) && (len(own) == 1 || !leads(own[len(own)-2]))
	})
	return took, err
}
