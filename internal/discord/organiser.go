package discord

import (
	"cmp"
	"context"
	"fmt"

	disgo "github.com/disgoorg/disgo/discord"
	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
)

const (
	// reasonUnits holds the longest reason, with some of it escaped.
	reasonUnits = contest.MaxReasonLength + 60
	// auditPageSize acts, cut to these lengths, fit one description.
	auditPageSize             = 5
	actionUnits, subjectUnits = 24, 300
)

var userOption = disgo.ApplicationCommandOptionUser{Name: "user", Description: "Pick a member, or paste a Discord id", Required: true}

var organiserCommands = []command{
	onUser("verify", "Verify a user, even one who was revoked", (*contest.Contest).Verify, false),
	onUser("revoke", "End a user's verification, which no role or register then brings back", (*contest.Contest).Revoke, true),
	onUser("unregister", "Free a user's Discord id from the Unix account that registered it", (*contest.Contest).Unregister, true),
	onUser("ban", "Refuse a user's entries, and take them off every board", (*contest.Contest).Ban, true),
	onUser("unban", "Bring a user back, with their times", (*contest.Contest).Unban, true),
	onUser("appoint", "Make a user an organiser, here and on the site", (*contest.Contest).Appoint, false),
	onUser("dismiss", "Undo appoint", (*contest.Contest).Dismiss, false),
	{"organiser disqualify", "Take a submission off every board; its author is shown the reason",
		options{submissionOption(true), reasonOption(true)}, onSubmission((*contest.Contest).Disqualify, "is disqualified")},
	{"organiser reinstate", "Undo disqualify",
		options{submissionOption(true), reasonOption(true)}, onSubmission((*contest.Contest).Reinstate, "counts again")},
	{"organiser rejudge", "Have a submission, or all of a challenge's, judged and timed afresh",
		options{reasonOption(true), submissionOption(false), suggested("challenge", "All submissions to this challenge")}, (*Bot).rejudge},
	{"organiser pause", "Take in no entries but organisers'; contestants are shown the reason", options{reasonOption(true)}, (*Bot).pause},
	{"organiser resume", "Take entries in again", options{reasonOption(false)}, (*Bot).resume},
	{"organiser settings", "Show or set the role that verifies, the announcements' channel and the register command",
		settingOptions, (*Bot).settings},
	{"organiser audit", "List what organisers have done and how users were verified", nil, opening(auditList)},
}

func reasonOption(needed bool) option {
	return disgo.ApplicationCommandOptionString{
		Name: "reason", Description: "Why, for the audit log", Required: needed, MaxLength: new(contest.MaxReasonLength),
	}
}

type userAct func(*contest.Contest, context.Context, contest.Identity, contest.UserID, string) (contest.Account, error)

func onUser(name, description string, act userAct, needsReason bool) command {
	answer := func(b *Bot, ctx context.Context, c call) (message, error) {
		a, err := b.contest.FindUser(ctx, c.caller, c.Snowflake("user").String(), false)
		if err != nil {
			return message{}, err
		}
		a, err = act(b.contest, ctx, c.caller, a.ID, c.reason())
		return done(fmt.Sprintf("%s (#%d): %s%s.", userName(cmp.Or(c.User("user").Username, a.Name)), a.ID,
			plain(a.Standing(), noteUnits), when(a.Organiser, ", and an appointed organiser"))), err
	}
	return command{"organiser " + name, description, options{userOption, reasonOption(needsReason)}, answer}
}

// onSubmission names the submission's author in its answer, so that a mistyped number shows.
func onSubmission(act func(*contest.Contest, context.Context, contest.Identity, job.ID, string) error, outcome string) answer {
	return func(b *Bot, ctx context.Context, c call) (message, error) {
		s, err := b.contest.Status(ctx, c.caller, c.submission())
		if err != nil {
			return message{}, err
		}
		return done(fmt.Sprintf("Submission %d by %s %s.", s.ID, userName(s.UserName), outcome), subject(s.Submission)),
			act(b.contest, ctx, c.caller, s.ID, c.reason())
	}
}

func (b *Bot) rejudge(ctx context.Context, c call) (message, error) {
	switch name := c.text("challenge"); {
	case (name == "") == (c.submission() == 0):
		return message{}, contest.Refusal("give either id, for one submission, or challenge, for all of a challenge's")
	case name != "":
		count, err := b.contest.RejudgeChallenge(ctx, c.caller, name, c.reason())
		return done(english.Plural(count, "submission", "") + " will be judged afresh. Old results stand until then."), err
	}
	return onSubmission((*contest.Contest).RejudgeSubmission, "will be judged afresh")(b, ctx, c)
}

func (b *Bot) pause(ctx context.Context, c call) (message, error) {
	return done("Intake is paused, until /organiser resume."), b.contest.Pause(ctx, c.caller, c.reason())
}

func (b *Bot) resume(ctx context.Context, c call) (message, error) {
	return done("Intake is open."), b.contest.Resume(ctx, c.caller, c.reason())
}

func (b *Bot) audit(ctx context.Context, v view, caller contest.Identity) (message, error) {
	log, err := b.contest.AuditLog(ctx, caller, contest.Page{Number: v.page, Size: auditPageSize})
	if err != nil {
		return message{}, err
	}
	var acts []string
	for _, a := range log.Rows {
		acts = append(acts, lines(
			dotted(fmt.Sprintf("<t:%d:f>", a.At.Unix()), "**"+plain(a.Action, actionUnits)+"**", plain(a.By, nameUnits)),
			plain(a.Subject, subjectUnits), when(a.GivenReason() != "", "Reason: "+plain(a.Reason, reasonUnits))))
	}
	m := notice("Audit log", grey, cmp.Or(paragraphs(acts...), "Nothing yet."))
	m.addPaging(v, log.Page, english.Plural(log.Page.Total, "act", ""))
	return m, nil
}
