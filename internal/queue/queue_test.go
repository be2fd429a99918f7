package queue

import (
	"context"
	"errors"
	"flag"
	"log/slog"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// patience only keeps a broken test from hanging.
const patience = time.Minute

var (
	h100   = report.Device{Kind: report.GPU, Name: "H100"}
	t4     = report.Device{Kind: report.GPU, Name: "T4"}
	matmul = must(challenge.Load(challenges.Files)).Find(challenge.Default)
	quiet  = slog.New(slog.DiscardHandler)
)

// The parallel tests mostly wait for leases to run out, so all run at once however few the cores.
func TestMain(m *testing.M) {
	must(0, flag.Set("test.parallel", "16"))
	m.Run()
}

// scene is a hub with a broker behind a site. A token is its name followed by "-token".
type scene struct {
	t *testing.T
	*Hub
	broker *Broker
	site   *httptest.Server
	// outcomes are those that were settled. While broken holds, none is.
	outcomes chan job.Outcome
	broken   atomic.Bool
	revoked  sync.Map
}

func (*scene) Admit(context.Context, job.Worker) (string, error) { return "", nil }

func (*scene) Muster([]job.Worker) {}

func (s *scene) nameOf(_ context.Context, token string) (string, error) {
	name, ok := strings.CutSuffix(token, "-token")
	if _, revoked := s.revoked.Load(name); revoked || !ok {
		return "", job.Refusal("the token is revoked")
	}
	return name, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newHub(t *testing.T, cfg Config) *scene {
	s := &scene{t: t, outcomes: make(chan job.Outcome, 100)}
	cfg.Version, cfg.NameOf, cfg.Log = VersionOf("v1"), s.nameOf, quiet
	s.Hub = must(Open(cfg))
	s.site = httptest.NewServer(s.Hub)
	t.Cleanup(func() {
		s.Close()
		s.site.Close()
	})
	return s
}

func start(t *testing.T, cfg Config) *scene {
	s := newHub(t, cfg)
	s.broker = must(s.OpenBroker(s))
	t.Cleanup(func() { s.broker.Close() })
	return s
}

func (s *scene) orderFor(j job.Job) job.Order {
	if j.Challenge == nil {
		j.Challenge = matmul
	}
	return job.Order{
		Device: h100,
		Load:   func(context.Context) (job.Job, error) { return j, nil },
		Settle: func(_ context.Context, o job.Outcome) error {
			if s.broken.Load() {
				return errors.New("the disk /secret is full")
			}
			s.outcomes <- o
			return nil
		},
	}
}

func (s *scene) enqueue(id job.ID, changes ...func(*job.Order)) (withdraw func() bool) {
	o := s.orderFor(job.Job{Submission: id})
	for _, change := range changes {
		change(&o)
	}
	return s.broker.Enqueue(o)
}

func (s *scene) dial(name string) *Conn {
	conn := must(Dial(s.t.Context(), s.site.URL, name+"-token", VersionOf("v1"), quiet))
	s.t.Cleanup(conn.Close)
	return conn
}

func (s *scene) sit(conn *Conn, slot string, device report.Device) *Seat {
	seat := conn.Seat(slot)
	s.t.Cleanup(seat.stop)
	must(seat.Announce(s.limit(patience), job.Worker{Device: device, State: job.Ready}))
	return seat
}

func (s *scene) join(name string) *Seat { return s.sit(s.dial(name), "gpu:0", h100) }

func (s *scene) limit(d time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(s.t.Context(), d)
	s.t.Cleanup(cancel)
	return ctx
}

func (s *scene) take(seat *Seat, want job.ID) job.Lease {
	s.t.Helper()
	for {
		lease, err := seat.Take(s.limit(patience))
		if err != nil || lease.Job().Submission != want {
			s.t.Fatalf("took %+v, %v; want submission %d", lease, err, want)
		}
		// On a busy machine, a short lease may have run out before its ticket is shown.
		must(seat.Announce(s.limit(patience), seat.worker))
		select {
		case <-lease.Void():
		default:
			return lease
		}
	}
}

func (s *scene) takeNone(seat *Seat, within time.Duration) {
	s.t.Helper()
	if lease, err := seat.Take(s.limit(within)); !errors.Is(err, context.DeadlineExceeded) {
		s.t.Fatalf("took %+v, %v; want none", lease, err)
	}
}

func (s *scene) finish(lease job.Lease, o job.Outcome) job.Outcome {
	s.t.Helper()
	if err := lease.Finish(s.limit(patience), o); err != nil {
		s.t.Fatal(err)
	}
	return <-s.outcomes
}
