package contest_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/store"
)

func TestOnlyAnOrganiserActsAndEachActIsLogged(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	id, user, ctx := c.Score(first, 100), c.User(first).ID, t.Context()
	must(c.Appoint(ctx, organiser, c.User(third).ID, ""))
	aloud := third
	aloud.Public = true
	for _, act := range []struct {
		name string
		do   func(caller contest.Identity, reason string) error
	}{
		{"disqualify", func(by contest.Identity, why string) error { return c.Disqualify(ctx, by, id, why) }},
		{"reinstate", func(by contest.Identity, why string) error { return c.Reinstate(ctx, by, id, why) }},
		{"rejudge", func(by contest.Identity, why string) error { return c.RejudgeSubmission(ctx, by, id, why) }},
		{"rejudge", func(by contest.Identity, why string) error { return errOf(c.RejudgeChallenge(ctx, by, "matmul", why)) }},
		{"ban", func(by contest.Identity, why string) error { return errOf(c.Ban(ctx, by, user, why)) }},
		{"unban", func(by contest.Identity, why string) error { return errOf(c.Unban(ctx, by, user, why)) }},
		{"revoke", func(by contest.Identity, why string) error { return errOf(c.Revoke(ctx, by, user, why)) }},
		{"pause", func(by contest.Identity, why string) error { return c.Pause(ctx, by, why) }},
	} {
		before := must(c.AuditLog(ctx, third, contest.Page{})).Page.Total
		wantError[contest.Unknown](t, act.do(anonymous, "because"), "sign in")
		wantError[contest.Forbidden](t, act.do(first, "because"), "organiser")
		wantError[contest.Forbidden](t, act.do(aloud, "because"), "organiser")
		wantError[contest.Refusal](t, act.do(third, " "), "give a reason")
		check(t, act.do(third, "because"))
		log := must(c.AuditLog(ctx, third, contest.Page{}))
		if last := log.Rows[0]; log.Page.Total != before+1 || last.Action != act.name || last.By != "third (#2)" || last.Reason != "because" {
			t.Errorf("%s is logged as %+v", act.name, log)
		}
	}
}

func TestADisqualifiedEntryGivesWayToItsAuthorsNext(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	c.OpenRound(contest.RoundSpec{})
	best := c.Score(first, 100)
	c.Score(first, 300)
	c.Score(second, 200)
	waiting := c.Enter(second)
	wantRows(t, seenBy(t, c, anonymous, ""), "1 first 100 #1", "2 second 200 #3")
	check(t, c.Disqualify(t.Context(), organiser, best, "it reads the clock"))
	check(t, c.Disqualify(t.Context(), organiser, waiting, "the same"))
	c.Judge(c.Take(), 50)
	for _, round := range []string{"spring", contest.AllTime} {
		wantRows(t, seenBy(t, c, anonymous, round), "1 second 200 #3", "2 first 300 #2")
	}
	if s := history(t, c, first)[1]; s.Label() != "Disqualified" || s.Disqualified != "it reads the clock" {
		t.Errorf("the author is shown %+v", s)
	}
	check(t, c.Reinstate(t.Context(), organiser, best, "it does not"))
	wantRows(t, seenBy(t, c, anonymous, ""), "1 first 100 #1", "2 second 200 #3")
}

func TestABanAndAPauseStopIntake(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	c.Score(first, 100)
	must(c.Ban(t.Context(), organiser, c.User(first).ID, "cheating"))
	wantRows(t, seenBy(t, c, first, ""))
	wantError[contest.Forbidden](t, errOf(c.Submit(t.Context(), contesttest.Request(first))), "banned")
	must(c.Unban(t.Context(), organiser, c.User(first).ID, "a mistake"))
	wantRows(t, seenBy(t, c, anonymous, ""), "1 first 100 #1")

	request := contesttest.Request(second)
	must(c.Submit(t.Context(), request))
	check(t, c.Pause(t.Context(), organiser, "a new driver"))
	c.Restart()
	wantError[contest.Paused](t, errOf(c.Submit(t.Context(), contesttest.Request(first))), "a new driver")
	if !must(c.Submit(t.Context(), request)).Duplicate {
		t.Error("a repeat is taken for new")
	}
	request.Test = true
	wantRefusal(t, errOf(c.Submit(t.Context(), request)), "new key")
	check(t, c.Resume(t.Context(), organiser, ""))
	c.Enter(first)
}

func TestARejudgeReplacesTheResultAndItsKeptTime(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	c.StartRejudging()
	judged(t, c, first, timed(c, "code", 100))
	judged(t, c, second, timed(c, "code", 100))
	judged(t, c, third, c.Report(report.WrongAnswer))
	if count := must(c.RejudgeChallenge(t.Context(), organiser, "matmul", "the clocks were high")); count != 3 {
		t.Errorf("%d are to be judged again", count)
	}
	lease := c.Take()
	wantRows(t, seenBy(t, c, anonymous, ""), "=1 first 100 #1", "=1 second 100 #2")
	c.Finish(lease, timed(c, "code", 120))
	c.Take()
	c.Restart()
	c.Finish(c.Take(), timed(c, "code", 130))
	c.Finish(c.Take(), timed(c, "other", 110))
	wantRows(t, seenBy(t, c, anonymous, ""), "1 third 110 #3", "=2 first 120 #1", "=2 second 120 #2")

	check(t, c.RejudgeSubmission(t.Context(), organiser, 3, "it may race"))
	c.Judge(c.Take(), 0)
	wantRows(t, seenBy(t, c, anonymous, ""), "=1 first 120 #1", "=1 second 120 #2")
}

func TestATestIsNeverRankedNorShown(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	request := contesttest.Request(first)
	request.Test = true
	id := must(c.Submit(t.Context(), request)).ID
	c.Finish(c.Take(), timed(c, "code", 50))
	if s := status(t, c, id); s.Best != nil || !s.Test || s.Result.PersonalBest || *s.Report.TimeUS != 50 {
		t.Errorf("the test is %+v", s)
	}
	wantError[contest.Missing](t, errOf(c.Details(t.Context(), second, id)), "no submission")
	wantTime(t, judged(t, c, first, timed(c, "code", 100)), 100, false)
	wantRows(t, seenBy(t, c, anonymous, ""), "1 first 100 #2")
}

func TestAFloodDelaysAnotherUsersEntryByOneJob(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	for range 40 {
		c.Enter(first)
	}
	single := c.Enter(second)
	if place := status(t, c, single).Place; place != 2 {
		t.Errorf("the single entry is told place %d", place)
	}
	for _, restart := range []bool{false, true} {
		if restart {
			c.Restart()
		}
		// No job ends, so a busy worker is not kept from the flood's next either.
		var order []job.ID
		for range 41 {
			order = append(order, c.Take().Job().Submission)
		}
		if at := slices.Index(order, single); at != 1 || !slices.IsSorted(slices.Delete(order, at, at+1)) {
			t.Errorf("the single entry came after %d, and the flood as %v", at, order)
		}
	}
}

// A second process has none of the first one's memory, and a round that is made last has its fronts drawn from the attempts.
func TestBoardsInMemoryEqualThoseFromTheRows(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	db := must(store.Open(t.Context(), c.Database()))
	defer db.Close()
	beside := must(contest.Open(t.Context(), c.Config, db))
	opens := c.OpenRound(contest.RoundSpec{}).Opens
	random := rand.New(rand.NewPCG(1, 2))
	var leases []job.Lease
	for range 300 {
		who := contesttest.Identity(fmt.Sprint("user", random.IntN(6)))
		switch n := random.IntN(10); {
		case n < 4:
			c.Enter(who)
			leases = append(leases, c.Take())
		case n < 8 && len(leases) > 0:
			i := random.IntN(len(leases))
			c.Judge(leases[i], 100+float64(random.IntN(40))/10)
			leases = slices.Delete(leases, i, i+1)
		case n == 8:
			must(beside.Verify(t.Context(), organiser, c.User(who).ID, ""))
		default:
			if own := seenBy(t, c, who, "").Own; own != nil {
				check(t, beside.Disqualify(t.Context(), organiser, own.ID, "at random"))
			}
		}
		seenBy(t, c, anonymous, "")
	}
	want := rowsOf(seenBy(t, c, anonymous, "spring"))
	check(t, c.DeleteRound(t.Context(), organiser, "spring", "to draw it anew"))
	c.OpenRound(contest.RoundSpec{Opens: opens.Format(time.RFC3339)})
	wantRows(t, seenBy(t, c, anonymous, contest.AllTime), want...)
	c.Restart()
	if wantRows(t, seenBy(t, c, anonymous, "spring"), want...); len(want) < 4 || !strings.Contains(fmt.Sprint(want), "=") {
		t.Errorf("the board %q tests too little", want)
	}
}
