package discord

import (
	"fmt"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/report"
)

func TestShowPagesTheBoardEvenAfterARestart(t *testing.T) {
	s := newScene(t)
	for i := range 11 {
		s.Score(contesttest.Identity(fmt.Sprintf("user%d", i+1)), float64(100+i))
	}
	s.Score(known(first), 500)

	page := s.discord.Run(first, "show", matmul).Reply()
	wantText(t, page, "` 1` **user1** · 100.0 µs · 20.0 TFLOP/s · 50.0 % of cuBLAS", "`10` **user10**",
		"**first**, you are rank 12 of 12 with 500.0 µs", "Page 1 of 2 · 12 contestants · Test GPU")
	wantNoText(t, page.String(), "user11", "[ Previous ]", "shared rank", "tied")
	if page.Private {
		t.Error("the board is private")
	}

	s.restart()
	turned := s.discord.Press(first, page, "Next")
	wantText(t, turned.Reply(), "`11` **user11**", "`12` **first**", "Page 2 of 2")
	wantText(t, s.discord.Press(first, turned.Reply(), "Previous").Reply(), "Page 1 of 2")

	copied := s.discord.Press(second, page, "Next")
	wantText(t, copied.Reply(), "Page 2 of 2", "**second**, you have no time")
	if !turned.InPlace() || copied.InPlace() || !copied.Reply().Private {
		t.Error("the owner should turn the page, and anyone else get a private copy")
	}
}

func TestShowMarksSharedRanks(t *testing.T) {
	s := newScene(t)
	s.Score(known(first), 100.4)
	s.Score(known(second), 100)
	for i := range 7 {
		s.Score(contesttest.Identity(fmt.Sprintf("user%d", i+3)), float64(110+i))
	}
	for _, name := range []string{"user10", "user11", "user12"} {
		s.Score(contesttest.Identity(name), 200)
	}
	page := s.discord.Run(second, "show", matmul).Reply()
	wantText(t, page, "` =1` **first** · 100.4 µs", "` =1` **second** · 100.0 µs", "`  3` **user3**", "`=10` **user10**",
		"= marks a shared rank: times within 0.5 % (or 0.1 µs)", "you are rank 1 of 12 with 100.0 µs (tied with 1 other).")
	wantText(t, s.discord.Press(second, page, "Next").Reply(), "`=10` **user11**", "`=10` **user12**", "= marks a shared rank")
	wantText(t, s.discord.Run(second, "show").Reply(),
		"**first** and 1 other share the lead; the fastest time is 100.0 µs. You are rank 1 of 12 (tied with 1 other).")
}

func TestShowKeepsDevicesApartAndLabelsModelledTimes(t *testing.T) {
	s := newScene(t, func(cfg *contest.Config) { cfg.Device = contesttest.CPU })
	s.Score(known(first), 100)
	s.restart(func(cfg *contest.Config) { cfg.Device = contesttest.GPU })
	empty := s.discord.Run(first, "show", matmul).Reply()
	wantText(t, empty, "No time is on this board yet", "Test GPU")
	earlier := s.discord.Press(first, empty, "Test CPU").Reply()
	wantText(t, earlier, "100.0 µs (modelled)", "rank 1 of 1")
	wantText(t, s.discord.Press(first, earlier, "Test GPU").Reply(), "No time is on this board yet")

	s.restart(func(cfg *contest.Config) { cfg.Device = report.Device{} })
	wantText(t, s.discord.Run(first, "show", matmul).Reply(), "No time is on this board yet", "Test GPU")
	wantText(t, s.submit(first).Reply(), "Place 1", "no device")
}

// manyChallenges leaves matmul, and adds 30 whose organiser's words are long and full of markup.
func manyChallenges(cfg *contest.Config) {
	cfg.Catalog = challenge.Catalog{cfg.Catalog.Find("matmul")}
	for i := range 30 {
		c := *cfg.Catalog[0]
		c.Name = fmt.Sprintf("scan-%02d-%s", i, strings.Repeat("_", 32))
		c.Title, c.Summary = strings.Repeat("**Matmul**\n😀", 50), strings.Repeat("[sum](https://example.org) @everyone ", 500)
		cfg.Catalog = append(cfg.Catalog, &c)
	}
}

func TestTheLongestListsFitAMessage(t *testing.T) {
	s := newScene(t, manyChallenges)
	long := discordtest.UserNamed(strings.Repeat("_", 32))
	for _, c := range s.Config.Catalog[:pageSize+1] {
		for _, who := range []contest.Identity{known(long), contesttest.Identity(strings.Repeat("*", 32))} {
			request := contesttest.Request(who)
			request.File, request.Options.Challenge = strings.Repeat("😀", 100)+".cu", c.Name
			if _, err := s.Submit(t.Context(), request); err != nil {
				t.Fatal(err)
			}
			r := s.Accepted(100)
			r.ChallengeVersion, r.GBs, r.Flagged, r.Baseline.Name = "earlier", 2370, true, strings.Repeat("*", 500)
			s.Plant(s.Take().Job().Submission, r)
		}
	}
	wantText(t, s.discord.Run(long, "show").Reply(), "share the lead", "Being judged again.")
	wantText(t, s.discord.Run(long, "submissions").Reply(), "2370 GB/s", "flagged · earlier rules")
	board := s.discord.Run(long, "show", discordtest.Text("challenge", s.Config.Catalog[1].Name)).Reply()
	wantText(t, board, `\*\*Matmul\*\* 😀`, "being judged again", `2370 GB/s · 50.0 % of \*\*`)
	wantNoText(t, board.String(), "@everyone", "[sum](")
}

func TestShowAloneListsTheChallenges(t *testing.T) {
	s := newScene(t, manyChallenges)
	s.Score(known(second), 100)
	s.Score(known(first), 200)
	list := s.discord.Run(first, "show").Reply()
	wantText(t, list, "`matmul` C = A·B", "**second** leads with 100.0 µs. You are rank 2 of 2.", "No time yet.", "Page 1 of 4")
	wantText(t, s.discord.Press(first, list, "Next").Reply(), "`scan-09-")
}

func TestChallengesAreSuggested(t *testing.T) {
	s := newScene(t, manyChallenges)
	for _, command := range []string{"submit", "show", "submissions"} {
		if got := s.discord.Complete(first, command, "challenge", "MULTIPL"); len(got) != 1 || got[0].Value != "matmul" {
			t.Errorf("/%s suggests %+v", command, got)
		}
	}
	for typed, want := range map[string]int{"": 25, "scan-1": 10, "nothing": 0, "matmul": 25} {
		if got := s.discord.Complete(first, "show", "challenge", typed); len(got) != want {
			t.Errorf("%q has %d suggestions, want %d", typed, len(got), want)
		}
	}
	own := *s.Config.Catalog[0]
	own.Name = "sum-of-matmul"
	if err := s.AddChallenge(t.Context(), &own); err != nil {
		t.Fatal(err)
	}
	if got := s.discord.Complete(first, "submit", "challenge", "s"); len(got) != maxChoices || got[0].Value == "matmul" {
		t.Errorf("names that start with what was typed should come first: %+v", got)
	}
	if got := s.discord.Complete(first, "submit", "challenge", "sum"); len(got) != 1 || got[0].Value != own.Name {
		t.Errorf("a challenge that was just added is suggested as %+v", got)
	}
}

func TestSubmissionsListsOnlyTheCallersOwn(t *testing.T) {
	s := newScene(t)
	wantText(t, s.discord.Run(first, "submissions").Reply(), "None yet")
	s.Score(known(second), 777)
	for i := range 10 {
		s.Score(known(first), float64(100+i))
	}
	s.Enter(known(first))
	s.Finish(s.Take(), s.Report(report.CompileError))
	s.Enter(known(first))

	page := s.discord.Run(first, "submissions", matmul).Reply()
	wantText(t, page, "`13` **Waiting**", "`12` **Compile error**", "`11` **Accepted** · 109.0 µs", "Page 1 of 2 · 12 submissions")
	last := s.discord.Press(first, page, "Next").Reply()
	wantText(t, last, "`2` **Accepted** · 100.0 µs", "Your submissions to matmul")
	wantNoText(t, last.String(), "777")
	if !page.Private || !last.Private {
		t.Error("the list is public")
	}
}

func TestWhatIsUnknownIsRefusedInPrivate(t *testing.T) {
	s := newScene(t)
	for _, command := range []string{"show", "submissions"} {
		reply := s.discord.Run(first, command, discordtest.Text("challenge", "matmull")).Reply()
		wantText(t, reply, `no challenge "matmull"`, "choose one of: ", "matmul, ")
		if !reply.Private {
			t.Errorf("/%s refused in public", command)
		}
	}
	for _, id := range []string{"old", "rounds:" + first.ID + ":1:0:", "standings:x:1:0:matmul"} {
		old := discordtest.Message{Buttons: []discordtest.Button{{Label: "Old", CustomID: id}}}
		wantText(t, s.discord.Press(first, old, "Old").Reply(), "out of date")
	}
}
