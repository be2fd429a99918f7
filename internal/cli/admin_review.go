package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/wait"
)

const reviewPoll = 250 * time.Millisecond

// awaitReview returns once the winners are known, or waiting is of no use. The review's Waiting then says what to do.
func (a *admin) awaitReview(ctx context.Context, name string) (contest.Review, error) {
	progress, said := newProgress(a.notes), ""
	defer func() { progress.clear() }()
	for {
		review, err := a.Review(ctx, a.caller, name)
		if err != nil || review.Waiting == "" || review.Round.Winners != nil {
			return review, err
		}
		if settings, err := a.Settings(ctx); err != nil || settings.Device != review.Round.Device {
			return review, err
		}
		if !a.serverMayRun() {
			review.Waiting = fmt.Sprintf("No server runs on %s. Start warpcup serve on %s, and it measures the leaders again.",
				a.data, review.Round.Device.Name)
			return review, nil
		}
		if a.noWait {
			return review, nil
		}
		// The sentences go above the spinner, whose own line must not wrap.
		if review.Waiting != said {
			progress.clear()
			progress, said = newProgress(a.notes), review.Waiting
			a.note("%s", said)
		}
		progress.show(report.Progress{Stage: "waiting for the server, which goes on if you interrupt this"})
		if !wait.For(ctx, reviewPoll) {
			return review, ctx.Err()
		}
	}
}

// foreseeWinners follows an act that has succeeded, so winners that are not known yet are no error.
func (a *admin) foreseeWinners(ctx context.Context, r contest.Round) error {
	review, err := a.awaitReview(ctx, r.Name)
	if err != nil {
		return err
	}
	if review.Waiting != "" {
		a.note("%s", review.Waiting)
	} else {
		a.printForeseen(review)
	}
	a.note("Next, look at the finalists with warpcup admin round review %s", r.Name)
	return nil
}

func (a *admin) printForeseen(review contest.Review) {
	a.say("")
	a.say("Winners that warpcup admin round publish %s would give:", review.Round.Name)
	a.printWinners(review.Winners)
}

func (a *admin) review(ctx context.Context, args []string) error {
	if a.width != 0 && (a.width < narrowestSources || a.width > widestSources) {
		return fmt.Errorf("--width is from %d to %d", narrowestSources, widestSources)
	}
	review, err := a.awaitReview(ctx, args[0])
	if err != nil {
		return err
	} else if review.Waiting != "" {
		return errors.New("the review is not ready. " + review.Waiting)
	}
	r := review.Round
	a.say("The round %s closed %s, on %s.", r.Name, r.When(r.Closes), r.Device.Name)
	for _, part := range review.Challenges {
		if err := a.reviewChallenge(ctx, r, part); err != nil {
			return err
		}
	}
	if r.Winners != nil {
		return a.printPublished(ctx, r)
	}
	a.printForeseen(review)
	return nil
}

func (a *admin) reviewChallenge(ctx context.Context, r contest.Round, part contest.ChallengeReview) error {
	a.say("")
	if len(part.Finalists) == 0 {
		a.say("%s has no finalists.", part.Name)
	} else {
		a.say("Finalists of %s, measured again %s:", part.Name, r.When(part.Measured))
	}
	printList(a.out, "RANK|USER|ENTRY|ON THE BOARD|IN THE FINAL|NEAREST|FLAGS", part.Finalists, func(f contest.Finalist) []string {
		flags := joinMarks(marked(f.Author.Organiser, "its author is an organiser"), submissionMarks(f.Submission),
			marked(f.Rank == 0, "it missed the time to beat in the final"))
		inFinal := report.FormatTime(f.Measured.TimeUS, r.Device.Modelled())
		return []string{f.RankText(), f.Author.String(), fmt.Sprint(f.ID), acceptedTime(f.Submission), inFinal, nearestOf(f), flags}
	})
	if len(part.PassedOver) > 0 {
		a.say("")
		a.say("Passed over in %s:", part.Name)
	}
	printList(a.out, "USER|ENTRY|ON THE BOARD|WHY", part.PassedOver, func(p contest.PassedOver) []string {
		return []string{authorOf(p.Submission), fmt.Sprint(p.ID), acceptedTime(p.Submission), p.Why}
	})
	for _, f := range part.Finalists {
		if !a.noSources {
			if err := a.printBesideNearest(ctx, f); err != nil {
				return err
			}
		}
	}
	return nil
}

func nearestOf(f contest.Finalist) string {
	if f.Nearest == nil {
		return contest.None
	}
	return fmt.Sprintf("%.0f %% like %s", 100*f.Likeness, sourceName(*f.Nearest))
}

func sourceName(s contest.Submission) string {
	return marked(!s.House, fmt.Sprintf("entry %d by ", s.ID)) + authorOf(s)
}

func (a *admin) printBesideNearest(ctx context.Context, f contest.Finalist) error {
	var sides [2]titledSource
	for i, s := range []*contest.Submission{&f.Submission, f.Nearest} {
		if s == nil {
			sides[i].title = "no other source is like it"
			continue
		}
		d, err := a.Details(ctx, a.caller, s.ID)
		if err != nil {
			return err
		}
		sides[i] = titledSource{fmt.Sprintf("%s, received %s UTC", sourceName(*s), inUTC(s.Received)), d.Entry.Source}
	}
	a.say("")
	printSideBySide(a.out, a.width, sides[0], sides[1])
	return nil
}
