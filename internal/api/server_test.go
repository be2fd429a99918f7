package api_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/api"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
)

// cup is a competition with its API on a port of this machine.
type cup struct {
	*contesttest.Competition
	t   *testing.T
	url string
}

func start(t *testing.T, changes ...func(*contest.Config)) *cup {
	c := &cup{Competition: contesttest.Start(t, changes...), t: t}
	c.serve()
	return c
}

// serve is needed again after a restart.
func (c *cup) serve() { c.url = serving(c.t, api.New(c.Contest, c.Config.Log).ServeHTTP) }

func serving(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

type answer struct {
	t      *testing.T
	status int
	header http.Header
	body   string
}

// call takes a request such as "GET /me", and headers as names and values in turn.
func (c *cup) call(token, request, body string, headers ...string) answer {
	c.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(c.t.Context(), method, c.url+"/api/v1"+path, strings.NewReader(body))
	must(c.t, err)
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return c.send(r)
}

func (c *cup) send(r *http.Request) answer {
	c.t.Helper()
	response, err := http.DefaultClient.Do(r)
	must(c.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(c.t, err)
	return answer{c.t, response.StatusCode, response.Header, string(text)}
}

func (c *cup) get(token, path string) answer {
	c.t.Helper()
	return c.call(token, "GET "+path, "")
}

// is checks the status, and that the body has the words.
func (a answer) is(status int, words ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("the status is %d; want %d: %s", a.status, status, a.body)
	}
	if kind := a.header.Get("Content-Type"); status >= 400 && kind != "application/problem+json" {
		a.t.Errorf("a problem has the type %q", kind)
	}
	for _, want := range words {
		if !strings.Contains(a.body, want) {
			a.t.Errorf("the answer lacks %q: %s", want, a.body)
		}
	}
	return a
}

func as[T any](a answer) (value T) {
	a.t.Helper()
	if err := json.Unmarshal([]byte(a.body), &value); err != nil {
		a.t.Fatalf("%v: %s", err, a.body)
	}
	return value
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c *cup) relayToken() string {
	secret, err := c.NewRelayToken(c.t.Context(), contesttest.Organiser, "cs-login")
	must(c.t, err)
	return secret.Text
}

func (c *cup) apiToken(who contest.Identity) string { return c.Token(who, contest.APIToken) }

// publish closes the round spring, holds its final, and publishes its winners.
func (c *cup) publish() {
	c.t.Helper()
	c.Clock.Advance(time.Second)
	_, err := c.CloseRound(c.t.Context(), contesttest.Organiser, "spring", "it is over")
	must(c.t, err)
	c.HoldFinal(nil)
	c.AwaitReview("spring")
	_, err = c.Publish(c.t.Context(), contesttest.Organiser, "spring", "all is well")
	must(c.t, err)
}
