package contest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
)

func TestARemovedChallengeIsClosedAndLosesNothing(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	own := *c.Config.Catalog.Find("matmul")
	own.Name = "home-made"
	if err := c.AddChallenge(t.Context(), &own); err != nil {
		t.Fatal(err)
	}
	request := contesttest.Request(first)
	request.File = "home_made.cu"
	if _, err := c.Submit(t.Context(), request); err != nil {
		t.Fatal(err)
	}
	if err := c.RemoveChallenge(t.Context(), own.Name); err != nil {
		t.Fatal(err)
	}
	c.Restart()

	c.Judge(c.Take(), 100)
	s, err := c.Standings(t.Context(), contest.StandingsQuery{Challenge: own.Name, Caller: first})
	if wantRows(t, s, "1 first 100 #1"); err != nil || !s.Closed || !strings.Contains(status(t, c, 1).Note, "closed") {
		t.Errorf("the board is %+v, %v", s, err)
	}
	request.Key = "again"
	_, err = c.Submit(t.Context(), request)
	wantRefusal(t, err, "home-made is closed")
	request.Options.Challenge = "unknown"
	if _, err := c.Submit(t.Context(), request); !contest.Refused(err) || strings.Contains(err.Error(), own.Name) {
		t.Errorf("an unknown challenge gives %v", err)
	}
	if slices.Contains(c.Open().Names(), own.Name) || len(c.AddedChallenges()) > 0 {
		t.Error("it is still offered")
	}
}

func TestANameThatContestantsCouldNotTellFromAnotherIsRefused(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	own := *c.Config.Catalog.Find("matmul")
	own.Name = "MatMul"
	if err := c.AddChallenge(t.Context(), &own); err == nil || !strings.Contains(err.Error(), "MatMul from matmul") {
		t.Errorf("got %v", err)
	}
}
