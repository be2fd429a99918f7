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
	"github.com/warpcup/warpcup/internal/report"
)

// threeScores has submissions 1 and 3 on the board, and 2 as the first user's second best.
func threeScores(t *testing.T, changes ...func(*contest.Config)) *contesttest.Competition {
	c := contesttest.Start(t, changes...)
	c.Score(first, 100)
	c.Score(first, 150)
	c.Score(second, 200)
	c.StartRejudging()
	return c
}

var oldRows = []string{"1 first 100 #1", "2 second 200 #3"}

func take(t *testing.T, c *contesttest.Competition, id job.ID, version string) job.Lease {
	t.Helper()
	lease := c.Take()
	if j := lease.Job(); j.Submission != id || j.Challenge.Version != version {
		t.Fatalf("took submission %d with version %s, want %d with %s", j.Submission, j.Challenge.Version, id, version)
	}
	return lease
}

// judge accepts the next job with a time, or with 0 rejects it.
func judge(t *testing.T, c *contesttest.Competition, id job.ID, version string, us float64) {
	t.Helper()
	c.Judge(take(t, c, id, version), us)
}

// wantBoard waits for the main board to have the rows, and a note that holds the words, or none.
func wantBoard(t *testing.T, c *contesttest.Competition, note string, rows ...string) contest.Standings {
	t.Helper()
	var s contest.Standings
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		s = standings(t, c, contest.StandingsQuery{})
		if strings.Contains(s.Note, note) && (note == "") == (s.Note == "") && slices.Equal(rowsOf(s), rows) {
			return s
		}
	}
	t.Fatalf("the board is %q with the note %q; want %q and %q", rowsOf(s), s.Note, rows, note)
	return s
}

const underWay = "being judged again"

func TestTheBoardIsReplacedOnceItsEntriesAreJudgedAgain(t *testing.T) {
	t.Parallel()
	c := threeScores(t)
	c.ChangeMatmul("v2")
	old := wantBoard(t, c, underWay, oldRows...).Board
	judge(t, c, 1, "v2", 0)
	judge(t, c, 3, "v2", 120)
	secondBest := take(t, c, 2, "v2")
	wantBoard(t, c, underWay, oldRows...)
	c.Judge(secondBest, 160)
	wantBoard(t, c, "", "1 second 120 #3", "2 first 160 #2")

	wantRows(t, standings(t, c, contest.StandingsQuery{Board: old.ID}), oldRows...)
	if s := status(t, c, 1); s.Report.Verdict != report.Accepted || s.Result.TimeUS != 100 || !s.Provisional {
		t.Errorf("the verdict that was sent is now %+v", s)
	}
}

func TestOnlyWhatDecidesAPlaceIsJudgedAgain(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	c.Score(first, 300)
	c.Score(first, 100.4)
	c.Score(second, 100.2)
	c.Score(first, 100)
	c.StartRejudging()
	c.ChangeMatmul("v2")
	judge(t, c, 2, "v2", 50.2)
	judge(t, c, 3, "v2", 50.1)
	judge(t, c, 4, "v2", 50)
	wantBoard(t, c, "", "=1 first 50 #4", "=1 second 50.1 #3")

	var got []string
	for _, s := range history(t, c, first) {
		got = append(got, fmt.Sprint(s.Result.TimeUS, " ", s.Remark))
	}
	if want := []string{"50 judged again", "50.2 judged again", "300 earlier rules"}; !slices.Equal(got, want) {
		t.Errorf("the history is %q, want %q", got, want)
	}
}

func TestANewSubmissionGoesAheadAndIsToldThatItsRankIsProvisional(t *testing.T) {
	t.Parallel()
	c := threeScores(t, func(cfg *contest.Config) { cfg.Limits.Waiting, cfg.Limits.PerMinute = 1, 2 })
	c.ChangeMatmul("v2")
	running := take(t, c, 1, "v2")
	fresh := c.Enter(second)
	judge(t, c, fresh, "v2", 90)
	if s := status(t, c, fresh); !s.Provisional || !strings.Contains(s.Note, "provisional") || s.Contestants != 1 {
		t.Errorf("the status is %+v", s)
	}
	if s := wantBoard(t, c, underWay, oldRows...); len(s.Boards) != 2 || s.Boards[1].Title() != "Test GPU, new rules" {
		t.Errorf("the boards are %+v", s.Boards)
	}
	c.Judge(running, 110)
	judge(t, c, 3, "v2", 80)
	wantBoard(t, c, "", "1 second 80 #3", "2 first 110 #1")
	if s := status(t, c, fresh); s.Provisional || s.Note != "" || s.Best.Result.TimeUS != 80 {
		t.Errorf("afterwards the status is %+v", s)
	}
}

func TestJudgingAgainGoesOnAfterARestartAndASecondChange(t *testing.T) {
	t.Parallel()
	c := threeScores(t)
	c.ChangeMatmul("v2")
	judge(t, c, 1, "v2", 0)
	take(t, c, 3, "v2")
	c.Restart()
	wantBoard(t, c, underWay, oldRows...)
	judge(t, c, 2, "v2", 160)
	running := take(t, c, 3, "v2")
	c.ChangeMatmul("v3")
	c.Judge(running, 210)
	for id, us := range []float64{101, 151} {
		judge(t, c, job.ID(id+1), "v3", us)
	}
	last := take(t, c, 3, "v3")
	wantBoard(t, c, underWay, oldRows...)
	c.Judge(last, 201)
	wantBoard(t, c, "", "1 first 101 #1", "2 second 201 #3")
}

func TestAChangeBackKeepsTheOldTimesAndTakesTheNewEntriesAlong(t *testing.T) {
	t.Parallel()
	c := threeScores(t)
	c.ChangeMatmul("v2")
	judge(t, c, 1, "v2", 110)
	judge(t, c, 3, "v2", 210)
	judge(t, c, c.Enter(third), "v2", 50)
	newRows := []string{"1 third 50 #4", "2 first 110 #1", "3 second 210 #3"}
	wantBoard(t, c, "", newRows...)

	if err := c.RemoveChallenge(t.Context(), "matmul"); err != nil {
		t.Fatal(err)
	}
	wantBoard(t, c, underWay, newRows...)
	judge(t, c, 4, c.Config.Catalog.Find("matmul").Version, 150)
	wantBoard(t, c, "", "1 first 100 #1", "2 third 150 #4", "3 second 200 #3")
}

func TestAVerdictUnderTheEarlierVersionIsTakenOverToo(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	c.StartRejudging()
	c.Enter(first)
	c.Enter(second)
	late, failing := c.Take(), c.Take()
	c.ChangeMatmul("v2")
	c.Fail(failing, "the reference crashed")
	judge(t, c, 2, "v2", 200)
	c.Judge(late, 100)
	judge(t, c, 1, "v2", 110)
	wantBoard(t, c, "", "1 first 110 #1", "2 second 200 #2")
}

func TestAnUpgradeOfTheProtocolOrOfABuiltInChallengeIsAChange(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	r := c.Accepted(100)
	r.Protocol--
	c.Plant(c.Enter(first), r)
	c.Restart(func(cfg *contest.Config) { cfg.Device = report.Device{} })
	wantBoard(t, c, underWay, "1 first 100 #1")
	c.Restart(func(cfg *contest.Config) { cfg.Device = contesttest.GPU })
	c.StartRejudging()
	judge(t, c, 1, r.ChallengeVersion, 110)
	wantBoard(t, c, "", "1 first 110 #1")

	c.Restart(func(cfg *contest.Config) { cfg.Catalog.Find("matmul").Version = "next" })
	judge(t, c, 1, "next", 0)
	wantBoard(t, c, "")
}

func TestAnEntryThatKeepsFailingHoldsUpNoBoard(t *testing.T) {
	t.Parallel()
	c := threeScores(t)
	c.ChangeMatmul("v2")
	for range 1 + c.Config.Retry.Tries {
		if lease := c.Take(); lease.Job().Submission == 3 {
			c.Fail(lease, "driver")
		} else {
			c.Judge(lease, 110)
		}
	}
	wantBoard(t, c, "lacks 1 earlier entry", "1 first 110 #1")
	c.Restart()
	judge(t, c, 3, "v2", 210)
	wantBoard(t, c, "", "1 first 110 #1", "2 second 210 #3")
}

func TestTheBoardStaysWhenNothingCanBeJudged(t *testing.T) {
	t.Parallel()
	c := threeScores(t)
	c.ChangeMatmul("broken")
	for range 3 * c.Config.Retry.Tries {
		c.Fail(c.Take(), "the reference crashed")
	}
	c.AwaitLog("the board is not replaced")
	wantBoard(t, c, "a fault of ours has held up", oldRows...)
	c.ChangeMatmul("mended")
	judge(t, c, 1, "mended", 110)
	judge(t, c, 3, "mended", 210)
	wantBoard(t, c, "", "1 first 110 #1", "2 second 210 #3")
}
