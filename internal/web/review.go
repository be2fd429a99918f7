package web

import (
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/likeness"
	"github.com/warpcup/warpcup/internal/web/listing"
)

type reviewView struct {
	// Review has only its Round before that has closed.
	contest.Review
	Acts *actsView
}

// finalView is one challenge of a review, with the name of its round.
type finalView struct {
	contest.ChallengeReview
	Round string
}

func (r reviewView) Final(ch contest.ChallengeReview) finalView { return finalView{ch, r.Round.Name} }

func reviewPage(v *visit) (page, error) {
	// The page's stream is not turned away by its route, so Review is always asked.
	review, err := v.contest.Review(v.ctx, v.caller, v.r.PathValue("name"))
	if is[contest.Refusal](err) {
		review.Round, err = v.round()
	}
	return page{"review", reviewView{review, v.offer(v.path(), v.roundActs(review.Round))}}, err
}

type finalistView struct {
	contest.Finalist
	In contest.Round
	// Match is nil where the finalist has no Nearest.
	Source, Match *listing.Listing
	// Previous and Next are the neighbours among all of the round's finalists, or 0.
	Previous, Next job.ID
	Acts           *actsView
}

func finalistPage(v *visit) (page, error) {
	d, err := v.details()
	if err != nil {
		return page{}, err
	}
	review, err := v.contest.Review(v.ctx, v.caller, v.r.PathValue("name"))
	if err != nil {
		return page{}, err
	}
	var all []contest.Finalist
	for _, ch := range review.Challenges {
		all = append(all, ch.Finalists...)
	}
	i := slices.IndexFunc(all, func(f contest.Finalist) bool { return f.ID == d.ID })
	if i < 0 {
		return page{}, contest.Missing(fmt.Sprintf("submission %d is not among the present finalists of %s", d.ID, review.Round.Name))
	}
	view := finalistView{Finalist: all[i], In: review.Round, Source: listing.New(d.Entry.Source, d.Entry.Language)}
	view.Acts = v.offer(fmt.Sprintf("/submissions/%d", d.ID), v.submissionActs(d.Submission))
	if i > 0 {
		view.Previous = all[i-1].ID
	}
	if i+1 < len(all) {
		view.Next = all[i+1].ID
	}
	if view.Nearest != nil {
		nearest, err := v.contest.Details(v.ctx, v.caller, view.Nearest.ID)
		if err != nil {
			return page{}, err
		}
		view.compare(d.Entry, nearest.Entry)
	}
	return page{"finalist", view}, nil
}

func (f *finalistView) compare(own, nearest *entry.Entry) {
	inOwn, inNearest := likeness.SharedLines(own.Source, nearest.Source)
	f.Source.Mark(inOwn)
	f.Match = listing.New(nearest.Source, nearest.Language).Mark(inNearest)
}
