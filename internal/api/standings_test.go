package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/api"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
)

const board = "/challenges/matmul/standings"

// ranks checks a board's rows, each as "RANK USER TIME".
func (a answer) ranks(want ...string) {
	a.t.Helper()
	var got []string
	for _, row := range as[api.Standings](a.is(200)).Standings {
		rank := "-"
		if row.Rank != nil {
			rank = fmt.Sprint(*row.Rank)
		}
		got = append(got, fmt.Sprintf("%s %s %g", rank, row.User, *row.TimeUS))
	}
	if !slices.Equal(got, want) {
		a.t.Errorf("the board has %q; want %q", got, want)
	}
}

func TestAnUnverifiedUserIsShownOnlyToThemselves(t *testing.T) {
	c := start(t)
	first, second := c.Verified(contesttest.Identity("first")), contesttest.Identity("second")
	c.Score(first, 300)
	c.Score(second, 200)
	own := c.apiToken(second)
	c.get("", board).ranks("1 first 300")
	c.get(c.apiToken(first), board+"?unfiltered=true").ranks("1 first 300")
	c.get(own, board).ranks("- second 200", "1 first 300")
	for _, path := range []string{board, "/standings", "/challenges", "/me", "/submissions/2"} {
		c.get(own, path).is(200, `"unverified":"You are not verified`, "ask an organiser")
	}
	c.get(own, "/challenges").is(200, `"leader":{"rank":1,"tied_with":0,"id":1,`, `"own":{"rank":null,"tied_with":0,"id":2,`)

	c.Verified(second)
	c.get("", board).ranks("1 second 200", "2 first 300")
	c.get("", "/standings").is(200, `{"rank":1,"tied_with":0,"user":"second","user_id":2,"score":1,`)
	c.get("", "/users/2").is(200, `"bests":[{"rank":1,"tied_with":0,"id":2,`, `"contestants":2`)
}

func TestAFreezeHidesLaterEntriesEverywhere(t *testing.T) {
	c := start(t)
	first, second := c.Verified(contesttest.Identity("first")), c.Verified(contesttest.Identity("second"))
	c.OpenRound(contest.RoundSpec{Freeze: "30m", Beat: "matmul=1ms"})
	c.Score(first, 300)
	c.Score(second, 400)
	c.Clock.Advance(40 * time.Minute)
	c.Score(second, 123.25)
	for _, path := range []string{
		board, board + "?round=all-time&unfiltered=true", "/challenges/matmul/records", "/challenges",
		"/users/2", "/submissions/2", "/submissions/3",
	} {
		if a := c.get(c.apiToken(first), path); strings.Contains(a.body, "123.25") {
			t.Errorf("%s shows the time: %s", path, a.body)
		}
	}
	c.get(c.apiToken(second), "/users/2").is(200, `"bests":[{"rank":2,`, `"frozen":true`)
	c.get(c.apiToken(second), "/challenges").is(200, `"leader":{"rank":1,"tied_with":0,"id":1,`, `"own":{"rank":2,`)
	c.get("", "/standings").is(200, `"totals":[{"rank":1,"tied_with":0,"user":"first"`, `"score":0.75`, `"note":`)
	c.get(c.apiToken(second), board).is(200, `"round":"spring","beat_us":1000,"frozen_since":"2`).ranks("1 first 300", "2 second 400")
	own := as[api.Details](c.get(c.apiToken(second), "/submissions/3").is(200))
	if *own.TimeUS != 123.25 || own.Best != nil || own.Note == "" {
		t.Errorf("the author is told %+v", own)
	}
	_, err := c.Appoint(t.Context(), contesttest.Organiser, 1, "to run it")
	must(t, err)
	c.get(c.apiToken(first), board).ranks("1 first 300", "2 second 400")
	c.get(c.apiToken(first), board+"?unfiltered=true").ranks("1 second 123.25", "2 first 300")
}

func TestEachDeviceHasABoardAndModelledTimesSaySo(t *testing.T) {
	c := start(t, func(cfg *contest.Config) { cfg.Device = contesttest.CPU })
	first := c.Verified(contesttest.Identity("first"))
	c.Score(first, 300)
	for _, path := range []string{board, "/standings", "/challenges", "/challenges/matmul/records", "/users/1", "/submissions/1"} {
		if a := c.get("", path).is(200, `"modelled":true`); strings.Contains(a.body, `"modelled":false`) {
			t.Errorf("%s has a time with no label: %s", path, a.body)
		}
	}
	c.Restart(func(cfg *contest.Config) { cfg.Device = contesttest.GPU })
	c.serve()
	c.Score(first, 100)
	onGPU := c.get("", board).is(200, `"modelled":false`, `"baseline":{"name":"cuBLAS","time_us":50,"share":0.5}`)
	onGPU.ranks("1 first 100")
	other := as[api.Standings](onGPU).Boards[1]
	if other.Device != contesttest.CPU || !other.Modelled {
		t.Errorf("the other board is %+v", other)
	}
	c.get("", fmt.Sprint(board, "?board=", *other.ID)).ranks("1 first 300")
}

func TestAPublishedRoundGivesItsWinnersAndOpensSources(t *testing.T) {
	c := start(t)
	first := c.Verified(contest.Identity{Provider: contest.Discord, Subject: winnersDiscordID, Name: "=first"})
	c.OpenRound(contest.RoundSpec{Prizes: "matmul: a mug"})
	c.Score(first, 300)
	c.get("", "/rounds/spring/winners").is(404, "not published")
	c.get("", "/submissions/1/source").is(403, "private until the round spring closes")
	if d := as[api.Details](c.get("", "/submissions/1").is(200)); d.Report != nil || d.Options != nil || d.Withheld == "" {
		t.Errorf("a stranger is told %+v", d)
	}
	c.publish()
	const win = `{"round":"spring","challenge":"matmul","place":1,"prize":"a mug","user":"=first","user_id":1,"submission":1,"time_us":300,`
	c.get("", "/rounds/spring").is(200, `"phase":"published"`)
	c.get("", "/rounds/spring/winners").is(200, win)
	c.get("", "/users/1").is(200, win)
	table := c.get("", "/rounds/spring/winners.csv").is(200, "spring,matmul,1,a mug,'=first,1,1,300.000")
	if got := table.header.Get("Content-Disposition"); got != "attachment; filename=spring-winners.csv" {
		t.Errorf("the table comes as %q", got)
	}
	c.get("", "/submissions/1").is(200, `"report":{"verdict":"accepted"`)
	c.get("", "/submissions/1/source").is(200, contesttest.Source)
	must(t, c.KeepSourcesPrivate(t.Context(), first, true))
	c.get("", "/submissions/1/source").is(403, "keeps their sources private")

	_, err := c.Appoint(t.Context(), contesttest.Organiser, 1, "to run it")
	must(t, err)
	c.get(c.apiToken(first), "/rounds/spring/winners").is(200, `"discord_id":"`+winnersDiscordID)
}

func TestAChallengeComesWithItsStatementAndStarter(t *testing.T) {
	c := start(t)
	want, got := c.Open().Find("scan"), as[api.Challenge](c.get("", "/challenges/Scan").is(200))
	if got.Name != "scan" || got.Statement != want.Statement || got.Starter != want.Starter || got.Ranked != want.Ranked.String() {
		t.Errorf("got %+v", got)
	}
}
