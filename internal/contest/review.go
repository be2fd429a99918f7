package contest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/job"
)

// maxPassedOver is how many are listed for one challenge.
const maxPassedOver = 10

// Review is what an organiser looks at between a round's close and its winners. Details gives them the sources.
type Review struct {
	Round Round
	// Waiting says why the winners are not known yet, and is "" once they are.
	Waiting    string
	Challenges []ChallengeReview
	// Winners are those that Publish would give now, or nil while Waiting.
	Winners *Winners
}

// ChallengeReview is the part of a review for one challenge.
type ChallengeReview struct {
	RoundChallenge
	Board Board
	// Measured is when the final was held. Before it, it is zero and there are no finalists.
	Measured time.Time
	// Finalists are in the order of the final. Those that missed the time to beat in it come last, with no rank.
	Finalists []Finalist
	// PassedOver are users' best entries that would have been in the final, if they could win a prize.
	PassedOver []PassedOver
}

// Finalist is a leader's entry, with its time on the board and its time in the final.
type Finalist struct {
	Standing
	Author   Account
	Measured job.Measured
	// Nearest is the house kernel or other user's entry whose source is most like it, or nil, and Likeness is from 0 to 1.
	Nearest  *Submission
	Likeness float64
}

// PassedOver is an entry that can win no prize.
type PassedOver struct {
	Submission
	// Why is a clause: "its author is not verified".
	Why string
}

// Review returns, to an organiser, how a round that has closed stands.
func (c *Contest) Review(ctx context.Context, caller Identity, name string) (Review, error) {
	v, err := c.organising(ctx, caller)
	if err != nil {
		return Review{}, err
	}
	return v.review(ctx, name)
}

func (v *view) review(ctx context.Context, name string) (Review, error) {
	r, err := findRound(v.rules.rounds, name)
	if err != nil {
		return Review{}, err
	} else if v.now.Before(r.Closes) {
		return Review{}, errNotEnded(*r)
	}
	unsettled, err := v.store.Unsettled(ctx, r.ID)
	if err != nil {
		return Review{}, err
	}
	fields, err := v.fields(ctx, *r)
	if err != nil {
		return Review{}, err
	}
	review := Review{Round: *v.shown(r), Waiting: v.waiting(*r, fields, unsettled)}
	for _, f := range fields {
		part, err := v.reviewField(ctx, f)
		if err != nil {
			return Review{}, fmt.Errorf("reviewing %s: %w", f.Name, err)
		}
		review.Challenges = append(review.Challenges, part)
	}
	if review.Waiting == "" {
		review.Winners, err = v.winners(ctx, *r, fields)
	}
	return review, err
}

func (v *view) waiting(r Round, fields []*field, unsettled int) string {
	due := slices.IndexFunc(fields, func(f *field) bool { return !f.measured() })
	switch {
	case unsettled > 0:
		return fmt.Sprintf("The round has %s still to be judged. The status page lists any that a fault has set aside.",
			english.Plural(unsettled, "entry", "entries"))
	case due < 0:
		return ""
	case r.Winners != nil:
		return "The leaders have changed since the winners were published. Retract those, and the new leaders are measured."
	case !v.workers().at.IsZero() && !v.workers().serve(r.Device):
		return fmt.Sprintf("The leaders must be measured again on %s. Start a worker that has one.", r.Device.Name)
	case fields[due].rejudging():
		return v.waitingForRejudging(fields[due])
	}
	return fmt.Sprintf("The leaders of %s are being measured again. If this lasts, see that the server and a worker with %s run.",
		fields[due].Name, r.Device.Name)
}

func (v *view) waitingForRejudging(f *field) string {
	entries, remedy := "its entries", "If this lasts, read the server's log."
	if !f.board.Outdated {
		entries = fmt.Sprintf("submission %d", f.missing[0])
	}
	if v.visible.closed(f.Name) {
		remedy = "The challenge is closed, so put its folder back."
	}
	return fmt.Sprintf("The rules of %s have changed, and %s must first be judged again. %s", f.Name, entries, remedy)
}

func (v *view) reviewField(ctx context.Context, f *field) (part ChallengeReview, err error) {
	part = ChallengeReview{RoundChallenge: f.RoundChallenge, Board: f.board}
	if part.PassedOver, err = v.passedOver(ctx, f); err != nil || f.final == nil || !f.measured() {
		return part, err
	}
	part.Measured = f.final.At
	order := f.result()
	for _, c := range f.finalists {
		if !slices.ContainsFunc(order, func(r ranked) bool { return r.User == c.User }) {
			order = append(order, ranked{Contender: c})
		}
	}
	rows, err := v.rows(ctx, f.board.BoardKey, order)
	if err != nil {
		return part, err
	}
	for _, row := range rows {
		finalist := Finalist{Standing: row, Measured: *f.final.of(row.ID)}
		if finalist.Author, err = accountOf(ctx, v.store, row.User); err != nil {
			return part, err
		}
		if near, ok := f.final.Nearest[row.ID]; ok {
			s, err := v.submission(ctx, near.Submission)
			if err != nil {
				return part, err
			}
			finalist.Nearest, finalist.Likeness = &s, near.Likeness
		}
		part.Finalists = append(part.Finalists, finalist)
	}
	return part, nil
}

func (v *view) passedOver(ctx context.Context, f *field) ([]PassedOver, error) {
	// Where every eligible user is a finalist, anyone else might have been.
	everyone, slowestUS := true, 0.0
	for _, r := range f.order {
		if slices.Contains(f.finalists, r.Contender) {
			slowestUS = max(slowestUS, r.TimeUS)
		} else {
			everyone = false
		}
	}
	var order []ranked
	var reasons []string
	seen := map[UserID]bool{}
	slices.SortFunc(f.accepted, func(a, b Attempt) int { return fastestFirst(a.Contender, b.Contender) })
	for _, a := range f.accepted {
		if len(order) == maxPassedOver || a.TimeUS > slowestUS && !everyone {
			break
		}
		if why := f.obstacle(v.rules, a); why != "" && !seen[a.User] {
			order, reasons = append(order, ranked{Contender: a.Contender}), append(reasons, why)
		}
		seen[a.User] = true
	}
	rows, err := v.rows(ctx, f.board.BoardKey, order)
	passed := make([]PassedOver, len(rows))
	for i, row := range rows {
		passed[i] = PassedOver{row.Submission, reasons[i]}
	}
	return passed, err
}
