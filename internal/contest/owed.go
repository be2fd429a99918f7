package contest

import (
	"slices"
	"time"

	"github.com/warpcup/warpcup/internal/job"
)

// Attempt is what decides whether a submission is judged again. TimeUS is 0 unless it was accepted.
type Attempt struct {
	Contender
	Rules
	Received time.Time
	// Copy says that its result has a Match.
	Copy bool
}

// parts returns the sets of attempts in which each user's best must be known:
// all of them, those of each round, and those of each round that may win a prize.
func parts(attempts []Attempt, challenge string, rounds []Round) [][]Attempt {
	copies := map[job.ID]bool{}
	for _, a := range attempts {
		if a.Copy {
			copies[a.Submission] = true
		}
	}
	all := [][]Attempt{attempts}
	for _, r := range rounds {
		if r.holds(challenge) {
			within := slices.DeleteFunc(slices.Clone(attempts), func(a Attempt) bool { return !r.during(a.Received) })
			all = append(all, within, slices.DeleteFunc(slices.Clone(within), func(a Attempt) bool { return copies[a.Submission] }))
		}
	}
	return all
}

// owedTo returns what a board lacks of the attempts, for itself and for the rounds.
func owedTo(board BoardKey, attempts []Attempt, rounds []Round, setAside []job.ID) []job.ID {
	var ids []job.ID
	for _, part := range parts(attempts, board.Challenge, rounds) {
		ids = append(ids, owed(part, board.Rules(), setAside)...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// owed is the one rule for which submissions are judged again under the present
// rules, given all attempts at a challenge on one device. On every other board,
// those that the present rules rejected and those set aside are struck out, and
// each user's contenders among the rest are owed. So a best that now fails gives
// way to the next, and a change in the middle or back needs no rule of its own.
func owed(attempts []Attempt, present Rules, setAside []job.ID) []job.ID {
	tried, struck := map[job.ID]bool{}, setOf(setAside)
	for _, a := range attempts {
		if a.Rules == present {
			tried[a.Submission], struck[a.Submission] = true, a.TimeUS == 0
		}
	}
	type place struct {
		Rules
		UserID
	}
	own := map[place][]Contender{}
	for _, a := range attempts {
		if at := (place{a.Rules, a.User}); a.TimeUS > 0 && !struck[a.Submission] {
			own[at] = append(own[at], a.Contender)
		}
	}
	var ids []job.ID
	for _, contenders := range own {
		for _, c := range prune(contenders) {
			if !tried[c.Submission] {
				ids = append(ids, c.Submission)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
