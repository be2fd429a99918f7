package api_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/api"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/entry"
)

func TestSubmitMakesOneSubmissionWhateverBecomesOfTheAnswers(t *testing.T) {
	c := start(t)
	upstream := api.New(c.Contest, c.Config.Log)
	mishaps := []http.HandlerFunc{
		func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no upstream", http.StatusBadGateway) },
		func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Warpcup-Api", "1")
			w.Header().Set("Content-Length", "100")
		},
		func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Warpcup-Api", "1")
			http.Error(w, `{"status": 503, "detail": "the server is stopping", "retry_after_s": 1}`, http.StatusServiceUnavailable)
		},
	}
	var posts atomic.Int32
	notes := 0
	client := &api.Client{Token: c.first(), Patience: time.Minute, Retrying: func(error) { notes++ }}
	client.Server = serving(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || int(posts.Add(1)) > len(mishaps) {
			upstream.ServeHTTP(w, r)
			return
		}
		upstream.ServeHTTP(httptest.NewRecorder(), r)
		mishaps[posts.Load()-1](w, r)
	})
	_, err := client.Me(t.Context())
	must(t, err)
	d, err := client.Submit(t.Context(), "matmul.cu", []byte(source), entry.Options{}, false)
	if must(t, err); d.ID != 1 || int(posts.Load()) != len(mishaps)+1 || notes != 1 {
		t.Errorf("it is submission %d, after %d requests and %d notes", d.ID, posts.Load(), notes)
	}
	c.get(client.Token, "/submissions").is(200, `"total":1`)
}

func TestARefusalIsNotTriedAgain(t *testing.T) {
	c := start(t, func(cfg *contest.Config) { cfg.Limits.Waiting = 1 })
	client := &api.Client{Server: c.url, Token: c.first(), Patience: time.Minute, Retrying: func(err error) { t.Error(err) }}
	refused := func(data string, status int) {
		t.Helper()
		_, err := client.Submit(t.Context(), "matmul.cu", []byte(data), entry.Options{}, false)
		if p, ok := errors.AsType[*api.Problem](err); !ok || p.Status != status {
			t.Errorf("got %v; want the status %d", err, status)
		}
	}
	c.Enter(contesttest.Identity("first"))
	refused(source, 429)
	refused(strings.Repeat(source, 100_000), 413)
	must(t, c.Pause(t.Context(), contesttest.Organiser, "lunch"))
	refused(source, 503)
}

func TestAnAddressThatIsNoCompetitionIsToldApart(t *testing.T) {
	elsewhere := serving(t, func(http.ResponseWriter, *http.Request) { t.Error("the client followed a redirect") })
	for want, handle := range map[string]http.HandlerFunc{
		"answers 404 Not Found, and not as warpcup does": http.NotFound,
		"answers 200 OK, and not as warpcup does":        func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("{}")) },
		"malformed JSON": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Warpcup-Api", "1") },
		"cannot reach":   func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"has moved to " + elsewhere + ";": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere+r.URL.Path, http.StatusPermanentRedirect)
		},
	} {
		client := &api.Client{Server: serving(t, handle), Token: "wcup_secret", Patience: time.Hour}
		if _, err := client.Me(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}
