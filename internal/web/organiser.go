package web

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
)

const listRows = 50

type deskView struct {
	Rounds     []contest.Round
	Challenges challenge.Catalog
	Paused     string
	Intake     *actsView
}

func deskPage(v *visit) (page, error) {
	rounds, err1 := v.contest.Rounds(v.ctx, v.caller)
	challenges, err2 := v.contest.Challenges(v.ctx, v.caller, "")
	settings, err3 := v.contest.Settings(v.ctx)
	intake := v.offer("/organiser/intake", v.intakeActs(settings.Paused != ""))
	return page{"desk", deskView{rounds, challenges, settings.Paused, intake}}, errors.Join(err1, err2, err3)
}

func rejudgeChallenge(v *visit) error {
	count, err := v.contest.RejudgeChallenge(v.ctx, v.caller, v.form.Get("challenge"), v.form.Get("reason"))
	return v.done("/organiser", english.Plural(count, "submission", "")+" will be judged again.", err)
}

func invitationsPage(v *visit) (page, error) {
	tokens, err := v.contest.Tokens(v.ctx, v.caller, 0)
	return page{"invitations", tokens}, err
}

func invite(v *visit) error {
	// What is no number is 0, which the contest refuses with the range.
	uses, _ := strconv.Atoi(strings.TrimSpace(v.form.Get("uses")))
	secret, err := v.contest.Invite(v.ctx, v.caller, v.form.Get("label"), uses)
	if err != nil {
		return err
	}
	advice := fmt.Sprintf("It lets %s choose a name and join, verified.", english.Plural(uses, "person", "people"))
	return v.reveal(secret, "The invitation", advice, invitationsPage)
}

func usersPage(v *visit) (page, error) {
	v.form.Set("q", v.query("q"))
	users, err := v.contest.Users(v.ctx, v.caller, v.query("q"), v.page(listRows))
	return page{"users", users}, err
}

type userView struct {
	contest.Account
	History contest.History
	Tokens  []contest.Token
	Acts    *actsView
}

func (v *visit) account() (contest.Account, error) {
	id, err := pathID[contest.UserID](v, "id")
	if err != nil {
		return contest.Account{}, err
	}
	return v.contest.FindUser(v.ctx, v.caller, fmt.Sprintf("#%d", id), false)
}

func userPage(v *visit) (page, error) {
	a, err := v.account()
	if err != nil {
		return page{}, err
	}
	history, err1 := v.contest.HistoryOf(v.ctx, v.caller, a.ID, "", v.page(historyRows))
	tokens, err2 := v.contest.Tokens(v.ctx, v.caller, a.ID)
	return page{"user", userView{a, history, tokens, v.offer(v.path(), v.userActs(a))}}, errors.Join(err1, err2)
}

func auditPage(v *visit) (page, error) {
	log, err := v.contest.AuditLog(v.ctx, v.caller, v.page(listRows))
	return page{"audit", log}, err
}
