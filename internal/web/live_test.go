package web_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/web"
)

// watcher reads server-sent events as a browser does.
type watcher struct {
	visitor *visitor
	body    io.ReadCloser
	lines   *bufio.Scanner
}

// event has a comment's text as its kind.
type event struct{ kind, id, data string }

func (v *visitor) watch(format string, args ...any) *watcher {
	v.site.t.Helper()
	response := v.open(http.MethodGet, fmt.Sprintf(format, args...), "", nil)
	v.site.t.Cleanup(func() { response.Body.Close() })
	if response.Header.Get("Content-Type") != "text/event-stream" {
		v.site.t.Fatalf("%s is no stream, and has the status %d", response.Request.URL, response.StatusCode)
	}
	return &watcher{v, response.Body, bufio.NewScanner(response.Body)}
}

func (w *watcher) next() event {
	w.visitor.site.t.Helper()
	e := event{kind: "message"}
	for w.lines.Scan() {
		switch field, value, _ := strings.Cut(w.lines.Text(), ":"); {
		case w.lines.Text() == "":
			return e
		case field == "" || field == "event":
			e.kind = strings.TrimSpace(value)
		case field == "id":
			e.id = strings.TrimSpace(value)
		case field == "data":
			e.data += strings.TrimPrefix(value, " ") + "\n"
		default:
			w.visitor.site.t.Fatalf("a stream has the line %q", w.lines.Text())
		}
	}
	check(w.visitor.site.t, w.lines.Err())
	return event{kind: "end"}
}

// until returns the first event that is of that kind and holds the text.
func (w *watcher) until(kind, text string) event {
	w.visitor.site.t.Helper()
	for {
		if e := w.next(); e.kind == kind && strings.Contains(e.data, text) {
			return e
		} else if e.kind == "end" {
			w.visitor.site.t.Fatalf("the stream ended before a %s with %q", kind, text)
		}
	}
}

func TestEachLivePageFollowsTheBoard(t *testing.T) {
	s := start(t)
	s.OpenRound(contest.RoundSpec{})
	var watchers []*watcher
	for _, page := range []string{"/", "/challenges/matmul", "/challenges/matmul?round=all-time", "/standings", "/rounds/spring"} {
		v := s.anonymous()
		watchers = append(watchers, v.watch("%s", v.get("%s", page).find(`data-live="([^"]+)"`)))
	}
	for i, name := range []string{"first", "second"} {
		s.Score(s.verified(name), float64(100-10*i))
		for _, w := range watchers {
			w.until("message", "<bdi>"+name)
		}
	}
}

func TestAStreamSendsOnlyWhatTheBrowserLacks(t *testing.T) {
	s := start(t)
	s.Score(s.verified("first"), 100)
	v := s.anonymous()
	seen := v.get("/standings").find(`data-seen="([^"]+)"`)
	current := v.watch("/live/standings?seen=%s", seen)
	for _, want := range []string{"open", "alive"} {
		if e := current.next(); e.kind != want {
			t.Fatalf("one who has the page is sent %+v", e)
		}
	}
	s.Score(s.verified("second"), 90)
	latest := current.until("message", "second")

	v.header.Set("Last-Event-ID", seen)
	if e := v.watch("/live/standings?seen=%s", latest.id).until("message", ""); e != latest {
		t.Errorf("one who comes back is sent %+v; want %+v", e, latest)
	}
}

func TestWatchersShareAFeedThatEndsWithTheLastOfThem(t *testing.T) {
	s := start(t)
	first := s.verified("first")
	s.Score(first, 100)
	own, watchers := s.as(first).watch("/live/standings"), []*watcher{}
	own.until("message", ">you<")
	for range 20 {
		watchers = append(watchers, s.anonymous().watch("/live/standings"))
	}
	if s.feeds() != 2 {
		t.Errorf("there are %d feeds; want the user's and the anonymous one", s.feeds())
	}
	for _, w := range watchers {
		if e := w.until("message", "first"); strings.Contains(e.data, ">you<") {
			t.Error("an anonymous watcher is sent a user's page")
		}
		check(t, w.body.Close())
	}
	eventually(t, "one feed is left", func() bool { return s.feeds() == 1 })
	s.shutDown()
	own.until("end", "")
	eventually(t, "no feed is left", func() bool { return s.feeds() == 0 })
}

func TestAStoppingServerAnswersWithAStreamSoThatTheBrowserTriesAgain(t *testing.T) {
	s := start(t)
	s.shutDown()
	for range 20 {
		s.anonymous().watch("/live/standings").until("end", "")
	}
}

func TestAStreamOutlivesTheServersTimeouts(t *testing.T) {
	t.Parallel()
	const timeout = 500 * time.Millisecond
	s := serve(t, compete(t), web.Config{}, func(server *http.Server) { server.ReadTimeout, server.WriteTimeout = timeout, timeout })
	w := s.anonymous().watch("/live/standings")
	time.Sleep(2 * timeout)
	s.Score(s.verified("first"), 100)
	w.until("message", "first")
}

func TestProgressLeadsToTheReport(t *testing.T) {
	s := start(t)
	first := s.verified("first")
	v, id := s.as(first), s.Enter(first)
	w := v.watch("%s", v.get("/submissions/%d", id).ok(`http-equiv="refresh"`, "Place 1 in the queue").find(`data-live="([^"]+)"`))
	lease := s.Take()
	lease.Progress(report.Progress{Stage: report.Compiling})
	w.until("message", `aria-current="step">Compiling`)
	lease.Progress(report.Progress{Stage: report.Running, Done: 1, Total: 4})
	w.until("message", "25 %")
	s.Judge(lease, 100)
	w.until("reload", "")
	w.until("end", "")
	v.get("/submissions/%d", id).ok("Accepted", "100.0").lacks("data-live", "refresh")
	// The verdict can come between a page and its stream.
	v.watch("/live/submissions/%d", id).until("reload", "")
}

func TestAnOpenStreamLosesWhatItsWatcherHasLost(t *testing.T) {
	s := start(t)
	s.OpenRound(contest.RoundSpec{})
	s.Score(contesttest.Identity("unlisted"), 100)
	chair := s.organiser()
	waiting := s.Enter(s.verified("first"))
	for _, lose := range []func(*visitor){
		func(v *visitor) { v.post("/logout") },
		func(*visitor) { must(s.Dismiss(t.Context(), contesttest.Organiser, s.User(chair).ID, "")) },
	} {
		v := s.as(chair)
		board, review := v.watch("/live/challenges/matmul?all=1"), v.watch("/live/organiser/rounds/spring")
		progress := v.watch("/live/submissions/%d", waiting)
		board.until("message", "unlisted")
		progress.until("message", "")
		lose(v)
		s.verified(fmt.Sprint("user ", s.acts()))
		s.Hear(contest.Event{Submission: waiting, Progress: &report.Progress{Stage: report.Running, Done: int64(s.acts()), Total: 100}})
		if e := board.until("message", ""); strings.Contains(e.data, "unlisted") {
			t.Error("the board still shows an unverified user")
		}
		review.until("reload", "")
		progress.until("reload", "")
	}
}

func TestTheClockAloneChangesALivePage(t *testing.T) {
	s := start(t)
	s.OpenRound(contest.RoundSpec{Hidden: "scan", Opens: "1h"})
	w := s.anonymous().watch("/live/")
	if e := w.until("message", "Coming up"); strings.Contains(e.data, "/challenges/scan") {
		t.Error("the hidden challenge is on show")
	}
	s.Clock.Advance(time.Hour)
	w.until("message", "/challenges/scan")
}

func TestAChangedStatementReplacesTheOneThatWasShown(t *testing.T) {
	s := start(t)
	for _, text := range []string{"The first wording.", "The second wording."} {
		changed := *s.Config.Catalog.Find("reduce")
		changed.Statement = text
		check(t, s.AddChallenge(t.Context(), &changed))
		s.anonymous().get("/challenges/reduce").ok(text)
	}
}
