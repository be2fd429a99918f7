package contest_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

func standings(t *testing.T, c *contesttest.Competition, q contest.StandingsQuery) contest.Standings {
	t.Helper()
	q.Challenge, q.Caller.Member = "matmul", true
	if q.Page.Size == 0 {
		q.Page.Size = 100
	}
	s, err := c.Standings(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func rowsOf(s contest.Standings) []string {
	var got []string
	for _, row := range s.Rows {
		got = append(got, fmt.Sprintf("%s %s %g #%d", row.RankText(), row.UserName, row.Result.TimeUS, row.ID))
	}
	return got
}

func wantRows(t *testing.T, s contest.Standings, want ...string) {
	t.Helper()
	if got := rowsOf(s); !slices.Equal(got, want) {
		t.Errorf("the board is %q, want %q", got, want)
	}
}

func TestBoardHoldsEachUsersBestFastestFirst(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	c.Score(first, 300)
	c.Score(second, 200)
	c.Score(first, 100)
	c.Score(first, 150)
	c.Score(first, 100)
	c.Enter(third)
	c.Finish(c.Take(), c.Report(report.WrongAnswer))
	wantRows(t, standings(t, c, contest.StandingsQuery{}), "1 first 100 #3", "2 second 200 #2")

	var bests []bool
	for _, s := range slices.Backward(history(t, c, first)) {
		bests = append(bests, s.Result.PersonalBest)
	}
	if want := []bool{true, true, false, false}; !slices.Equal(bests, want) {
		t.Errorf("personal bests are %v, want %v", bests, want)
	}
}

func TestEqualTimesGoToTheEarlierSubmission(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	var leases []job.Lease
	for _, who := range []contest.Identity{second, first, second} {
		c.Enter(who)
		leases = append(leases, c.Take())
	}
	for _, lease := range slices.Backward(leases) {
		c.Finish(lease, c.Accepted(100))
	}
	wantRows(t, standings(t, c, contest.StandingsQuery{}), "=1 second 100 #1", "=1 first 100 #2")
}

func TestATieKeepsItsOrderWhicheverVerdictComesFirst(t *testing.T) {
	t.Parallel()
	entries := []struct {
		who contest.Identity
		us  float64
	}{{second, 130}, {first, 100.4}, {second, 100}, {first, 100.2}, {third, 100.6}, {first, 100.3}}
	for _, order := range [][]int{{0, 1, 2, 3, 4, 5}, {5, 4, 3, 2, 1, 0}, {3, 0, 5, 1, 4, 2}} {
		c := contesttest.Start(t)
		var leases []job.Lease
		for _, e := range entries {
			c.Enter(e.who)
			leases = append(leases, c.Take())
		}
		for _, i := range order {
			c.Finish(leases[i], c.Accepted(entries[i].us))
		}
		wantRows(t, standings(t, c, contest.StandingsQuery{}), "=1 first 100.2 #4", "=1 second 100 #3", "3 third 100.6 #5")
	}
}

func TestATieReachesAcrossPages(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	c.Score(first, 100.4)
	c.Score(second, 100.2)
	id := c.Score(third, 100)
	s := standings(t, c, contest.StandingsQuery{Page: contest.Page{Number: 2, Size: 1}, Caller: third})
	wantRows(t, s, "=1 second 100.2 #2")
	if s.BestUS != 100 || !s.HasTie() {
		t.Errorf("the best time is %g, and a tie is shown: %t", s.BestUS, s.HasTie())
	}
	for _, own := range []*contest.Standing{s.Own, status(t, c, id).Best} {
		if own.Rank != 1 || own.TiedWith != 2 || own.ID != id {
			t.Errorf("the third stands at %+v", own)
		}
	}
}

func TestPagesKeepTheirRanksAndTheCallersOwn(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	c.Score(first, 100)
	c.Score(second, 200)
	c.Score(third, 300)
	for _, number := range []int{2, 99} {
		s := standings(t, c, contest.StandingsQuery{Page: contest.Page{Number: number, Size: 2}, Caller: second})
		wantRows(t, s, "3 third 300 #3")
		if s.Page.Number != 2 || s.Own == nil || s.Own.Rank != 2 || s.BestUS != 100 {
			t.Errorf("page %d gave %+v with own standing %+v", number, s.Page, s.Own)
		}
	}
	if s := standings(t, c, contest.StandingsQuery{Caller: contesttest.Identity("stranger")}); s.Own != nil {
		t.Errorf("a stranger stands at %+v", s.Own)
	}
}

func TestBoardsNeverMix(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	c.Score(first, 300)
	for _, change := range []func(*report.Report){
		func(r *report.Report) { r.Device.Name = "Another GPU" },
		func(r *report.Report) { r.ChallengeVersion = "earlier" },
		func(r *report.Report) { r.Protocol++ },
	} {
		r := c.Accepted(100)
		change(&r)
		c.Plant(c.Enter(first), r)
	}
	s := standings(t, c, contest.StandingsQuery{})
	wantRows(t, s, "1 first 300 #1")
	if len(s.Boards) != 4 {
		t.Fatalf("the boards are %+v, want four", s.Boards)
	}
	for i, board := range s.Boards[1:] {
		wantRows(t, standings(t, c, contest.StandingsQuery{Board: board.ID}), fmt.Sprintf("1 first 100 #%d", 4-i))
		if want := board.Device == contesttest.GPU; board.Outdated != want {
			t.Errorf("%+v: outdated should be %t", board, want)
		}
	}
	_, err := c.Standings(t.Context(), contest.StandingsQuery{Challenge: "matmul", Board: 99})
	wantRefusal(t, err, "no board 99")
}

func TestMainBoardFollowsTheDevice(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t, on(contesttest.CPU))
	c.Score(first, 100)

	c.Restart(on(contesttest.GPU))
	s := standings(t, c, contest.StandingsQuery{})
	wantRows(t, s)
	if s.Board.Device != contesttest.GPU || len(s.Boards) != 2 || s.Boards[1].Device != contesttest.CPU {
		t.Errorf("after a move to the GPU the boards are %+v", s.Boards)
	}
	c.Score(second, 200)

	c.Restart(on(report.Device{}))
	wantRows(t, standings(t, c, contest.StandingsQuery{}), "1 second 200 #2")
}
