package cli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/report"
)

var adminRounds = []adminAction{
	{"create NAME", "Add a round",
		"round create spring --challenges matmul,scan --zone Europe/Berlin --opens '2027-03-01 18:00' --closes 7d --freeze 2h", "spec",
		(*admin).createRound},
	{"edit NAME", "Change a round; what is not given stays", "round edit spring --closes 9d --reason 'the power cut'", "spec reason",
		(*admin).editRound},
	{"list", "List the rounds, the last to open first", "round list", "list", (*admin).rounds},
	{"show NAME", "Show a round", "round show spring", "json", (*admin).showRound},
	{"close NAME", "End a round now, and wait until its leaders have been measured again", "round close spring", "reason no-wait",
		onRound((*admin).CloseRound, "is closed", (*admin).foreseeWinners)},
	{"review NAME", "Show a closed round's finalists, their sources and who would win", "round review spring", "no-wait no-sources width",
		(*admin).review},
	{"remeasure NAME", "Throw a round's finals away, and measure its leaders anew", "round remeasure spring --reason 'the GPU was shared'",
		"reason no-wait", onRound((*admin).MeasureAgain, "has lost its finals", (*admin).foreseeWinners)},
	{"publish NAME", "Make the winners that review shows final and public, and lift the freeze", "round publish spring", "reason",
		onRound((*admin).Publish, "is published", (*admin).printPublished)},
	{"retract NAME", "Take published winners back", "round retract spring --reason 'a copy came to light'", "reason",
		onRound((*admin).Retract, "has no winners until it is published again", nil)},
	{"delete NAME", "Remove a round; its entries stay, as practice", "round delete spring --reason 'a trial'", "reason",
		(*admin).deleteRound},
	{"winners NAME", "List a round's published winners", "round winners spring --csv winners.csv", "csv json", (*admin).winners},
}

// onRound does an act, says its outcome, and goes on with then unless that is nil.
func onRound(
	act func(*admin, context.Context, contest.Identity, string, string) (contest.Round, error),
	outcome string, then func(*admin, context.Context, contest.Round) error,
) adminWork {
	return func(a *admin, ctx context.Context, args []string) error {
		r, err := act(a, ctx, a.caller, args[0], a.reason)
		if err := a.confirm(err, "The round %s %s.", r.Name, outcome); err != nil || then == nil {
			return err
		}
		return then(a, ctx, r)
	}
}

func (a *admin) createRound(ctx context.Context, args []string) error {
	a.spec.Name = args[0]
	r, err := a.CreateRound(ctx, a.caller, a.spec)
	if err != nil {
		return err
	} else if r.Spec().Hidden != "" && r.Phase == contest.Running {
		a.note("Warning: the round is open already, so it hides nothing. Give it a later --opens before you copy a folder in.")
	}
	return a.printRound(ctx, r)
}

func (a *admin) editRound(ctx context.Context, args []string) error {
	if a.spec == (contest.RoundSpec{}) {
		return errors.New("no option changes anything; give one such as --closes, or none as the value of one that is to be cleared")
	}
	a.spec.Name = args[0]
	r, err := a.EditRound(ctx, a.caller, a.spec, a.reason)
	if err != nil {
		return err
	}
	return a.printRound(ctx, r)
}

func (a *admin) deleteRound(ctx context.Context, args []string) error {
	return a.confirm(a.DeleteRound(ctx, a.caller, args[0], a.reason), "The round %s is deleted.", args[0])
}

func (a *admin) showRound(ctx context.Context, args []string) error {
	r, err := a.Round(ctx, a.caller, args[0])
	switch {
	case err != nil:
		return err
	case a.json:
		return printJSON(a.out, adminRoundOf(r))
	}
	return a.printRound(ctx, r)
}

func (a *admin) rounds(ctx context.Context, _ []string) error {
	rounds, err := a.Rounds(ctx, a.caller)
	if err != nil {
		return err
	}
	cells := func(r contest.Round) []string {
		return []string{r.Name, phaseOf(r), r.When(r.Opens), r.When(r.Closes), r.Spec().Challenges}
	}
	return adminList[contest.Round, adminRound]{"rounds", "NAME|PHASE|OPENS|CLOSES|CHALLENGES", cells, adminRoundOf}.printPageOf(a, rounds)
}

func phaseOf(r contest.Round) string { return string(r.Phase) + marked(r.Frozen, ", frozen") }

func (a *admin) printRound(ctx context.Context, r contest.Round) error {
	spec := r.Spec()
	var beat []string
	for _, ch := range r.Challenges {
		beat = append(beat, marked(ch.BeatUS > 0, ch.Name+" "+report.FormatTime(ch.BeatUS, r.Device.Modelled())))
	}
	a.say("%s%s: %s", r.Name, marked(r.Title != r.Name, " ("+r.Title+")"), phaseOf(r))
	printFacts(a.out, []report.Fact{
		{Label: "Challenges", Value: spec.Challenges},
		{Label: "Hidden", Value: cmp.Or(spec.Hidden, contest.None)},
		{Label: "Device", Value: r.Device.Name},
		{Label: "Zone", Value: r.Zone},
		{Label: "Opens", Value: r.When(r.Opens)},
		{Label: "Freezes", Value: cmp.Or(marked(!r.Freezes.IsZero(), r.When(r.Freezes)), "never")},
		{Label: "Closes", Value: r.When(r.Closes)},
		{Label: "To beat", Value: cmp.Or(joinMarks(beat...), contest.None)},
		{Label: "Prizes", Value: cmp.Or(strings.ReplaceAll(spec.Prizes, "; ", "\n\t"), "none; the leaders win the honour alone")},
	})
	if r.Winners != nil {
		return a.printPublished(ctx, r)
	}
	open, err := a.Challenges(ctx, a.caller, "")
	for _, name := range r.ChallengeNames() {
		if err == nil && open.Find(name) == nil {
			a.note("Warning: no challenge %s is loaded yet. Check the name, and put its folder at %s before the round opens.",
				name, filepath.Join(a.data, "challenges", name))
		}
	}
	return err
}
