package web_test

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/job"
)

// act sends the form of an act that the page offers, and returns the page that follows.
func (v *visitor) act(page, name, reason string) reply {
	v.site.t.Helper()
	path := v.get("%s", page).ok().find(`(?s)<details class="act" id="` + name + `".*?action="([^"]+)"`)
	return v.post(path, "act", name, "reason", reason).follow().ok()
}

func TestAnOrganiserGoesFromANewRoundToItsWinners(t *testing.T) {
	s := start(t)
	const review = "/organiser/rounds/spring"
	chair, public := s.anonymous(), s.anonymous()
	chair.post(must(s.OrganiserLink(t.Context())).Path()).follow().ok("Invite your contestants", "Set a round")
	form := []string{
		"name", "spring", "title", "Spring Cup", "challenge", "matmul", "device", "Test GPU", "zone", "Europe/Berlin",
		"opens", "now", "closes", "2h", "freeze", "30m", "prizes", "matmul: a GPU, a mug\r\n", "beat", "matmul=500us",
	}
	chair.post("/organiser/rounds/new", form...).follow().ok("The round is created", "Open now", "Spring Cup", "to beat: 500.0 µs")

	invitation := chair.post("/organiser/invitations", "uses", "3").secret()
	entries := map[string]contest.Details{}
	for i, name := range []string{"first", "second", "third"} {
		v := s.anonymous()
		v.post(invitation, "name", name).want(http.StatusSeeOther)
		entries[name] = v.submit("source", contesttest.Source+"// by "+name).taken()
		s.Judge(s.Take(), float64(100+10*i))
	}
	late := contesttest.Identity("fourth")
	s.Score(late, 105)
	public.get("/rounds/spring").ok("a GPU", "a mug", "first", "second", "third", "Time to beat", "500.0 µs").lacks("fourth")
	chair.post(review, "act", "publish").want(http.StatusUnprocessableEntity)

	chair.act(review, "close", "").ok("The round is closed")
	s.HoldFinal(map[job.ID]float64{entries["third"].ID: 90})
	s.AwaitReview("spring")
	page := chair.get(review).
		ok("third", "90.00 µs", "120.0 µs on the board", "first", "second", "fourth", "is not verified", "if you publish")
	finalist := page.find(`href="(` + review + `/finalists/\d+)"`)
	chair.get("%s", finalist).ok("third", "Next", "// by third", "// by ")
	public.get("/rounds/spring/winners.csv").want(http.StatusNotFound)

	chair.act(finalist, "disqualify", "a copy").ok("It is disqualified", "a copy")
	chair.act(fmt.Sprint("/organiser/users/", s.User(late).ID), "verify", "").ok("They are verified")
	s.HoldFinal(nil)
	s.AwaitReview("spring")
	chair.act(review, "publish", "").ok("The winners are published", "Winners as CSV", "Published winners")
	public.get("/rounds/spring").ok("Winners published", "first", "a GPU", "fourth", "a mug").lacks("third")
	public.get("/users/%d", entries["first"].User).ok("Prizes", "Spring Cup", "a GPU")

	for v, verification := range map[*visitor]string{public: "", chair: "verified by an organiser"} {
		file := v.get("/rounds/spring/winners.csv").ok()
		rows := must(csv.NewReader(strings.NewReader(file.body)).ReadAll())
		if len(rows) != 3 || !slices.Equal(rows[2][:5], []string{"spring", "matmul", "2", "a mug", "fourth"}) || rows[2][13] != verification {
			t.Errorf("the CSV is %q", rows)
		}
		if got := file.header.Get("Content-Disposition"); got != "attachment; filename=spring-winners.csv" {
			t.Errorf("the CSV comes as %s", got)
		}
	}
	chair.get("/organiser/audit").ok("publish", "verify", "disqualify", "a copy", "close", "invite", "create")

	chair.act(review, "retract", "a complaint").ok("The winners are retracted")
	public.get("/rounds/spring/winners.csv").want(http.StatusNotFound)
	chair.act(review, "measure", "a disturbance").ok("will be measured again")
	chair.act(review, "delete", "a trial").ok("The round is deleted")
	public.get("/rounds/spring").want(http.StatusNotFound)
}

func TestTheRoundsFormKeepsWhatWasTypedAndWhatWasSaved(t *testing.T) {
	s := start(t)
	chair := s.as(s.organiser())
	chair.post("/organiser/rounds/new", "name", "spring", "challenge", "scan", "closes", "2h",
		"zone", "Mars/Olympus", "prizes", "scan: a mug").
		want(http.StatusUnprocessableEntity, "Mars/Olympus", `value="spring"`, `value="scan" checked`, "scan: a mug")
	chair.post("/organiser/rounds/new", "name", "spring", "closes", "2h", "zone", "UTC").want(http.StatusUnprocessableEntity, "challenge")

	before := s.OpenRound(contest.RoundSpec{
		Title: "Spring Cup", Hidden: "scan, unwritten", Opens: "1d", Closes: "7d", Freeze: "1h", Zone: "Asia/Kolkata",
		Prizes: "overall: a GPU, a mug; scan: $50", Beat: "matmul=250.5us",
	})
	const edit = "/organiser/rounds/spring/edit"
	page := chair.get(edit).ok(`value="matmul" checked`, `value="scan" checked`, `value="unwritten" checked`)
	form := []string{"challenge", "matmul", "challenge", "scan", "challenge", "unwritten"}
	for _, name := range []string{"title", "opens", "closes", "zone", "hidden", "freeze", "beat"} {
		form = append(form, name, page.find(`name="`+name+`" value="([^"]*)"`))
	}
	chair.post(edit, append(form, "prizes", page.find(`(?s)name="prizes"[^>]*>(.*?)<`))...).follow().ok("The round is saved")
	if after := must(s.Round(t.Context(), contesttest.Organiser, "spring")); after.Spec() != before.Spec() {
		t.Errorf("saving the form as it came made\n%+v of\n%+v", after.Spec(), before.Spec())
	}

	chair.post(edit, slices.Concat(form[:4], form[6:14])...).follow().ok("The round is saved")
	if r := must(s.Round(t.Context(), contesttest.Organiser, "spring")).Spec(); r.Hidden+r.Freeze+r.Prizes+r.Beat != "" {
		t.Errorf("emptied fields are kept: %+v", r)
	}
}

func TestEachActOnAUserTakesEffect(t *testing.T) {
	s := start(t)
	who := contest.Identity{Provider: contest.Discord, Subject: discordID, Name: "first"}
	chair, page := s.as(s.organiser()), fmt.Sprint("/organiser/users/", s.User(who).ID)
	must(s.Register(t.Context(), contest.UnixAccount{Realm: "local", UID: 1000, Name: "login"}, discordID))
	chair.get("/organiser/users?q=IRS").ok("1 user", page, discordID)
	chair.post(page, "act", "ban").want(http.StatusUnprocessableEntity, "reason", `id="ban" open`)
	chair.post(page, "act", "unheard-of").want(http.StatusUnprocessableEntity)
	for _, c := range []struct {
		act                         string
		verified, organiser, banned bool
	}{
		{"unregister", false, false, false}, {"verify", true, false, false}, {"appoint", true, true, false}, {"dismiss", true, false, false},
		{"ban", false, false, true}, {"unban", true, false, false}, {"revoke", false, false, false},
	} {
		chair.act(page, c.act, "a test")
		if a := s.User(who); a.Verified() != c.verified || a.Organiser != c.organiser || a.Banned != c.banned {
			t.Errorf("after %s the account is %#v", c.act, a)
		}
	}
	s.anonymous().post(chair.post(page, "act", "link").secret()).follow().ok("Account of first")
}

func TestAnOrganiserPausesAndRejudges(t *testing.T) {
	s := start(t)
	s.StartRejudging()
	chair, public := s.as(s.organiser()), s.anonymous()
	page := fmt.Sprint("/submissions/", s.Score(s.verified("first"), 100))
	chair.act("/organiser", "pause", "a new driver")
	public.get("/").ok("Submissions are paused: a new driver")
	chair.act("/organiser", "resume", "")
	public.get("/").ok().lacks("paused")

	chair.act(page, "rejudge", "a disturbance")
	s.Judge(s.Take(), 80)
	public.get("/challenges/matmul").ok("80.00 µs")
	chair.post("/organiser/rejudge", "challenge", "matmul", "reason", "a new driver").follow().ok("1 submission will be judged again")
	s.Judge(s.Take(), 70)
	chair.act(page, "disqualify", "a copy")
	public.get("%s", page).want(http.StatusNotFound)
	chair.act(page, "reinstate", "no copy")
	public.get("/challenges/matmul").ok("70.00 µs")
}

func TestALongBoardIsPagedAndKeepsTheOwnRow(t *testing.T) {
	t.Parallel()
	s := start(t, func(cfg *contest.Config) { cfg.Tick = time.Hour })
	var users []contest.Identity
	for i := range 52 {
		users = append(users, s.verified(fmt.Sprintf("user %02d", i+1)))
		s.Score(users[i], float64(100+10*i))
	}
	leader, last := s.as(users[0]), s.as(users[51])
	last.get("/challenges/matmul").ok("user 25", `class="own"`, "user 52", "Page 1 of 3", `/challenges/matmul?page=2`).lacks("user 26")
	leader.get("/challenges/matmul?page=99").ok("<tbody>", `class="own"`, "user 01", "user 51", "Page 3 of 3").lacks("user 50")
	last.get("/standings?page=-1").ok("user 50", `class="own"`, "user 52", "Page 1 of 2").lacks("user 51")
	leader.get("/standings?page=2").ok(`class="own"`, "user 01", "user 51").lacks("user 50")
	for _, path := range []string{
		"/users/-1", "/users/99999999999999999999", "/submissions/x", "/challenges/matmul?board=9", "/static/x.css",
	} {
		leader.get("%s", path).want(http.StatusNotFound)
	}
}

func TestARoundsScheduleMarksWhatIsPast(t *testing.T) {
	s := start(t)
	s.OpenRound(contest.RoundSpec{Opens: "1h", Closes: "2h", Freeze: "1h"})
	for _, want := range []string{"", "Opening", "Opening Freeze", "Opening Freeze Close"} {
		var past []string
		for _, item := range strings.Split(s.anonymous().get("/rounds/spring").ok().body, `<li class="past">`)[1:] {
			past = append(past, strings.Fields(item)[0])
		}
		if got := strings.Join(past, " "); got != want {
			t.Errorf("%q is past; want %q", got, want)
		}
		s.Clock.Advance(61 * time.Minute)
	}
}
