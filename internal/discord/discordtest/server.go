// Package discordtest is a local stand-in for Discord: a gateway, the REST
// routes that the bot uses, and a host for attachments. A test plays the users.
//
// It refuses what Discord's documentation says that Discord refuses, and also
// what would do harm there: a message that could ping, a request sent into a
// rate limit, a dead token used twice. Each refusal is a violation, which fails
// the test. When WARPCUP_DISCORD_SPEC names Discord's OpenAPI file, every
// request is checked against that as well.
//
// It shares no types with the bot's library, so that both cannot make one mistake.
package discordtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
	"time"
)

// What the stand-in knows the bot and its server by.
const (
	Token         = "stand-in.bot.token"
	ApplicationID = "900000000000000001"
	ServerID      = "900000000000000002"

	channelID     = "900000000000000003"
	newsID        = "900000000000000004"
	otherServerID = "900000000000000005"
	apiRoot       = "/api/v10"

	discordEpochMS = 1420070400000
	// patience only keeps a broken test from hanging.
	patience = 2 * time.Minute
)

// Server is the stand-in. Its methods end the test that made it when they fail.
type Server struct {
	t     testing.TB
	api   *httptest.Server
	files *httptest.Server
	spec  *spec

	mu sync.Mutex
	// changed is closed and replaced with every change of the fields below.
	changed      chan struct{}
	violations   []string
	skew         time.Duration
	ids          uint64
	commands     []command
	interactions map[string]*Interaction
	channels     map[string][]Message
	nonces       map[string]bool
	closedDMs    map[string]bool
	members      map[string]member
	requests     map[Route]int
	uploads      map[string]http.HandlerFunc
	faults       map[Route][]Fault
	limits       rateLimits
	gateway      gatewayState
}

// New starts a stand-in that lasts as long as the test.
func New(t testing.TB) *Server {
	t.Helper()
	spec, err := loadSpec()
	if err != nil {
		t.Fatalf("reading WARPCUP_DISCORD_SPEC: %v", err)
	}
	s := &Server{
		t:            t,
		spec:         spec,
		changed:      make(chan struct{}),
		interactions: map[string]*Interaction{},
		channels:     map[string][]Message{channelID: nil, newsID: nil},
		nonces:       map[string]bool{},
		closedDMs:    map[string]bool{},
		members:      map[string]member{},
		requests:     map[Route]int{},
		uploads:      map[string]http.HandlerFunc{},
		faults:       map[Route][]Fault{},
		limits:       rateLimits{buckets: map[string]*bucket{}},
		gateway:      gatewayState{loginsLeft: dailyLogins},
	}
	// Handlers read both fields, so neither server starts before both are set.
	s.api = httptest.NewUnstartedServer(s.routes())
	s.files = httptest.NewUnstartedServer(http.HandlerFunc(s.serveUpload))
	s.files.Start()
	s.api.Start()
	t.Cleanup(func() {
		s.api.Close()
		s.files.Close()
		for _, v := range s.TakeViolations() {
			t.Errorf("Discord would not take this: %s", v)
		}
	})
	return s
}

// APIURL is the root of the REST API.
func (s *Server) APIURL() string { return s.api.URL + apiRoot }

// AttachmentOrigin is where attachments are served from.
func (s *Server) AttachmentOrigin() string { return s.files.URL }

// TakeViolations returns the violations so far, which then no longer fail the test.
func (s *Server) TakeViolations() (violations []string) {
	s.update(func() { violations, s.violations = s.violations, nil })
	return violations
}

// Advance moves the clock by which acknowledgements are due and tokens expire.
func (s *Server) Advance(d time.Duration) { s.update(func() { s.skew += d }) }

func (s *Server) now() time.Time { return time.Now().Add(s.skew) }

func (s *Server) violate(format string, args ...any) {
	s.violations = append(s.violations, fmt.Sprintf(format, args...))
}

// snowflake returns a new id that holds the present time.
func (s *Server) snowflake() string {
	s.ids++
	return strconv.FormatUint(uint64(time.Now().UnixMilli()-discordEpochMS)<<22|s.ids%(1<<22), 10)
}

// update runs change under the lock, and wakes those who wait.
func (s *Server) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	close(s.changed)
	s.changed = make(chan struct{})
}

// await returns once done, which runs under the lock, is true. A violation ends the wait and the test.
func (s *Server) await(what func() string, done func() bool) {
	s.t.Helper()
	timeout := time.After(patience)
	for {
		s.mu.Lock()
		ok, changed, violated, waitingFor := done(), s.changed, len(s.violations) > 0, what()
		s.mu.Unlock()
		if ok {
			return
		}
		if violated {
			s.t.Fatalf("a violation came while waiting for %s", waitingFor)
		}
		select {
		case <-changed:
		case <-timeout:
			s.t.Fatalf("gave up waiting for %s", waitingFor)
		}
	}
}
