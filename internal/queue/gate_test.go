package queue

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/warpcup/warpcup/internal/job"
)

func wantRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if refusal, ok := errors.AsType[job.Refusal](err); !ok || !strings.Contains(refusal.Error(), words) {
		t.Errorf("got %v; want a refusal with %q", err, words)
	}
}

func TestTheHubListensOnNoPort(t *testing.T) {
	if s := start(t, Config{}); s.server.Addr() != nil {
		t.Errorf("it listens on %s", s.server.Addr())
	}
}

func TestATokenOpensItsOwnTwoSubjectsAlone(t *testing.T) {
	s := start(t, Config{})
	subscribe := func(subject string) func(*nats.Conn) error {
		return func(conn *nats.Conn) error {
			_, err := conn.SubscribeSync(subject)
			return err
		}
	}
	publish := func(subject string) func(*nats.Conn) error {
		return func(conn *nats.Conn) error { return conn.Publish(subject, nil) }
	}
	for _, try := range []func(*nats.Conn) error{
		subscribe(toWorker + "other.>"), subscribe(toWorker + ownName + ".>"), subscribe(fromWorker + "lab"), subscribe(eventsSubject + "*"),
		publish(fromWorker + "other"), publish(toWorker + "lab.x"), publish(eventsSubject + "x"), publish("$SYS.REQ.SERVER.PING"),
	} {
		conn := s.dial("lab")
		if err := try(conn.nats); err != nil {
			t.Fatal(err)
		}
		<-conn.refused.Done()
		wantRefusal(t, context.Cause(conn.refused), "Permissions Violation")
	}
}

func TestAnAnswerGoesNowhereButToItsWorker(t *testing.T) {
	s := start(t, Config{})
	seat, overheard := s.join("lab"), must(s.own.SubscribeSync(toWorker+"other.>"))
	if err := errors.Join(s.own.Flush(), seat.conn.send(call{Slot: seat.slot, Ticket: "none"}, toWorker+"other.x")); err != nil {
		t.Fatal(err)
	}
	must(seat.beat(t.Context()))
	if msg, err := overheard.NextMsg(moment); err == nil {
		t.Errorf("another worker got %s", msg.Data)
	}
}

func TestATicketHoldsOnlyForTheWorkerThatTookTheJob(t *testing.T) {
	s := start(t, Config{})
	s.enqueue(1)
	seat := s.join("lab")
	own := s.take(seat, 1)
	stolen := &lease{seat: s.join("other"), ticket: own.(*lease).ticket}
	guessed := &lease{seat: seat, ticket: "guess"}
	for _, l := range []*lease{stolen, guessed} {
		l.Release()
		if err := l.Finish(s.limit(patience), job.Outcome{Failure: "forged"}); !errors.Is(err, job.ErrVoid) {
			t.Errorf("got %v", err)
		}
	}
	if o := s.finish(own, job.Outcome{Failure: "own"}); o.Failure != "own" {
		t.Errorf("the outcome is %+v", o)
	}
}

func TestARevokedTokenEndsItsConnectionsAndHandsItsJobsOn(t *testing.T) {
	t.Parallel()
	s := start(t, Config{LeaseTime: time.Hour})
	seat, other := s.join("lab"), s.join("other")
	s.enqueue(1)
	s.take(seat, 1)
	s.revoked.Store("lab", true)
	_, err := seat.Take(s.limit(patience))
	wantRefusal(t, err, "the token is revoked")
	_, err = Dial(t.Context(), s.site.URL, "lab-token", VersionOf("v1"), quiet)
	wantRefusal(t, err, "the token is revoked")
	if s.take(other, 1); len(s.outcomes) > 0 {
		t.Errorf("it counts against the job: %+v", <-s.outcomes)
	}
}

func TestAnotherVersionIsRefusedByName(t *testing.T) {
	s := start(t, Config{})
	for _, version := range []Version{{job.Format + 1, VersionOf("").Protocol, "v2"}, {job.Format, 1, "v2"}} {
		conn := must(Dial(t.Context(), s.site.URL, "lab-token", version, quiet))
		seat := conn.Seat("gpu:0")
		_, err := seat.Announce(s.limit(patience), job.Worker{Device: h100, State: job.Ready})
		wantRefusal(t, err, "this worker is warpcup v2")
		wantRefusal(t, err, "the server is v1")
		seat.Close()
		conn.Close()
	}
}

func TestAWorkerJoinsThroughATLSProxyAndOutlastsIt(t *testing.T) {
	s := start(t, Config{LeaseTime: time.Hour})
	proxy := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(must(url.Parse(s.site.URL))))
	defer proxy.Close()
	_, err := Dial(t.Context(), proxy.URL, "lab-token", VersionOf("v1"), quiet)
	if err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("an unknown certificate gave %v", err)
	}
	http.DefaultClient.Transport = proxy.Client().Transport
	defer func() { http.DefaultClient.Transport = nil }()
	conn := must(Dial(t.Context(), proxy.URL, "lab-token", VersionOf("v1"), quiet))
	defer conn.Close()
	s.enqueue(1)
	lease := s.take(s.sit(conn, "gpu:0", h100), 1)
	if err := s.server.DisconnectClientByID(must(conn.nats.GetClientID())); err != nil {
		t.Fatal(err)
	}
	// If the cut takes the answer, the repeat finds its ticket spent.
	if err := lease.Finish(s.limit(patience), job.Outcome{}); err != nil && !errors.Is(err, job.ErrVoid) || len(s.outcomes) != 1 {
		t.Errorf("there are %d outcomes, %v", len(s.outcomes), err)
	}
}

func TestWhatStandsInTheWayOfAWorkerIsNamed(t *testing.T) {
	s := start(t, Config{})
	for words, handler := range map[string]http.HandlerFunc{
		"no warpcup server": http.NotFound,
		"not ready (502":    func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) },
		"does not pass WebSockets": func(w http.ResponseWriter, r *http.Request) {
			r.Header.Del("Upgrade")
			s.ServeHTTP(w, r)
		},
	} {
		site := httptest.NewServer(handler)
		if _, err := Dial(t.Context(), site.URL, "lab-token", VersionOf("v1"), quiet); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v; want %q", err, words)
		}
		site.Close()
	}
}
