package contest_test

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/job"
)

func closeRound(t *testing.T, c *contesttest.Competition) {
	t.Helper()
	must(c.CloseRound(t.Context(), organiser, "spring", ""))
}

func wantFinal(t *testing.T, c *contesttest.Competition, timesUS map[job.ID]float64, want ...job.ID) {
	t.Helper()
	if got := c.HoldFinal(timesUS); !slices.Equal(got, want) {
		t.Errorf("the finalists are %v, want %v", got, want)
	}
}

func wantWinners(t *testing.T, w *contest.Winners, want ...string) {
	t.Helper()
	var got []string
	for _, row := range w.Rows {
		got = append(got, fmt.Sprintf("%s %d %s %s", row.Category(), row.Place, row.UserName, w.Figure(row)))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the winners are %q, want %q", got, want)
	}
}

// judgeHouse gives matmul's house kernels, which come first, their names as fingerprints, and lets no more come.
func judgeHouse(c *contesttest.Competition) {
	c.StartHouse()
	for i := range c.Open().Find("matmul").House {
		lease := c.Take()
		c.Finish(lease, timed(c, lease.Job().Entry.File, float64(1000-i)))
	}
	c.Take()
}

func TestTheSecondMeasurementDecidesAndATieGoesToTheEarlierEntry(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	c.OpenRound(contest.RoundSpec{Prizes: "matmul: gold, silver, bronze, tin"})
	c.Score(first, 100.4)
	c.Score(second, 100)
	c.Score(first, 100.2)
	c.Score(third, 90)
	wantRefusal(t, errOf(c.Publish(t.Context(), organiser, "spring", "")), "not closed")
	closeRound(t, c)
	wantRefusal(t, errOf(c.Publish(t.Context(), organiser, "spring", "")), "being measured")
	wantFinal(t, c, map[job.ID]float64{4: 110}, 1, 2, 3, 4)
	c.AwaitReview("spring")
	c.Restart()
	r := must(c.Publish(t.Context(), organiser, "spring", ""))
	wantWinners(t, r.Winners, "matmul 1 first 100.2 µs", "matmul 2 second 100.0 µs", "matmul 3 third 110.0 µs")

	check(t, c.Disqualify(t.Context(), organiser, 2, "found late"))
	if got := must(c.Round(t.Context(), anonymous, "spring")).Winners; len(got.Rows) != 3 || got.Rows[0].Verification != "" {
		t.Errorf("the published winners are %+v", got)
	}
	must(c.Retract(t.Context(), organiser, "spring", "see the disqualification"))
	wantWinners(t, must(c.Publish(t.Context(), organiser, "spring", "")).Winners, "matmul 1 first 100.2 µs", "matmul 2 third 110.0 µs")
}

func TestAFinalWaitsForEntriesThatCameInTime(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	c.OpenRound(contest.RoundSpec{})
	c.Score(first, 200)
	c.Enter(second)
	lease := c.Take()
	c.Clock.Advance(time.Hour)
	wantRefusal(t, errOf(c.Publish(t.Context(), organiser, "spring", "")), "1 entry still to be judged")
	c.Judge(lease, 100)
	wantFinal(t, c, nil, 1, 2)
}

func TestAFinalThatFailsByOurFaultIsHeldAgain(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	c.OpenRound(contest.RoundSpec{})
	c.Score(first, 200)
	closeRound(t, c)
	c.Fail(c.Take(), "the driver fell over")
	c.AwaitLog("the driver fell over")
	wantFinal(t, c, nil, 1)
	wantWinners(t, c.AwaitReview("spring").Winners, "matmul 1 first 200.0 µs")
}

func TestAFinalistThatFailsGivesWayToItsAuthorsNext(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	c.OpenRound(contest.RoundSpec{})
	c.Score(first, 100)
	c.Score(first, 300)
	c.Score(second, 200)
	closeRound(t, c)
	wantFinal(t, c, map[job.ID]float64{1: 0}, 1, 3)
	wantFinal(t, c, nil, 2, 3)
	review := c.AwaitReview("spring")
	wantWinners(t, review.Winners, "matmul 1 second 200.0 µs", "matmul 2 first 300.0 µs")
	if passed := review.Challenges[0].PassedOver; len(passed) != 1 || !strings.Contains(passed[0].Why, "it races") {
		t.Errorf("passed over: %+v", passed)
	}
	must(c.MeasureAgain(t.Context(), organiser, "spring", "a power dip"))
	wantFinal(t, c, nil, 1, 3)
}

func TestOnlyOriginalEntriesOfVerifiedUsersThatBeatTheTimeWin(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	judgeHouse(c)
	c.OpenRound(contest.RoundSpec{Beat: "999.5us"})
	unverified, slow := contesttest.Identity("fourth"), c.Verified(contesttest.Identity("fifth"))
	original := judged(t, c, first, timed(c, "own", 100))
	copied := judged(t, c, second, timed(c, "own", 100))
	repeated := judged(t, c, first, timed(c, "own", 100))
	fallback := judged(t, c, second, timed(c, "slower", 300))
	house := judged(t, c, third, timed(c, "tiled.cu", 1))
	fastest := judged(t, c, unverified, timed(c, "fastest", 50))
	judged(t, c, slow, timed(c, "slowest", 999.5))
	if original.Result.Match != nil || repeated.Result.Match != nil || copied.Result.Match == nil || house.Result.Match.House != "tiled" {
		t.Fatalf("the marks are %v, %v, %v and %v", original.Result.Match, repeated.Result.Match, copied.Result.Match, house.Result.Match)
	}
	closeRound(t, c)
	wantFinal(t, c, nil, original.ID, fallback.ID)
	review := c.AwaitReview("spring")
	wantWinners(t, review.Winners, "matmul 1 first 100.0 µs", "matmul 2 second 300.0 µs")
	var reasons []string
	for _, p := range review.Challenges[0].PassedOver {
		reasons = append(reasons, p.UserName+": "+strings.Join(strings.Fields(p.Why)[:4], " "))
	}
	want := []string{"fourth: its author is not", "second: it matches a house", "third: it matches a house", "fifth: it does not beat"}
	if !slices.Equal(reasons, want) {
		t.Errorf("passed over: %q", reasons)
	}
	if f := review.Challenges[0].Finalists[0]; f.Nearest == nil || f.Nearest.User == f.User || f.Nearest.House || f.Likeness != 1 {
		t.Errorf("the nearest to the leader is %+v at %g", f.Nearest, f.Likeness)
	}

	c.Verified(unverified)
	wantFinal(t, c, nil, original.ID, fallback.ID, fastest.ID)
	c.AwaitReview("spring")
	check(t, c.Disqualify(t.Context(), organiser, original.ID, "the one who came first was the thief"))
	wantFinal(t, c, nil, copied.ID, fastest.ID)
	wantWinners(t, c.AwaitReview("spring").Winners, "matmul 1 fourth 50.00 µs", "matmul 2 second 100.0 µs")
}

func TestAnOverallLeaderIsMeasuredInEveryChallenge(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	c.OpenRound(contest.RoundSpec{Challenges: "matmul scan", Prizes: "overall: a GPU"})
	for i := range 6 {
		for _, challenge := range []string{"matmul", "scan"} {
			scoreIn(t, c, c.Verified(contesttest.Identity(fmt.Sprint(challenge, i))), challenge, float64(100+5*i))
		}
	}
	both := []job.ID{scoreIn(t, c, c.Verified(first), "matmul", 150), scoreIn(t, c, first, "scan", 150)}
	closeRound(t, c)
	wantFinal(t, c, map[job.ID]float64{both[0]: 125}, 1, 3, 5, both[0])
	wantFinal(t, c, nil, 2, 4, 6, both[1])
	wantWinners(t, c.AwaitReview("spring").Winners, "overall 1 first 1.467 points")
}

func TestTheCSVHoldsNoFormula(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	c.OpenRound(contest.RoundSpec{Prizes: "matmul: =1+1, -5 % off, 007"})
	for i, name := range []string{`=HYPERLINK("x")`, "\t@a;+b", "1e5"} {
		c.Score(c.Verified(discordUser(fmt.Sprint(i+1, firstID[1:]), name)), float64(100*(i+1)))
	}
	closeRound(t, c)
	c.HoldFinal(nil)
	c.AwaitReview("spring")
	var text strings.Builder
	check(t, must(c.Publish(t.Context(), organiser, "spring", "")).WriteCSV(&text))
	var got []string
	for _, row := range must(csv.NewReader(strings.NewReader(text.String())).ReadAll())[1:] {
		got = append(got, row[3], row[4])
	}
	want := []string{"'=1+1", `'=HYPERLINK("x")`, "'-5 % off", "'@a;'+b", "'007", "'1e5"}
	if !slices.Equal(got, want) || !strings.Contains(text.String(), "<@"+firstID+">") {
		t.Errorf("the file is\n%s", &text)
	}
}

func TestHouseKernelsAreMarksAndAreJudgedOnce(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	judgeHouse(c)
	c.OpenRound(contest.RoundSpec{})
	s := seenBy(t, c, anonymous, "")
	if wantRows(t, s); len(s.House) != len(c.Open().Find("matmul").House) || s.House[0].UserName != "split-wgmma" || s.BestUS != 0 {
		t.Fatalf("the marks are %+v", s.House)
	}
	if d := must(c.Details(t.Context(), anonymous, s.House[0].ID)); !strings.Contains(d.Entry.Source, "__shared__") {
		t.Errorf("the house kernel is %+v", d)
	}
	c.Restart()
	c.StartHouse()
	if next := c.Take().Job(); next.Challenge.Name == "matmul" {
		t.Errorf("%s is judged again", next.Entry.File)
	}
}
