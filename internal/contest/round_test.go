package contest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/job"
)

func verifiedThree(t *testing.T) *contesttest.Competition {
	c := contesttest.Start(t)
	for _, who := range []contest.Identity{first, second, third} {
		c.Verified(who)
	}
	return c
}

func scoreIn(t *testing.T, c *contesttest.Competition, who contest.Identity, challenge string, us float64) job.ID {
	t.Helper()
	request := contesttest.Request(who)
	request.Options.Challenge, request.Options.Block, request.Options.Grid = challenge, "256", "1024"
	id := must(c.Submit(t.Context(), request)).ID
	c.Judge(c.Take(), us)
	return id
}

func TestOnlyEntriesReceivedDuringARoundCount(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	c.Score(first, 50)
	c.OpenRound(contest.RoundSpec{})
	wantRows(t, seenBy(t, c, anonymous, ""))
	if s := status(t, c, c.Score(first, 300)); !s.Result.PersonalBest || s.Round != "spring" || s.Best.Result.TimeUS != 300 {
		t.Errorf("the first entry of the round is told %+v", s)
	}
	c.Enter(second)
	late := c.Take()
	c.Clock.Advance(time.Hour)
	c.Score(third, 100)
	c.Judge(late, 200)
	wantRows(t, seenBy(t, c, anonymous, "Spring"), "1 second 200 #3", "2 first 300 #2")
	wantRows(t, seenBy(t, c, anonymous, ""), "1 first 50 #1", "2 third 100 #4", "3 second 200 #3")

	must(c.EditRound(t.Context(), organiser, contest.RoundSpec{Name: "spring", Closes: "2h"}, "an outage"))
	wantRows(t, seenBy(t, c, anonymous, ""), "1 third 100 #4", "2 second 200 #3", "3 first 300 #2")
}

func TestAFreezeHidesLaterEntriesEverywhere(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	c.OpenRound(contest.RoundSpec{Freeze: "10m"})
	c.Score(first, 200)
	c.Score(second, 300)
	c.Clock.Advance(55 * time.Minute)
	hidden := c.Score(second, 100)
	c.Score(third, 150)

	aloud := organiser
	aloud.Public = true
	for _, caller := range []contest.Identity{anonymous, second, c.User(second).Identity(), organiser, aloud} {
		for _, round := range []string{"", contest.AllTime} {
			s := seenBy(t, c, caller, round)
			wantRows(t, s, "1 first 200 #1", "2 second 300 #2")
			records := must(c.Records(t.Context(), contest.StandingsQuery{Challenge: "matmul", Round: round, Caller: caller}))
			o := must(c.Overall(t.Context(), contest.OverallQuery{Round: round, Caller: caller, Unfiltered: caller != organiser}))
			if len(records) != 1 || o.Contestants != 2 || o.Rows[0].UserName != "first" || !strings.Contains(s.Note, "frozen") || o.Note == "" {
				t.Errorf("%+v is shown the records %+v and overall %+v", caller, records, o)
			}
		}
	}
	s := must(c.Status(t.Context(), second, hidden))
	if s.Best != nil || s.TookLead || !s.Frozen || s.Contestants != 0 || s.Result.TimeUS != 100 {
		t.Errorf("the author is told %+v", s)
	}
	if p := must(c.Profile(t.Context(), anonymous, c.User(second).ID)); p.Bests[0].Result.TimeUS != 300 {
		t.Errorf("the user's page has %+v", p.Bests)
	}
	wantError[contest.Missing](t, errOf(c.Details(t.Context(), first, hidden)), "no submission")
	live := contest.StandingsQuery{Caller: organiser, Unfiltered: true}
	wantRows(t, standings(t, c, live), "1 second 100 #3", "2 third 150 #4", "3 first 200 #1")

	c.Clock.Advance(time.Hour)
	c.HoldFinal(nil)
	c.AwaitReview("spring")
	wantRows(t, seenBy(t, c, anonymous, "spring"), "1 first 200 #1", "2 second 300 #2")
	must(c.Publish(t.Context(), organiser, "spring", ""))
	wantRows(t, seenBy(t, c, anonymous, "spring"), "1 second 100 #3", "2 third 150 #4", "3 first 200 #1")
}

func TestAnEntryThatIsJudgedInAFreezeIsNotAnnounced(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	c.OpenRound(contest.RoundSpec{Freeze: "10m"})
	c.Enter(first)
	c.Clock.Advance(55 * time.Minute)
	c.Judge(c.Take(), 100)
	wantRows(t, seenBy(t, c, anonymous, ""), "1 first 100 #1")
	for _, a := range must(c.Announcements(t.Context())) {
		if a.Kind == contest.NewLeader {
			t.Errorf("submission %d is announced", a.Leader.ID)
		}
	}
}

func TestAHiddenChallengeIsNowhereUntilItsRoundOpens(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	c.OpenRound(contest.RoundSpec{Hidden: "softmax", Opens: "1h", Prizes: "each: a mug"})
	request := contesttest.Request(first)
	request.Options.Challenge = "nothing"
	shown := func(caller contest.Identity) bool {
		request.From = first
		return strings.Contains(fmt.Sprint(
			must(c.Challenges(t.Context(), caller, "")).Names(), must(c.Rounds(t.Context(), caller)),
			must(c.Overall(t.Context(), contest.OverallQuery{Round: "spring", Caller: caller})).Challenges,
			errOf(c.Challenge(t.Context(), caller, "nothing")), errOf(c.Submit(t.Context(), request))), "softmax")
	}
	if shown(first) || !shown(organiser) || must(c.Round(t.Context(), first, "spring")).Concealed != 1 {
		t.Errorf("a contestant is shown it: %t; an organiser: %t", shown(first), shown(organiser))
	}
	request.Options.Challenge = "softmax"
	wantRefusal(t, errOf(c.Submit(t.Context(), request)), "no challenge")
	wantError[contest.Missing](t, errOf(c.Standings(t.Context(), contest.StandingsQuery{Challenge: "softmax"})), "no challenge")
	c.Clock.Advance(time.Hour)
	if scoreIn(t, c, first, "softmax", 10); !shown(anonymous) {
		t.Error("it stays hidden")
	}
}

func TestSourcesOpenAfterARoundUnlessTheAuthorOptsOut(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	id := c.Score(first, 100)
	want := func(withheld string) {
		t.Helper()
		for _, caller := range []contest.Identity{anonymous, second} {
			d := must(c.Details(t.Context(), caller, id))
			if open := withheld == ""; !strings.Contains(d.Withheld, withheld) || (d.Entry != nil) != open || (d.Report != nil) != open {
				t.Errorf("%q is shown %+v; want %q", caller.Name, d, withheld)
			}
		}
		for _, caller := range []contest.Identity{first, organiser} {
			if d := must(c.Details(t.Context(), caller, id)); d.Entry.Source != contesttest.Source {
				t.Errorf("%q is shown %+v", caller.Name, d)
			}
		}
	}
	want("until a round has held it")
	c.OpenRound(contest.RoundSpec{})
	want("until the round spring closes")
	c.Clock.Advance(time.Hour)
	want("")
	check(t, c.KeepSourcesPrivate(t.Context(), first, true))
	want("keeps their sources private")
	check(t, c.KeepSourcesPrivate(t.Context(), first, false))
	c.OpenRound(contest.RoundSpec{Name: "summer"})
	want("until the round summer closes")
	wantError[contest.Missing](t, errOf(c.Status(t.Context(), second, id)), "no submission")
}

func TestOverallIsTheSumOfBestOverOwn(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	scoreIn(t, c, c.Verified(first), "matmul", 100)
	scoreIn(t, c, c.Verified(second), "matmul", 400)
	scoreIn(t, c, second, "scan", 10)
	scoreIn(t, c, third, "scan", 5)
	overall := func(caller contest.Identity) (rows []string) {
		for _, row := range must(c.Overall(t.Context(), contest.OverallQuery{Caller: caller, Page: contest.Page{Size: 9}})).Rows {
			rows = append(rows, fmt.Sprint(row.RankText(), " ", row.UserName, " ", row.Score))
		}
		return rows
	}
	for caller, want := range map[contest.Identity][]string{
		anonymous:                {"1 second 1.25", "2 first 1"},
		first:                    {"=1 first 1", "=1 third 1", "3 second 0.75"},
		c.User(third).Identity(): {"1 second 1.25", "2 first 1", "– third 1"},
	} {
		if got := overall(caller); !slices.Equal(got, want) {
			t.Errorf("%+v is shown %q, want %q", caller, got, want)
		}
	}
}

func TestARoundKeepsItsEntriesThroughAChangeOfRules(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	c.StartRejudging()
	c.Score(first, 50)
	c.OpenRound(contest.RoundSpec{})
	c.Score(first, 300)
	c.ChangeMatmul("next")
	for range 2 {
		lease := c.Take()
		c.Judge(lease, float64(100*lease.Job().Submission))
	}
	c.AwaitLog("board replaced")
	wantRows(t, seenBy(t, c, anonymous, "spring"), "1 first 200 #2")
}

// news waits for so many announcements, and marks them as made.
func news(t *testing.T, c *contesttest.Competition, count int) (words []string) {
	t.Helper()
	for len(words) < count {
		changed := c.Changed()
		for _, a := range must(c.Announcements(t.Context())) {
			if words = append(words, string(a.Kind)); a.Leader != nil {
				words[len(words)-1] += " " + a.Leader.UserName
			}
			check(t, c.Announced(t.Context(), a.Key))
		}
		if len(words) < count {
			select {
			case <-changed:
			case <-time.After(time.Minute):
				t.Fatalf("only %q were announced", words)
			}
		}
	}
	return words
}

func TestARoundAndItsLeadersAreAnnouncedOnce(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	want := func(words ...string) {
		t.Helper()
		if got := news(t, c, len(words)); !slices.Equal(got, words) {
			t.Errorf("announced %q, want %q", got, words)
		}
	}
	c.OpenRound(contest.RoundSpec{Opens: "1h", Freeze: "10m"})
	c.Clock.Advance(time.Hour)
	want("opened")
	c.Restart()
	for _, e := range []struct {
		who contest.Identity
		us  float64
	}{{first, 300}, {first, 200}, {second, 199.9}, {second, 150}, {third, 400}, {first, 100}} {
		c.Score(e.who, e.us)
	}
	want("leader first", "leader second", "leader first")
	c.Clock.Advance(55 * time.Minute)
	c.Score(third, 50)
	want("frozen")
	c.Clock.Advance(time.Hour)
	want("closed")
	c.HoldFinal(nil)
	c.AwaitReview("spring")
	must(c.Publish(t.Context(), organiser, "spring", ""))
	want("winners")
}
