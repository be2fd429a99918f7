package queue

import (
	"context"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

const shortLease = 2 * time.Second

func TestHeartbeatsKeepALongJobAndItsOutcomeOutlastsABrokenDatabase(t *testing.T) {
	t.Parallel()
	s := start(t, Config{LeaseTime: shortLease})
	s.enqueue(1)
	lease := s.take(s.join("lab"), 1)
	s.broken.Store(true)
	finished := make(chan error)
	go func() { finished <- lease.Finish(s.limit(patience), job.Outcome{Failure: "kept"}) }()
	s.takeNone(s.join("other"), 2*shortLease)
	s.broken.Store(false)
	if err := <-finished; err != nil {
		t.Fatal(err)
	}
	if o := <-s.outcomes; o.Failure != "kept" || o.ChallengeVersion != matmul.Version || !strings.HasPrefix(o.Worker, "lab") {
		t.Errorf("the outcome is %+v", o)
	}
}

func TestASilentWorkerLosesItsJobAndItsLateOutcomeIsVoid(t *testing.T) {
	t.Parallel()
	s := start(t, Config{LeaseTime: shortLease})
	s.enqueue(1)
	seat := s.join("lab")
	lease := s.take(seat, 1)
	seat.stop()
	if o := <-s.outcomes; !o.Lost {
		t.Fatalf("the outcome is %+v", o)
	}
	if err := lease.Finish(s.limit(patience), job.Outcome{}); !errors.Is(err, job.ErrVoid) || len(s.outcomes) > 0 {
		t.Errorf("the late outcome gave %v", err)
	}
}

func TestAJobSentToADeadWorkerCountsAgainstNobody(t *testing.T) {
	t.Parallel()
	s := start(t, Config{LeaseTime: shortLease})
	dead := s.join("lab")
	dead.stop()
	s.enqueue(1)
	if a, err := dead.conn.ask(t.Context(), call{Slot: dead.slot, Take: 1}, patience); a.Job == nil {
		t.Fatal(a, err)
	}
	if s.take(s.join("other"), 1); len(s.outcomes) > 0 {
		t.Errorf("it has the outcome %+v", <-s.outcomes)
	}
}

func TestAWorkerThatLeavesHandsItsJobsBack(t *testing.T) {
	s := start(t, Config{LeaseTime: time.Hour})
	s.enqueue(1)
	seat := s.join("lab")
	s.take(seat, 1)
	seat.Close()
	if s.take(s.join("other"), 1); len(s.outcomes) > 0 {
		t.Errorf("it has the outcome %+v", <-s.outcomes)
	}
}

func TestTheNextBrokerVoidsOldTicketsAndServesTheSameWorkers(t *testing.T) {
	t.Parallel()
	s := start(t, Config{LeaseTime: shortLease})
	s.enqueue(1)
	seat := s.join("lab")
	lease := s.take(seat, 1)
	s.broker.Close()
	s.broker = must(s.OpenBroker(s))
	<-lease.Void()
	s.enqueue(2)
	s.take(seat, 2)
}

// noise is text that JSON spells at great length, and that compresses badly.
func noise(random *rand.Rand, bytes int) string {
	text := make([]byte, bytes)
	for i := range text {
		text[i] = byte(random.IntN(128))
	}
	return string(text)
}

func TestTheLargestJobAndReportFitADefaultNATS(t *testing.T) {
	t.Parallel()
	s, random := start(t, Config{LeaseTime: time.Hour}), rand.New(rand.NewPCG(1, 2))
	if s.own.MaxPayload() != 1<<20 {
		t.Fatalf("the limit is %d", s.own.MaxPayload())
	}
	final := job.Job{Challenge: new(*matmul)}
	final.Challenge.ReferencePTX = noise(random, 1<<20)
	for range 2 {
		final.Finalists = append(final.Finalists, job.Finalist{Entry: entry.Entry{Source: noise(random, MaxSourceBytes)}})
	}
	s.broker.Enqueue(s.orderFor(final))
	lease := s.take(s.join("lab"), job.Final)
	got := lease.Job()
	if got.Challenge.ReferencePTX != final.Challenge.ReferencePTX || got.Finalists[1].Entry.Source != final.Finalists[1].Entry.Source {
		t.Error("the job changed on the way")
	}
	r := report.Report{Log: noise(random, 2<<20)}
	if o := s.finish(lease, job.Outcome{Report: &r}); o.Report == nil || o.Report.Log != r.Log {
		t.Errorf("the report changed on the way: %q", o.Failure)
	}
}

func TestAReportThatCannotBeSentCountsAsAFailure(t *testing.T) {
	t.Parallel()
	s := start(t, Config{})
	seat := s.join("lab")
	for _, r := range []report.Report{{TFLOPS: math.Inf(1)}, {Log: strings.Repeat("x", maxCallBytes)}} {
		s.enqueue(1)
		if o := s.finish(s.take(seat, 1), job.Outcome{Report: &r}); o.Report != nil || !strings.Contains(o.Failure, "sending the report") {
			t.Errorf("the outcome is %q", o.Failure)
		}
	}
}

func TestAJobThatIsSlowToMakeStillArrives(t *testing.T) {
	t.Parallel()
	s := start(t, Config{LeaseTime: shortLease})
	s.enqueue(1, func(o *job.Order) {
		load := o.Load
		o.Load = func(ctx context.Context) (job.Job, error) {
			// This is longer than a worker waits for a silent server.
			time.Sleep(shortLease/pollsPerLease + 3*longestPause)
			return load(ctx)
		}
	})
	if lease, err := s.join("lab").Take(s.limit(patience)); err != nil || lease.Job().Submission != 1 {
		t.Errorf("took %v, %v", lease, err)
	}
}

func TestAWorkerLeavesALinkThatHasGoneSilent(t *testing.T) {
	t.Parallel()
	s := start(t, Config{LeaseTime: shortLease})
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	// The link forwards until it is cut, and then closes nothing.
	links := make(chan net.Conn, 100)
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far := must(net.Dial("tcp", s.site.Listener.Addr().String()))
			links <- near
			go io.Copy(near, far) //nolint:errcheck // It ends with either side.
			go io.Copy(far, near) //nolint:errcheck // Likewise.
		}
	}()
	conn := must(Dial(t.Context(), "http://"+listener.Addr().String(), "lab-token", VersionOf("v1"), quiet))
	defer conn.Close()
	seat, link := s.sit(conn, "gpu:0", h100), <-links
	defer link.Close()
	must(0, link.SetDeadline(time.Now()))
	s.enqueue(1)
	// NATS's own pings would take twice as long.
	if lease, err := seat.Take(s.limit(pingInterval * 3 / 2)); err != nil || lease.Job().Submission != 1 {
		t.Errorf("took %v, %v", lease, err)
	}
}
