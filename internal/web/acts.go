package web

import (
	"context"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
)

// act is one thing that an organiser can do to a user, a submission, a round or the intake.
type act struct {
	Name, Title, Effect string
	// Grave says that the contest insists on a reason.
	Grave bool
	// offered only spares the organiser a refusal.
	offered bool
	// do answers the visit.
	do func(reason string) error
}

type actsView struct {
	Path string
	Acts []act
	// Refused names the act whose form comes back, with the Reason that was typed.
	Refused, Reason string
}

func (v *visit) offer(path string, acts []act) *actsView {
	view := &actsView{Path: path, Refused: v.form.Get("act"), Reason: v.form.Get("reason")}
	view.Acts = slices.DeleteFunc(acts, func(a act) bool { return !a.offered && a.Name != view.Refused })
	return view
}

func (v *visit) perform(acts []act) error {
	i := slices.IndexFunc(acts, func(a act) bool { return a.Name == v.form.Get("act") })
	if i < 0 {
		return errMangled
	}
	return acts[i].do(v.form.Get("reason"))
}

// calling adapts a method of the contest that changes a subject and returns it.
func calling[S, R any](
	v *visit, method func(context.Context, contest.Identity, S, string) (R, error), subject S, notice string,
) func(string) error {
	return func(reason string) error {
		_, err := method(v.ctx, v.caller, subject, reason)
		return v.done(v.path(), notice, err)
	}
}

func (v *visit) userActs(a contest.Account) []act {
	c, verified := v.contest, a.Verified()
	link := func(string) error {
		secret, err := c.NewTokenFor(v.ctx, v.caller, a.ID, contest.Link)
		if err != nil {
			return err
		}
		return v.reveal(secret, "A link for "+a.Name, "Pass it on in private. It signs in as them, once.", userPage)
	}
	return []act{
		{"verify", "Verify", "They appear on the boards, and can win prizes.", false, !verified && !a.Banned,
			calling(v, c.Verify, a.ID, "They are verified.")},
		{"link", "Make a sign-in link", "For one who has lost their session, and has no Discord.", false, true, link},
		{"appoint", "Make an organiser", "They can then do all that you can.", false, !a.Organiser && !a.Banned,
			calling(v, c.Appoint, a.ID, "They are an organiser.")},
		{"dismiss", "Dismiss as organiser", "They stay a contestant.", false, a.Organiser && a.ID != v.me.ID,
			calling(v, c.Dismiss, a.ID, "They are an organiser no more.")},
		{"revoke", "Revoke verification", "They leave the boards until an organiser verifies them again.", true, verified,
			calling(v, c.Revoke, a.ID, "Their verification is revoked.")},
		{"unregister", "Free the Unix account", "For a Discord id that someone else has registered.", true, a.Unix != nil,
			calling(v, c.Unregister, a.ID, "The Unix account is free.")},
		{"ban", "Ban", "Their entries are refused, and their times leave every board.", true, !a.Banned && a.ID != v.me.ID,
			calling(v, c.Ban, a.ID, "They are banned.")},
		{"unban", "Lift the ban", "They come back, with their times.", true, a.Banned, calling(v, c.Unban, a.ID, "The ban is lifted.")},
	}
}

func (v *visit) submissionActs(s contest.Submission) []act {
	c, path := v.contest, fmt.Sprintf("/submissions/%d", s.ID)
	do := func(method func(context.Context, contest.Identity, job.ID, string) error, notice string) func(string) error {
		return func(reason string) error { return v.done(path, notice, method(v.ctx, v.caller, s.ID, reason)) }
	}
	return []act{
		{"rejudge", "Rejudge", "It is judged and timed afresh. Its result stands until then.", true, s.State != contest.Waiting,
			do(c.RejudgeSubmission, "It will be judged again.")},
		{"disqualify", "Disqualify", "It leaves every board, and its author is shown the reason.", true, s.Disqualified == "",
			do(c.Disqualify, "It is disqualified.")},
		{"reinstate", "Reinstate", "It counts again.", true, s.Disqualified != "", do(c.Reinstate, "It counts again.")},
	}
}

func (v *visit) roundActs(r contest.Round) []act {
	c := v.contest
	remove := func(reason string) error {
		return v.done("/organiser", "The round is deleted.", c.DeleteRound(v.ctx, v.caller, r.Name, reason))
	}
	return []act{
		{"close", "Close now", "No later entry counts, and the leaders are measured again.", false, r.Phase == contest.Running,
			calling(v, c.CloseRound, r.Name, "The round is closed.")},
		{"publish", "Publish the winners", "They are shown and announced, and any freeze is lifted.", false, r.Phase == contest.Ended,
			calling(v, c.Publish, r.Name, "The winners are published.")},
		{"measure", "Measure again", "The finals are thrown away and held anew, as after a disturbance.", true, r.Phase == contest.Ended,
			calling(v, c.MeasureAgain, r.Name, "The leaders will be measured again.")},
		{"retract", "Retract the winners", "The round can then be put right, and published again.", true, r.Phase == contest.Published,
			calling(v, c.Retract, r.Name, "The winners are retracted.")},
		{"delete", "Delete the round", "Its entries stay, as practice.", true, r.Phase != contest.Published, remove},
	}
}

func (v *visit) intakeActs(paused bool) []act {
	do := func(method func(context.Context, contest.Identity, string) error, notice string) func(string) error {
		return func(reason string) error { return v.done("/organiser", notice, method(v.ctx, v.caller, reason)) }
	}
	return []act{
		{"pause", "Pause submissions", "Contestants are shown the reason. What waits is still judged.", true, !paused,
			do(v.contest.Pause, "Submissions are paused.")},
		{"resume", "Resume submissions", "Entries are taken again.", false, paused, do(v.contest.Resume, "Submissions are taken again.")},
	}
}

func actOnIntake(v *visit) error { return v.perform(v.intakeActs(false)) }

func actOnUser(v *visit) error {
	account, err := v.account()
	if err != nil {
		return err
	}
	return v.perform(v.userActs(account))
}

func actOnSubmission(v *visit) error {
	d, err := v.details()
	if err != nil {
		return err
	}
	return v.perform(v.submissionActs(d.Submission))
}

func actOnRound(v *visit) error {
	r, err := v.round()
	if err != nil {
		return err
	}
	return v.perform(v.roundActs(r))
}
