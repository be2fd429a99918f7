package contest_test

import (
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
)

func wantUnpublished(t *testing.T, c *contesttest.Competition, words string) {
	t.Helper()
	wantRefusal(t, errOf(c.Publish(t.Context(), organiser, "spring", "")), words)
}

func TestAFinalFollowsAChangeOfRulesAtOnce(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	c.OpenRound(contest.RoundSpec{})
	c.Score(first, 100)
	c.StartRejudging()
	c.ChangeMatmul("v2")
	again := take(t, c, 1, "v2")
	closeRound(t, c)
	wantUnpublished(t, c, "must first be judged again")
	// The server looks at the closed round while it can do nothing about it.
	time.Sleep(10 * c.Config.Tick)
	c.Judge(again, 120)
	wantFinal(t, c, nil, 1)
	wantWinners(t, c.AwaitReview("spring").Winners, "matmul 1 first 120.0 µs")

	c.ChangeMatmul("v3")
	judge(t, c, 1, "v3", 130)
	wantFinal(t, c, nil, 1)
	wantWinners(t, c.AwaitReview("spring").Winners, "matmul 1 first 130.0 µs")
}

func TestWinnersWaitForABoardThatHoldsTheRoundsEntries(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	c.Score(first, 100)
	c.ChangeMatmul("v2")
	c.Clock.Advance(time.Minute)
	c.OpenRound(contest.RoundSpec{})
	judge(t, c, c.Enter(second), "v2", 200)
	closeRound(t, c)
	wantUnpublished(t, c, "must first be judged again")
	c.StartRejudging()
	judge(t, c, 1, "v2", 100)
	wantFinal(t, c, nil, 2)
}

func TestWinnersWaitForAnEntryThatWasRunningWhenTheRulesChanged(t *testing.T) {
	t.Parallel()
	c := threeScores(t)
	c.Clock.Advance(time.Minute)
	c.OpenRound(contest.RoundSpec{})
	late := c.Enter(c.Verified(third))
	running := c.Take()
	c.ChangeMatmul("v2")
	judge(t, c, 1, "v2", 100)
	judge(t, c, 3, "v2", 200)
	c.AwaitLog("board replaced")
	c.Judge(running, 50)
	again := take(t, c, late, "v2")
	closeRound(t, c)
	wantUnpublished(t, c, "submission 4")
	c.Judge(again, 60)
	wantFinal(t, c, nil, late)
}

func TestADisqualifiedBestGivesWayToAnEntryFromEarlierRules(t *testing.T) {
	t.Parallel()
	c := threeScores(t)
	c.ChangeMatmul("v2")
	judge(t, c, 1, "v2", 100)
	judge(t, c, 3, "v2", 200)
	c.AwaitLog("board replaced")
	check(t, c.Disqualify(t.Context(), organiser, 1, "it is not theirs"))
	judge(t, c, 2, "v2", 160)
	wantBoard(t, c, "", "1 first 160 #2", "2 second 200 #3")
}

func TestARoundSaysWhenItWaitsForAChallengeThatIsClosed(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	own := *c.Open().Find("matmul")
	own.Name = "own"
	check(t, c.AddChallenge(t.Context(), &own))
	c.OpenRound(contest.RoundSpec{Challenges: "own"})
	scoreIn(t, c, first, "own", 100)
	changed := own
	changed.Version = "v2"
	check(t, c.AddChallenge(t.Context(), &changed))
	check(t, c.RemoveChallenge(t.Context(), "own"))
	closeRound(t, c)
	wantUnpublished(t, c, "put its folder back")
}
