package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/web"
)

// inspect looks at the open page in light, in dark and on a phone. With WARPCUP_SCREENSHOTS=DIR it saves pictures.
func (b *browser) inspect(name string) {
	b.t.Helper()
	faults := string(must(os.ReadFile("testdata/faults.js")))
	for _, look := range []struct {
		name, scheme  string
		width, height int64
	}{{"light", "light", 1360, 900}, {"dark", "dark", 1360, 900}, {"phone", "dark", 390, 844}} {
		b.prefer(look.scheme)
		b.do(chromedp.EmulateViewport(look.width, look.height))
		for _, fault := range run(b, chromedp.Evaluate[[]string](faults)) {
			b.t.Errorf("%s, %s: %s", name, look.name, fault)
		}
		if dir := os.Getenv("WARPCUP_SCREENSHOTS"); dir != "" {
			check(b.t, os.MkdirAll(dir, 0o755))
			check(b.t, os.WriteFile(filepath.Join(dir, name+"-"+look.name+".png"), run(b, chromedp.FullScreenshot(100)), 0o644))
		}
	}
}

func TestEveryPageIsSoundInLightInDarkAndOnAPhone(t *testing.T) {
	t.Parallel()
	s := newSeason(t)
	b := newBrowser(t, s.server.URL)
	look := func(name, format string, args ...any) {
		t.Helper()
		b.open(format, args...)
		b.inspect(name)
	}
	look("home", "/")
	look("modelled", "/challenges/matmul?board=1")
	look("standings", "/standings")
	look("rounds", "/rounds")
	look("round", "/rounds/spring")
	look("winners", "/rounds/autumn")
	look("user", "/users/%d", s.User(s.users[0]).ID)
	look("login", "/login")
	look("link", "/login/%s", s.Token(s.users[0], contest.Link))
	look("failure", "%s", nowhere)
	look("join", "%s", must(s.Invite(t.Context(), s.chair, "club meeting", 40)).Path())

	b.signIn(s.site, s.users[0])
	look("challenge", "/challenges/matmul")
	look("submit", "/submit?challenge=matmul")
	look("accepted", "/submissions/%d", s.accepted)
	look("wrong", "/submissions/%d", s.wrong)
	look("uncompiled", "/submissions/%d", s.uncompiled)
	b.open("/submissions/%d", s.Enter(s.users[0]))
	s.Take().Progress(report.Progress{Stage: report.Running, Done: 2, Total: 5})
	b.awaitText("main", "40 %")
	b.inspect("progress")
	look("entries", "/submissions")
	b.open("/account")
	b.leave(fill("[name=label]", "laptop"), click("[action='/account/tokens'] button"))
	b.inspect("account")

	b.signIn(s.site, s.chair)
	look("organiser", "/organiser")
	look("invitations", "/organiser/invitations")
	look("round-form", "/organiser/rounds/spring/edit")
	look("review", "/organiser/rounds/winter")
	look("finalist", "/organiser/rounds/winter/finalists/%d", s.finalist)
	look("users", "/organiser/users")
	look("manage-user", "/organiser/users/%d", s.User(s.users[0]).ID)
	look("audit", "/organiser/audit")
	s.Enter(s.users[0])
	for range s.Config.Retry.Tries {
		s.Fail(s.Take(), "the judge ended early (signal: killed)")
	}
	look("status", "/status")
}

func TestANewSiteWithLongNamesAndModelledTimesFitsAPhone(t *testing.T) {
	t.Parallel()
	s := serve(t, contesttest.Start(t, on(contesttest.CPU)), web.Config{})
	b := newBrowser(t, s.server.URL)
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
