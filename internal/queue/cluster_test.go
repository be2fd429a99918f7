package queue

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
)

// external starts a NATS with the accounts that deploy/ gives, and returns how a user reaches it.
func external(t *testing.T, maxPayload int32) func(user string) Cluster {
	t.Setenv("SERVER_PASSWORD", "secret")
	t.Setenv("LAB_PASSWORD", "secret")
	options := must(server.ProcessConfigFile("../../deploy/nats.conf"))
	options.Host, options.Port, options.NoSigs, options.NoLog, options.MaxPayload = "127.0.0.1", -1, true, true, maxPayload
	nats := must(server.NewServer(options))
	nats.Start()
	t.Cleanup(nats.Shutdown)
	if !nats.ReadyForConnections(patience) {
		t.Fatal("NATS does not start")
	}
	return func(user string) Cluster { return Cluster{URL: fmt.Sprintf("nats://%s:secret@%s", user, nats.Addr())} }
}

func TestWorkersReachTheBrokerByAnyServerOrByTheCluster(t *testing.T) {
	as := external(t, 1<<20)
	leader, follower := start(t, Config{Cluster: as("server")}), newHub(t, Config{Cluster: as("server")})
	direct := must(DialCluster(as("lab"), as("lab").User(), VersionOf("v1"), quiet))
	defer direct.Close()
	long := strings.Repeat("a long source ", partBytes)
	for _, seat := range []*Seat{leader.join("near"), follower.join("far"), leader.sit(direct, "gpu:0", h100)} {
		leader.broker.Enqueue(leader.orderFor(job.Job{Submission: 1, Entry: entry.Entry{Source: long}}))
		lease := leader.take(seat, 1)
		if o := leader.finish(lease, job.Outcome{Failure: long}); lease.Job().Entry.Source != long || o.Failure != long {
			t.Errorf("%s got another job, or sent another outcome", o.Worker)
		}
	}
}

func TestCredentialsHoldForOneName(t *testing.T) {
	as := external(t, 1<<20)
	s := start(t, Config{Cluster: as("server")})
	conn := must(DialCluster(as("lab"), "other", VersionOf("v1"), quiet))
	defer conn.Close()
	seat := conn.Seat("gpu:0")
	defer seat.Close()
	_, err := seat.Announce(s.limit(patience), job.Worker{Device: h100, State: job.Ready})
	wantRefusal(t, err, "publish to warpcup.from.other and subscribe to warpcup.to.other.>")
}

func TestServersHearOneAnotherAndNotThemselves(t *testing.T) {
	as := external(t, 1<<20)
	first, second := newHub(t, Config{Cluster: as("server")}), newHub(t, Config{Cluster: as("server")})
	heard := make(chan job.ID, 2)
	if err := errors.Join(first.Listen(func(e contest.Event) { heard <- e.Submission }), first.cluster.Flush()); err != nil {
		t.Fatal(err)
	}
	first.Tell(contest.Event{Submission: 1})
	second.Tell(contest.Event{Submission: 2})
	if id := <-heard; id != 2 {
		t.Errorf("it heard of %d", id)
	}
}

func TestAClusterThatCannotServeIsRefusedWithoutItsPassword(t *testing.T) {
	as, small := external(t, 1<<20), external(t, 64<<10)
	for words, cluster := range map[string]Cluster{
		"max_payload": small("server"), "publish and subscribe to warpcup.>": as("lab"), "Authorization Violation": as("nobody"),
	} {
		_, err := Open(Config{Cluster: cluster, Log: quiet})
		if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v; want %q", err, words)
		}
	}
	for _, address := range []string{"host:4222", "http://host", "nats://u:se/cret@host", "nats://a,,nats://b", "nats://u:se#cret@host"} {
		if err := (Cluster{URL: address}).Check(); err == nil {
			t.Errorf("%s passes", address)
		}
	}
}
