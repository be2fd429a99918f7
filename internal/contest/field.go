package contest

import (
	"context"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// spareFinalists are measured beyond the prize places, since a second measurement may change the order.
const spareFinalists = 3

// field is one challenge of a round that has ended: who may win it, and how they were measured.
type field struct {
	RoundChallenge
	challenge *challenge.Challenge
	board     Board
	// accepted are the round's entries, and eligible those that may win, by user.
	accepted []Attempt
	eligible map[UserID][]Contender
	order    []ranked
	// missing are entries of the round that may decide a place, and have a time only under other rules.
	missing []job.ID
	// finalists are the entries to measure again, oldest first.
	finalists []Contender
	// final is the last one on this board, which may lack some finalists; nil before the first.
	final *Final
}

// obstacle words why an accepted entry can win no prize, or returns "".
func (f *field) obstacle(r *rules, a Attempt) string {
	switch {
	case r.banned[a.User]:
		return "its author is banned"
	case a.Copy:
		return "it matches a house kernel or another user's earlier entry"
	case f.BeatUS > 0 && a.TimeUS >= f.BeatUS:
		return "it does not beat " + report.FormatTime(f.BeatUS, f.board.Device.Modelled())
	case f.final.failure(a.Submission) != nil:
		failed := f.final.failure(a.Submission)
		return fmt.Sprintf("it failed when it was measured again (%s: %s)", failed.Verdict.Title(), failed.Cause)
	case !r.verified[a.User]:
		return "its author is not verified"
	}
	return ""
}

// fields returns those of the round's challenges that exist.
func (v *view) fields(ctx context.Context, r Round) ([]*field, error) {
	finals, err := v.store.Finals(ctx, r.ID)
	if err != nil {
		return nil, err
	}
	var fields []*field
	for _, held := range r.Challenges {
		f := &field{RoundChallenge: held, challenge: v.catalog.Load().known.Find(held.Name), eligible: map[UserID][]Contender{}}
		if f.challenge == nil {
			continue
		}
		if err := v.gather(ctx, r, f, finals); err != nil {
			return nil, fmt.Errorf("reading the entries to %s: %w", f.Name, err)
		}
		fields = append(fields, f)
	}
	chooseFinalists(fields, r.awarded())
	return fields, nil
}

func (v *view) gather(ctx context.Context, r Round, f *field, finals []Final) error {
	boards, err := v.boards(ctx, f.challenge)
	if err != nil {
		return err
	}
	f.board = boardOf(boards, shown(boards, f.challenge, r.Device))
	if i := slices.IndexFunc(finals, func(final Final) bool { return final.board() == f.board.BoardKey }); i >= 0 {
		f.final = &finals[i]
	}
	attempts, err := v.store.Attempts(ctx, f.Name, r.Device, r.Span())
	f.missing = owedTo(f.board.BoardKey, attempts, []Round{r}, nil)
	f.accepted = slices.DeleteFunc(attempts, func(a Attempt) bool { return a.Rules != f.board.Rules() || a.TimeUS == 0 })
	var all []Contender
	for _, a := range f.accepted {
		if f.obstacle(v.rules, a) == "" {
			f.eligible[a.User], all = append(f.eligible[a.User], a.Contender), append(all, a.Contender)
		}
	}
	f.order = rank(all)
	return err
}

// chooseFinalists takes the leaders of each challenge, both by rank and by bare time since a wide tie sets
// those apart, and the leaders overall. Each brings their best, and the entry that dates their place in a tie.
func chooseFinalists(fields []*field, prizes []Prize) {
	var leadOverall []UserID
	if n := places(prizes, ""); n > 0 {
		all := totalsOf(fields, func(f *field) []ranked { return f.order })
		for _, t := range all[:min(len(all), n+spareFinalists)] {
			leadOverall = append(leadOverall, t.User)
		}
	}
	for _, f := range fields {
		n := places(prizes, f.Name)
		if n == 0 && leadOverall == nil {
			continue
		}
		n = min(len(f.order), n+spareFinalists)
		byTime := slices.SortedFunc(slices.Values(f.order), func(a, b ranked) int { return fastestFirst(a.Contender, b.Contender) })
		users := setOf(leadOverall)
		for _, r := range slices.Concat(f.order[:n], byTime[:n]) {
			users[r.User] = true
		}
		for _, r := range f.order {
			for _, c := range f.eligible[r.User] {
				if users[r.User] && (c.Submission == r.Submission || c.Submission == r.since) {
					f.finalists = append(f.finalists, c)
				}
			}
		}
		slices.SortFunc(f.finalists, oldestFirst)
	}
}

func totalsOf(fields []*field, order func(*field) []ranked) []Total {
	orders := make([][]ranked, len(fields))
	for i, f := range fields {
		orders[i] = order(f)
	}
	return totals(orders)
}

// rejudging reports whether a final must wait until entries are judged under the present rules.
func (f *field) rejudging() bool { return f.board.Outdated || len(f.missing) > 0 }

// measured reports whether the finalists are known and one final holds them all, so that their times can be compared.
func (f *field) measured() bool {
	return len(f.missing) == 0 && !slices.ContainsFunc(f.finalists, func(c Contender) bool { return f.final.of(c.Submission) == nil })
}

// result ranks the finalists by their second times.
func (f *field) result() []ranked {
	var again []Contender
	for _, c := range f.finalists {
		if m := f.final.of(c.Submission); m != nil && (f.BeatUS == 0 || m.TimeUS < f.BeatUS) {
			again = append(again, Contender{c.User, c.Submission, m.TimeUS})
		}
	}
	return rank(again)
}

func (f *field) finalistIDs() []job.ID {
	ids := make([]job.ID, len(f.finalists))
	for i, c := range f.finalists {
		ids[i] = c.Submission
	}
	return ids
}
