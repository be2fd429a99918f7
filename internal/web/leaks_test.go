package web_test

import (
	"fmt"
	"html"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// attributes returns the values that the attributes of these names have in a page.
func attributes(page string, names ...string) (values []string) {
	for _, name := range names {
		for _, rest := range strings.Split(page, name+`="`)[1:] {
			value, _, _ := strings.Cut(rest, `"`)
			values = append(values, html.UnescapeString(value))
		}
	}
	return values
}

// roam returns, by address, all that the visitor can read from the home page and the addresses given, streams included.
func (v *visitor) roam(addresses ...string) map[string]string {
	v.site.t.Helper()
	found := map[string]string{}
	for queue := slices.Concat(addresses, []string{"/"}); len(queue) > 0; queue = queue[1:] {
		address := queue[0]
		if _, known := found[address]; known || strings.HasPrefix(address, "/login?") {
			continue
		}
		r := v.get("%s", address)
		if r.status >= http.StatusInternalServerError {
			r.ok()
		}
		if r.header.Get("Content-Type") == "text/event-stream" {
			w := v.watch("%s", address)
			w.until("open", "")
			r.body = w.next().data
			check(v.site.t, w.body.Close())
		}
		found[address] = r.body
		for _, link := range attributes(r.body, "href", "data-live") {
			if onward, _, _ := strings.Cut(link, "#"); strings.HasPrefix(onward, "/") {
				queue = append(queue, onward)
			}
		}
	}
	return found
}

// holders returns the addresses whose text has the part.
func holders(texts map[string]string, part string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(texts)), func(address string) bool { return !strings.Contains(texts[address], part) })
}

// fewChallenges keeps a site small enough to be read whole.
func fewChallenges(cfg *contest.Config) {
	cfg.Catalog = append(cfg.Catalog[:0:0], cfg.Catalog.Find("matmul"), cfg.Catalog.Find("reduce"), cfg.Catalog.Find("scan"))
}

// tell submits an entry, with a word in its source and in each part of its report that could quote that. A time of 0 rejects it.
func (s *site) tell(who contest.Identity, challenge, word string, us float64, changes ...func(*contest.Request)) job.ID {
	request := contest.Request{From: who, File: "entry.cu", Data: []byte(contesttest.Source + "// " + word)}
	request.Options = entry.Options{Challenge: challenge}
	for _, change := range changes {
		change(&request)
	}
	receipt, lease, r := must(s.Submit(s.t.Context(), request)), s.Take(), s.Report(report.WrongAnswer)
	if us > 0 {
		r = s.Accepted(us)
	}
	r.Challenge, r.ChallengeVersion = challenge, lease.Job().Challenge.Version
	r.PTX, r.Log, r.Output, r.Resources = "// "+word, word, word, []report.Resources{{Kernel: word}}
	r.Profile = &report.EntryProfile{
		Kernels: []report.KernelProfile{{Resources: r.Resources[0], Accesses: []report.Access{{Target: word}}}},
		Advice:  []report.Advice{{Line: 1, Message: word}}, Uncounted: word,
	}
	r.Findings = []report.Finding{report.Warningf(report.KindPerformance, 2, "%s", word)}
	s.Finish(lease, r)
	return receipt.ID
}

func TestNothingPrivateIsInAnyPageStreamDownloadOrExport(t *testing.T) {
	t.Parallel()
	s := start(t, fewChallenges)
	ctx, chair := t.Context(), s.organiser()
	first, shy, expelled := s.verified("first"), s.verified("shy"), s.verified("BANNED_USER")
	discord := s.Verified(contest.Identity{Provider: contest.Discord, Subject: discordID, Name: "second"})
	onlookers := map[string]contest.Identity{
		"unverified": contesttest.Identity("onlooker"), "verified": s.verified("rival"), "banned": s.verified("outcast"),
	}

	s.OpenRound(contest.RoundSpec{Name: "autumn", Challenges: "reduce"})
	s.tell(first, "reduce", "PUBLIC_SOURCE", 500)
	s.tell(discord, "reduce", "PUBLIC_SOURCE", 550)
	s.tell(shy, "reduce", "OPTED_OUT", 600)
	s.tell(first, "reduce", "REJECTED_SOURCE", 0)
	s.tell(first, "reduce", "TESTED_SOURCE", 12.21, func(r *contest.Request) { r.Test = true })
	check(t, s.Disqualify(ctx, chair, s.tell(first, "reduce", "DISQUALIFIED_SOURCE", 23.32), "PRIVATE_REASON"))
	check(t, s.KeepSourcesPrivate(ctx, shy, true))
	s.closeAndPublish("autumn")
	s.tell(first, "scan", "PRACTICE_SOURCE", 400)

	s.OpenRound(contest.RoundSpec{Name: "summer", Challenges: "scan", Hidden: "surprise", Opens: "9d", Prizes: "surprise: HIDDEN_PRIZE"})
	hidden := *s.Config.Catalog.Find("matmul")
	hidden.Name, hidden.Title, hidden.Statement, hidden.Starter = "surprise", "HIDDEN_TITLE", "HIDDEN_STATEMENT", "// HIDDEN_STARTER"
	check(t, s.AddChallenge(ctx, &hidden))
	s.tell(chair, "surprise", "HIDDEN_SOURCE", 34.43)

	s.OpenRound(contest.RoundSpec{Closes: "2h", Freeze: "1h"})
	s.tell(first, "matmul", "OPEN_SOURCE", 300)
	s.tell(contesttest.Identity("UNVERIFIED_USER"), "matmul", "UNVERIFIED_SOURCE", 45.54)
	s.tell(expelled, "matmul", "BANNED_SOURCE", 56.65)
	for _, who := range onlookers {
		s.tell(who, "matmul", "OWN_SOURCE", 700)
	}
	for _, who := range []contest.Identity{expelled, onlookers["banned"]} {
		must(s.Ban(ctx, chair, s.User(who).ID, "PRIVATE_REASON"))
	}
	s.Clock.Advance(90 * time.Minute)
	s.tell(first, "matmul", "FROZEN_SOURCE", 67.76)
	s.tell(shy, "matmul", "FROZEN_SOURCE", 78.87)
	last := s.Enter(first)

	secrets := strings.Fields(`OPTED_OUT REJECTED_SOURCE TESTED_SOURCE DISQUALIFIED_SOURCE PRACTICE_SOURCE OPEN_SOURCE PRIVATE_REASON
		HIDDEN_PRIZE HIDDEN_TITLE HIDDEN_STATEMENT HIDDEN_STARTER HIDDEN_SOURCE UNVERIFIED_USER UNVERIFIED_SOURCE BANNED_USER BANNED_SOURCE
		FROZEN_SOURCE ` + discordID)
	for _, us := range []float64{12.21, 23.32, 34.43, 45.54, 56.65, 67.76, 78.87} {
		secrets = append(secrets, report.FormatTime(us, false))
	}
	// Addresses that no page links to can be guessed.
	guesses := []string{"/standings?all=1", "/live/standings?all=1&round=summer", "/rounds/spring/winners.csv", "/submit?challenge=surprize"}
	for _, query := range []string{"all=1", "all=1&round=all-time", "board=1", "board=2", "board=3", "board=4", "round=summer"} {
		guesses = append(guesses, "/challenges/matmul?"+query, "/live/challenges/matmul?"+query)
	}
	for id := range last + 1 {
		for format := range strings.FieldsSeq(`/submissions/%d /submissions/%d/source.txt /submissions/%d/ptx.txt /live/submissions/%d
			/submit?from=%d /users/%d`) {
			guesses = append(guesses, fmt.Sprintf(format, id))
		}
	}

	views := map[string]map[string]string{"anonymous": s.anonymous().roam(guesses...), "the export": s.exported(t.TempDir())}
	for role, who := range onlookers {
		views[role] = s.as(who).roam(guesses...)
	}
	all := s.as(chair).roam(guesses...)
	for _, secret := range append(secrets, "surprise") {
		if len(holders(all, secret)) == 0 {
			t.Errorf("%s is not even shown to an organiser", secret)
		}
		for role, view := range views {
			if leaks := holders(view, secret); len(leaks) > 0 {
				t.Errorf("%s is shown to %s at %q", secret, role, leaks)
			}
		}
	}
	for role, view := range views {
		if len(holders(view, "PUBLIC_SOURCE")) == 0 || len(holders(view, "300.0 µs")) == 0 {
			t.Errorf("what is public is not shown to %s", role)
		}
	}
}

func TestAHiddenChallengeAnswersLikeOneThatDoesNotExist(t *testing.T) {
	s := start(t)
	s.OpenRound(contest.RoundSpec{Hidden: "histogram", Opens: "1h"})
	v := s.as(s.verified("first"))
	formats := "/challenges/%s /challenges/%s/starter.cu /live/challenges/%s /submit?challenge=%s /submissions?challenge=%s"
	for format := range strings.FieldsSeq(formats) {
		hidden, absent := v.get(format, "histogram"), v.get(format, "histogrim")
		if hidden.status != absent.status || strings.ReplaceAll(hidden.body, "histogram", "histogrim") != absent.body {
			t.Errorf("%s gives it away:\n%s\n%s", hidden.request, hidden.text(), absent.text())
		}
	}
	v.submit("challenge", "histogram", "source", contesttest.Source).want(http.StatusUnprocessableEntity)
	s.Clock.Advance(time.Hour)
	v.get("/challenges/histogram").ok("Histogram")
}

func TestAnUnverifiedUserSeesTheirOwnRowAndHowToGetVerified(t *testing.T) {
	s := start(t)
	own := contesttest.Identity("unlisted")
	id := s.Score(own, 100)
	v := s.as(own)
	for _, page := range []string{"/challenges/matmul", "/standings"} {
		v.get("%s", page).ok("To get verified", "0 contestants", `class="own"`, "–", "unlisted")
	}
	v.get("/submissions/%d", id).ok("Accepted", "To get verified")
}

func TestAFreezeGivesAnAuthorTheirTimeAndNoRank(t *testing.T) {
	s := start(t)
	first, second := s.verified("first"), s.verified("second")
	s.OpenRound(contest.RoundSpec{Closes: "2h", Freeze: "1h"})
	s.Score(first, 100)
	before := s.Score(second, 200)
	s.Clock.Advance(90 * time.Minute)
	v, after := s.as(second), s.Score(second, 75)
	v.get("/submissions/%d", after).ok("Accepted", "75.00").lacks("Your rank")
	v.get("/submissions/%d", before).ok("Accepted").lacks("place-1", "Your rank")
	v.get("/challenges/matmul").ok("frozen", "first", "100.0", "second", "200.0").lacks("75.00")
	s.as(s.organiser()).get("/challenges/matmul?all=1").ok("<tbody>", "second", "75.00", "first")
}

func TestUsersTextStaysText(t *testing.T) {
	t.Parallel()
	s := start(t, fewChallenges)
	ctx, chair := t.Context(), s.organiser()
	hostile := func(where string) string { return `"'><x-` + where + ` onfocus=1>` }
	who := s.Verified(contest.Identity{Provider: contest.Discord, Subject: discordID, Name: hostile("name")})
	changed := *s.Config.Catalog.Find("reduce")
	changed.Title, changed.Summary, changed.Starter = hostile("challenge"), hostile("summary"), hostile("starter")
	changed.Statement = hostile("statement") + "\n\n[a link](javascript:x-link)\n\n```cuda\n" + hostile("fence") + "\n```"
	check(t, s.AddChallenge(ctx, &changed))
	s.OpenRound(contest.RoundSpec{Title: hostile("title"), Prizes: "matmul: =1+1" + hostile("prize")})
	named := func(r *contest.Request) { r.File = hostile("file") + "\r\nX-Added: 1.cu" }
	s.tell(who, "matmul", hostile("source"), 200, named)
	id := s.tell(who, "matmul", hostile("source"), 100, named)
	check(t, s.Disqualify(ctx, chair, s.tell(who, "matmul", "", 50), hostile("reason")))
	s.closeAndPublish("spring")
	must(s.NewToken(ctx, who, contest.APIToken, hostile("label")))
	check(t, s.Pause(ctx, chair, hostile("pause")+"\n\nevent: reload\n\n"))

	v := s.as(chair)
	typed := strings.ReplaceAll(hostile("typed"), " ", "%20")
	pages := v.roam("/organiser/users?q="+typed, "/challenges/"+typed, "/standings?round="+typed, "/login/"+typed,
		fmt.Sprint("/submit?from=", id))
	maps.Copy(pages, s.exported(t.TempDir()))
	pages["a refused form"] = v.post("/organiser/rounds/new", "name", hostile("form"), "prizes", "</textarea>"+hostile("form")).body
	v.header.Set("Cookie", "warpcup-notice=%3Cx-notice%3E")
	pages["a notice"] = v.get("/").body
	maps.DeleteFunc(pages, func(address, _ string) bool {
		return slices.Contains([]string{".txt", ".cu", ".csv"}, path.Ext(address))
	})
	for _, markup := range []string{"<x-", `"'`, "javascript:"} {
		if found := slices.DeleteFunc(holders(pages, markup), func(a string) bool { return strings.HasSuffix(a, ".js") }); len(found) > 0 {
			t.Errorf("%s is markup in %q", markup, found)
		}
	}
	for where := range strings.FieldsSeq("name challenge summary title prize file source reason label pause typed form notice") {
		if len(holders(pages, "&lt;x-"+where)) == 0 {
			t.Errorf("the %s is shown nowhere", where)
		}
	}

	download := v.get("/submissions/%d/source.txt", id).ok(hostile("source")).header
	if download.Get("X-Added") != "" || download.Get("Content-Type") != "text/plain; charset=utf-8" ||
		!strings.HasPrefix(download.Get("Content-Disposition"), "attachment; filename=") {
		t.Errorf("the download has the headers %v", download)
	}
	v.get("/rounds/spring/winners.csv").ok(`,"'=1+1`)
}
