package contest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// tallies keep in memory the fronts of the boards that have been read. They follow
// from the store alone, which each read asks for what has changed since.
type tallies struct {
	mu sync.Mutex
	of map[tallyKey]*tally
}

type tallyKey struct {
	board BoardID
	round RoundID
}

type tally struct {
	mu    sync.Mutex
	stamp Stamp
	seen  AttemptID
	// fronts are the contestants', and house the house kernels'.
	fronts, house map[UserID]Front
	// steps are all that have been on a contestant's front, in the order of their submissions.
	steps []Contender
	// ladders are those of one revision of the rules.
	revision int64
	ladders  map[sight]*ladder
}

// withTally calls use with a tally that is at least as new as the board.
func (c *Contest) withTally(ctx context.Context, b Board, round RoundID, use func(*tally)) error {
	if b.ID == MainBoard {
		return nil
	}
	c.tallies.mu.Lock()
	key := tallyKey{b.ID, round}
	if c.tallies.of[key] == nil {
		c.tallies.of[key] = &tally{}
	}
	t := c.tallies.of[key]
	c.tallies.mu.Unlock()

	t.mu.Lock()
	defer t.mu.Unlock()
	if t.fronts == nil || b.Stamp.Generation > t.stamp.Generation {
		t.stamp, t.seen, t.ladders = Stamp{Generation: b.Stamp.Generation, Steps: -1}, 0, nil
		t.fronts, t.house, t.steps = map[UserID]Front{}, map[UserID]Front{}, nil
	}
	if b.Stamp.Steps > t.stamp.Steps {
		steps, err := c.store.Steps(ctx, b.ID, round, t.seen)
		if err != nil {
			return fmt.Errorf("reading the board of %s: %w", b.Challenge, err)
		}
		t.add(steps)
		t.stamp.Steps = b.Stamp.Steps
	}
	use(t)
	return nil
}

func (t *tally) add(steps []Step) {
	unsorted := len(t.steps)
	for _, s := range steps {
		if t.seen = max(t.seen, s.Attempt); s.House != "" {
			t.house[s.User] = t.house[s.User].With(s)
			continue
		}
		t.fronts[s.User], t.steps = t.fronts[s.User].With(s), append(t.steps, s.Contender)
		for _, l := range t.ladders {
			l.moved[s.User] = true
		}
		for unsorted > 0 && t.steps[unsorted-1].Submission > s.Submission {
			unsorted--
		}
	}
	slices.SortFunc(t.steps[unsorted:], oldestFirst)
	for _, l := range t.ladders {
		if l.scanned > unsorted {
			l.records, l.scanned = nil, 0
		}
	}
}

func (t *tally) ladder(r *rules, s sight) *ladder {
	if t.ladders == nil || t.revision != r.revision {
		t.revision, t.ladders = r.revision, map[sight]*ladder{}
	}
	if t.ladders[s] == nil {
		t.ladders[s] = &ladder{moved: setOf(slices.Collect(maps.Keys(t.fronts))), ranking: emptyRanking}
	}
	return t.ladders[s]
}

func (t *tally) ranking(r *rules, s sight) *ranking {
	return t.ladder(r, s).update(func(user UserID) Front { return t.front(r, s, user) })
}

// front returns what a sight shows of a user's front.
func (t *tally) front(r *rules, s sight, user UserID) Front {
	if !r.shows(user, s) {
		return nil
	}
	return t.fronts[user].before(s.frozen)
}

// records returns the steps that each beat all before them.
func (t *tally) records(r *rules, s sight) []Step {
	l := t.ladder(r, s)
	for _, c := range t.steps[l.scanned:] {
		if len(l.records) > 0 && c.TimeUS >= l.records[len(l.records)-1].TimeUS {
			continue
		}
		front := t.front(r, s, c.User)
		if at, there := front.find(c.Submission); there {
			l.records = append(l.records, front[at])
		}
	}
	l.scanned = len(t.steps)
	return l.records
}

// houseBests returns the house kernels' times, fastest first.
func (t *tally) houseBests() []Step {
	var bests []Step
	for _, front := range t.house {
		bests = append(bests, front.best())
	}
	slices.SortFunc(bests, func(a, b Step) int { return fastestFirst(a.Contender, b.Contender) })
	return bests
}
