package discord

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
)

// reachable returns all that the messages hold, links and button ids included, and all that their buttons lead to.
func (s *scene) reachable(u discordtest.User, messages ...discordtest.Message) string {
	s.t.Helper()
	var all strings.Builder
	pressed := map[string]bool{}
	for i := 0; i < len(messages); i++ {
		m := messages[i]
		fmt.Fprintln(&all, m.Embeds, m.Buttons, m.Files)
		for _, b := range m.Buttons {
			if !b.Disabled && !pressed[b.CustomID] {
				pressed[b.CustomID] = true
				next := s.discord.Press(u, m, b.Label).Reply()
				wantNoText(s.t, next.Title(), failure)
				messages = append(messages, next)
			}
		}
	}
	return all.String()
}

// shown is all that /show gives a user, with a round named spring that holds matmul.
func (s *scene) shown(u discordtest.User) string {
	s.t.Helper()
	return s.reachable(u, s.run(u, "show"), s.run(u, "show", matmul), s.run(u, "show", spring))
}

func TestAFreezeHidesRanksEverywhere(t *testing.T) {
	s := newAnnouncing(t)
	s.OpenRound(contest.RoundSpec{Freeze: "10m"})
	s.wantNews("spring has opened")
	s.Verified(known(third))
	wantText(t, s.enter(first, 200), "Rank 1 of 1")
	s.discord.Posts(1)
	straddling := s.submit(second)
	straddling.AwaitText("in the queue")
	s.Clock.Advance(55 * time.Minute)
	s.Judge(s.Take(), 150)

	for _, verdict := range []discordtest.Message{straddling.AwaitText("Accepted"), s.enter(third, 77), s.run(third, "submission", id(3))} {
		wantText(t, verdict, "Time: ", "Ranks are frozen")
		wantNoText(t, verdict.String(), "Rank 1", "personal best")
	}
	news := s.wantNews("spring has opened", "New leader", "The ranks of spring are frozen")
	for _, u := range []discordtest.User{first, manager} {
		wantNoText(t, s.shown(u)+s.reachable(u, news...), "third", "77.0")
	}
	own := s.run(third, "show", matmul)
	wantText(t, own, "` 1` **second**", "Ranks are frozen", "you have no time on this board")
	wantText(t, s.run(first, "submission", id(3)), "there is no submission 3")

	s.organise("round close", spring)
	s.HoldFinal(nil)
	s.AwaitReview("spring")
	wantNoText(t, s.shown(first), "third")
	s.organise("round publish", spring)
	wantText(t, s.run(first, "show", matmul, spring), "` 1` **third** · 77.00 µs")
	s.bot.Stop()
	if posts := s.discord.Posts(1); len(posts) != 1 {
		t.Errorf("the channel has %q", posts)
	}
}

func TestAHiddenChallengeIsNowhereUntilItsRoundOpens(t *testing.T) {
	s := newAnnouncing(t)
	hidden := text("challenge", "histogram")
	wantText(t, s.organise("round create", text("name", "spring"), text("opens", "1h"), text("closes", "1h"), text("challenges", "matmul"),
		text("hidden", "histogram"), text("prizes", "each: a mug"), text("beat", "histogram=9us")), "`histogram`, hidden until the round opens")
	wantText(t, s.enter(manager, 100, hidden), "histogram", "Rank 1 of 1")
	wantText(t, s.run(manager, "challenge", text("name", "histogram")), "histogram.cu")

	suggested := func(u discordtest.User, command, option string) string {
		return fmt.Sprint(s.discord.Complete(u, command, option, ""), s.discord.Complete(u, command, option, "HIST"))
	}
	for command, option := range map[string]string{
		"submit": "challenge", "test": "challenge", "submissions": "challenge", "challenge": "name", "organiser rejudge": "challenge",
	} {
		wantNoText(t, suggested(first, command, option), "histogram")
		if !strings.Contains(suggested(manager, command, option), "histogram") {
			t.Errorf("/%s does not offer it to an organiser", command)
		}
	}
	// The channel sees /show, whoever runs it.
	for _, u := range []discordtest.User{first, manager} {
		all := s.shown(u) + suggested(u, "show", "challenge") + suggested(u, "show", "round")
		if wantNoText(t, strings.ToLower(all), "histogram", "9.0"); !strings.Contains(all, "1 hidden challenge") {
			t.Errorf("the round does not say that it has one:\n%s", all)
		}
	}
	// Its name gets the answer of one that does not exist.
	for _, ask := range []func(name string) discordtest.Message{
		func(name string) discordtest.Message { return s.run(manager, "show", text("challenge", name)) },
		func(name string) discordtest.Message { return s.run(first, "show", text("challenge", name), spring) },
		func(name string) discordtest.Message { return s.run(first, "challenge", text("name", name)) },
		func(name string) discordtest.Message { return s.run(first, "submissions", text("challenge", name)) },
		func(name string) discordtest.Message { return s.submit(first, text("challenge", name)).Reply() },
	} {
		got, absent := ask("histogram").String(), ask("histogrom").String()
		if got != strings.ReplaceAll(absent, "histogrom", "histogram") || strings.Contains(absent, "histogram") {
			t.Errorf("a hidden challenge gets\n%s\nand an absent one\n%s", got, absent)
		}
	}
	wantText(t, s.run(first, "submission", id(1)), "there is no submission 1")
	s.wantNews()

	s.Clock.Advance(time.Hour)
	wantText(t, s.wantNews("spring has opened")[0], "`histogram`, to beat: 9.0", "`histogram` 1st: a mug")
	wantText(t, s.run(first, "show", hidden), "No time is on this board yet")
	if posts := s.discord.Posts(0); len(posts) > 0 {
		t.Errorf("the channel has %q", posts)
	}
}

func TestASourceIsForItsAuthorUntilItsRoundCloses(t *testing.T) {
	s := newHome(t)
	request := contesttest.Request(known(first))
	request.File, request.Data = "trick.cu", []byte(contesttest.Source+"// my trick\n")
	enter := func(us float64) {
		t.Helper()
		request.Key = ""
		if _, err := s.Submit(t.Context(), request); err != nil {
			t.Fatal(err)
		}
		r := s.Accepted(us)
		r.File, r.Log = request.File, "a warning about the trick"
		s.Finish(s.Take(), r)
	}
	readable := func(u discordtest.User) {
		t.Helper()
		m := s.run(u, "submission", id(1))
		if attached(m, "submission-1.cu") != string(request.Data) || !strings.Contains(attached(m, "report.json"), `"verdict": "accepted"`) {
			t.Errorf("%s gets no source and report in:\n%s", u.Name, m)
		}
		wantText(t, m, "a warning about the trick", "Submission 1 by first")
		if own := strings.Contains(m.String(), "Rank 1"); own != (u == first) {
			t.Errorf("%s is told:\n%s", u.Name, m)
		}
	}
	withheld := func(why string) {
		t.Helper()
		m := s.run(second, "submission", id(1))
		wantText(t, m, "100.0 µs", why)
		wantNoText(t, s.reachable(second, m), "trick", "__global__")
		readable(first)
		readable(manager)
	}
	enter(100)
	request.Test = true
	enter(90)
	withheld("private until a round has held it")
	s.OpenRound(contest.RoundSpec{})
	withheld("private until the round spring closes")
	s.organise("round close", spring)
	readable(second)
	wantText(t, s.run(second, "submission", id(2)), "there is no submission 2")
	wantText(t, s.run(second, "submission", id(99)), "there is no submission 99")
	if err := s.KeepSourcesPrivate(t.Context(), known(first), true); err != nil {
		t.Fatal(err)
	}
	withheld("keeps their sources private")

	waiting := s.run(first, "submission", id(s.Enter(known(first))))
	wantText(t, waiting, "Place 1 in the queue", "attached: submission-3.cu")
}

func TestLoginGivesItsSecretsInThePrivateReplyAlone(t *testing.T) {
	s := newAnnouncing(t)
	i := s.discord.Run(first, "login")
	reply := i.Reply().String()
	secrets := regexp.MustCompile(`(?s)\(https://cup.example.org/login/(\w+)\).*WARPCUP_TOKEN=(\w+)\n.* --server https://cup.example.org\n`).
		FindStringSubmatch(reply)
	if secrets == nil {
		t.Fatalf("there is no link and token in:\n%s", reply)
	}
	for kind, secret := range map[contest.TokenKind]string{contest.Link: secrets[1], contest.APIToken: secrets[2]} {
		if a, err := s.Authenticate(t.Context(), kind, secret); err != nil || a.DiscordID != first.ID || a.Organiser {
			t.Errorf("the %s is that of %+v, %v", kind, a, err)
		}
	}
	for _, m := range i.Versions() {
		if !m.Private {
			t.Errorf("the channel sees %s", m)
		}
	}
	i.Redeliver()
	if tokens, err := s.Tokens(t.Context(), known(first), s.User(known(first)).ID); err != nil || len(tokens) != 2 {
		t.Errorf("one command made %d tokens: %v", len(tokens), err)
	}
	wantText(t, s.run(manager, "login"), "name yourself in /organiser appoint")

	// A reply that cannot be given goes no other way.
	s.discord.Inject(discordtest.EditReply, discordtest.Forbidden())
	s.discord.Run(first, "login")
	s.awaitLog("Missing Permissions")
	s.bot.Stop()
	if posts := s.discord.Requests(discordtest.PostMessage, 1); posts != 1 {
		t.Errorf("%d messages followed the channel's trial", posts-1)
	}
	wantNoText(t, s.log.String()+s.Log.String(), "wcup_")
}
