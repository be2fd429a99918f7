package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/warpcup/warpcup/internal/wait"
)

const (
	// globalRate and globalBurst stay under the 50 requests that a bot token may make in any second.
	globalRate  = 40
	globalBurst = 10

	responseTimeout = 20 * time.Second
	// everyRoute is the key of the global limit.
	everyRoute = "*"
)

// pacedTransport keeps to Discord's rate limits: it holds a request back while
// its route is used up, and sends it again once a 429 has been waited out.
type pacedTransport struct {
	next   http.RoundTripper
	global *rate.Limiter
	// revoked stops the use of a refused bot token, since 401s count towards a ban.
	revoked atomic.Bool

	mu sync.Mutex
	// closed holds when each used-up route opens. A path names its channel or token, as a bucket does.
	closed map[string]time.Time
}

func newPacedTransport() *pacedTransport {
	next := http.DefaultTransport.(*http.Transport).Clone()
	next.ResponseHeaderTimeout = responseTimeout
	return &pacedTransport{next: next, global: rate.NewLimiter(globalRate, globalBurst), closed: map[string]time.Time{}}
}

func (t *pacedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	// A server's members share one bucket.
	path, _, _ := strings.Cut(request.URL.Path, "/members/")
	route := request.Method + " " + path
	// Interaction endpoints carry no bot token, and are outside the global limit.
	asBot := request.Header.Get("Authorization") != ""
	for {
		if err := t.wait(request.Context(), route, asBot); err != nil {
			return nil, err
		}
		response, err := t.send(request)
		if err != nil {
			return nil, err
		}
		if asBot && response.StatusCode == http.StatusUnauthorized {
			t.revoked.Store(true)
		}
		if response.StatusCode != http.StatusTooManyRequests {
			if response.Header.Get("X-RateLimit-Remaining") == "0" {
				t.close(route, headerSeconds(response, "X-RateLimit-Reset-After"))
			}
			return response, nil
		}
		seconds, global := readRefusal(response)
		t.close(route, seconds)
		if global {
			t.close(everyRoute, seconds)
		}
	}
}

func (t *pacedTransport) send(request *http.Request) (*http.Response, error) {
	try := request.Clone(request.Context())
	if request.GetBody != nil {
		var err error
		if try.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	return t.next.RoundTrip(try)
}

func (t *pacedTransport) wait(ctx context.Context, route string, asBot bool) error {
	if asBot && t.revoked.Load() {
		return errBadToken
	}
	for {
		t.mu.Lock()
		pause := time.Until(t.closed[route])
		if asBot {
			pause = max(pause, time.Until(t.closed[everyRoute]))
		}
		t.mu.Unlock()
		if pause <= 0 {
			break
		}
		if !wait.For(ctx, pause) {
			return ctx.Err()
		}
	}
	if asBot {
		return t.global.Wait(ctx)
	}
	return nil
}

func (t *pacedTransport) close(route string, seconds float64) {
	now := time.Now()
	until := now.Add(time.Duration(seconds * float64(time.Second)))
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.closed, func(_ string, opens time.Time) bool { return opens.Before(now) })
	if until.After(t.closed[route]) {
		t.closed[route] = until
	}
}

// readRefusal consumes a 429. One from Discord's front proxy has only the header, or nothing.
func readRefusal(response *http.Response) (seconds float64, global bool) {
	defer response.Body.Close()
	var body struct {
		RetryAfter float64 `json:"retry_after"`
		Global     bool    `json:"global"`
	}
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&body)
	return cmp.Or(body.RetryAfter, headerSeconds(response, "Retry-After"), 1), body.Global || response.Header.Get("X-RateLimit-Global") != ""
}

func headerSeconds(response *http.Response, name string) float64 {
	seconds, _ := strconv.ParseFloat(response.Header.Get(name), 64)
	return seconds
}
