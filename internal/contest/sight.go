package contest

import (
	"context"
	"time"
)

// sight is the part of a board that a caller is shown.
type sight struct {
	unverified bool
	// frozen is zero, or the time from which entries are left out.
	frozen time.Time
}

func (r *rules) shows(user UserID, s sight) bool {
	if s.unverified {
		return !r.banned[user]
	}
	return r.verified[user]
}

// scope is a board, and the round to which it is narrowed, or nil.
type scope struct {
	board Board
	round *Round
}

func (s scope) roundID() RoundID {
	if s.round == nil {
		return 0
	}
	return s.round.ID
}

// frozen returns the time since which a challenge's boards stand still, or zero.
// A round's board heeds its own freeze, and that of all time heeds every round's.
func (v *view) frozen(challenge string, round *Round) time.Time {
	for _, r := range v.rules.rounds {
		if r.frozenAt(v.now) && r.holds(challenge) && (round == nil || round.ID == r.ID) {
			return r.Freezes
		}
	}
	return time.Time{}
}

func (v *view) sight(s scope, unfiltered bool) sight {
	if unfiltered && v.organiser {
		return sight{unverified: true}
	}
	return sight{unverified: v.caller.Member, frozen: v.frozen(s.board.Challenge, s.round)}
}

// ranking also returns the best of a caller whom it leaves out for being unverified, with the rank 0.
func (v *view) ranking(ctx context.Context, s scope, seen sight) (found *ranking, unlisted *ranked, err error) {
	found = emptyRanking
	err = v.withTally(ctx, s.board, s.roundID(), func(t *tally) {
		found = t.ranking(v.rules, seen)
		if own := t.fronts[v.account.ID].before(seen.frozen); len(own) > 0 && !v.rules.shows(v.account.ID, seen) && !v.account.Banned {
			unlisted = &ranked{Contender: own.best().Contender}
		}
	})
	return found, unlisted, err
}
