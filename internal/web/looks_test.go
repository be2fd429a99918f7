package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/report"
)

// screenshots is the folder for a picture of each page, or "".
var screenshots = os.Getenv("WARPCUP_SCREENSHOTS")

// inspect looks at the open page in light, in dark and on a phone.
func (b *browser) inspect(name string) {
	b.t.Helper()
	faults := string(must(os.ReadFile("testdata/faults.js")))
	for _, look := range b.looks {
		b.show(look)
		for _, fault := range run(b, chromedp.Evaluate[[]string](faults)) {
			b.t.Errorf("%s, %s: %s", name, look.name, fault)
		}
		if screenshots != "" {
			check(b.t, os.MkdirAll(screenshots, 0o755))
			check(b.t, os.WriteFile(filepath.Join(screenshots, name+"-"+look.name+".png"), run(b, chromedp.FullScreenshot(100)), 0o644))
		}
	}
	// The next page is first inspected as it was loaded.
	slices.Reverse(b.looks)
}

func TestEveryPageIsSoundInLightInDarkAndOnAPhone(t *testing.T) {
	t.Parallel()
	s := newSeason(t)
	b := newBrowser(t, s.server.URL, screenshots != "")
	visit := func(name, format string, args ...any) {
		t.Helper()
		b.open(format, args...)
		b.inspect(name)
	}
	visit("home", "/")
	visit("modelled", "/challenges/matmul?board=1")
	visit("standings", "/standings")
	visit("rounds", "/rounds")
	visit("round", "/rounds/spring")
	visit("winners", "/rounds/autumn")
	visit("user", "/users/%d", s.User(s.users[0]).ID)
	visit("login", "/login")
	visit("link", "/login/%s", s.Token(s.users[0], contest.Link))
	visit("failure", "%s", nowhere)
	visit("join", "%s", must(s.Invite(t.Context(), s.chair, "club meeting", 40)).Path())

	b.signIn(s.site, s.users[0])
	visit("challenge", "/challenges/matmul")
	visit("submit", "/submit?challenge=matmul")
	visit("accepted", "/submissions/%d", s.accepted)
	visit("wrong", "/submissions/%d", s.wrong)
	visit("uncompiled", "/submissions/%d", s.uncompiled)
	b.open("/submissions/%d", s.Enter(s.users[0]))
	s.Take().Progress(report.Progress{Stage: report.Running, Done: 2, Total: 5})
	b.awaitText("main", "40 %")
	b.inspect("progress")
	visit("entries", "/submissions")
	b.open("/account")
	b.leave(fill("[name=label]", "laptop"), click("[action='/account/tokens'] button"))
	b.inspect("account")

	b.signIn(s.site, s.chair)
	visit("organiser", "/organiser")
	visit("invitations", "/organiser/invitations")
	visit("round-form", "/organiser/rounds/spring/edit")
	visit("review", "/organiser/rounds/winter")
	visit("finalist", "/organiser/rounds/winter/finalists/%d", s.finalist)
	visit("users", "/organiser/users")
	visit("manage-user", "/organiser/users/%d", s.User(s.users[0]).ID)
	visit("audit", "/organiser/audit")
	s.Enter(s.users[0])
	for range s.Config.Retry.Tries {
		s.Fail(s.Take(), "the judge ended early (signal: killed)")
	}
	visit("status", "/status")
}

func TestANewSiteWithLongNamesAndModelledTimesFitsAPhone(t *testing.T) {
	t.Parallel()
	s := start(t, on(contesttest.CPU))
	b := newBrowser(t, s.server.URL, screenshots != "")
	b.open("/")
	b.inspect("new-home")
	b.signIn(s, s.organiser())
	b.inspect("new-organiser")

	long := s.verified(fmt.Sprintf("%0*d", contest.MaxNameLength, 1))
	s.OpenRound(contest.RoundSpec{})
	id := s.Score(long, 123456)
	s.closeAndPublish("spring")
	must(s.Appoint(t.Context(), contesttest.Organiser, s.User(long).ID, ""))
	b.signIn(s, long)
	for name, path := range map[string]string{
		"board": "/challenges/matmul", "report": fmt.Sprint("/submissions/", id), "entries": "/submissions", "winners": "/rounds/spring",
		"user": fmt.Sprint("/users/", s.User(long).ID), "review": "/organiser/rounds/spring",
	} {
		b.open("%s", path)
		b.awaitText("main", "(modelled)")
		b.inspect("modelled-" + name)
	}
}
