package queue

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// recordWith is a Recorder that ignores progress.
type recordWith func(job.Outcome) (job.Receipt, error)

func (recordWith) Taken(job.ID) {}

func (recordWith) Progress(job.ID, report.Progress) {}

func (r recordWith) Record(_ context.Context, _ job.ID, o job.Outcome) (job.Receipt, error) {
	return r(o)
}

func done(job.Outcome) (job.Receipt, error) { return job.Receipt{}, nil }

func open(t *testing.T, cfg Config, record recordWith, jobs ...job.Job) *Queue {
	t.Helper()
	if cfg.Dir == "" {
		cfg.Dir = t.TempDir()
	}
	q, err := Open(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(q.Close)
	err = q.DeliverTo(record, slog.New(slog.DiscardHandler))
	for _, j := range jobs {
		err = errors.Join(err, q.Enqueue(t.Context(), j))
	}
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func take(t *testing.T, q *Queue, want job.ID) job.Lease {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	lease, err := q.Take(ctx)
	if err != nil || lease.Job().Submission != want {
		t.Fatalf("took %+v, %v; want submission %d", lease, err, want)
	}
	return lease
}

func wantStored(t *testing.T, q *Queue, want int) {
	t.Helper()
	info, err := q.workers.Info(t.Context())
	if err != nil || info.NumAckPending+int(info.NumPending) != want {
		t.Fatalf("the consumer is %+v, %v; want %d jobs", info, err, want)
	}
}

func TestListensOnNoPort(t *testing.T) {
	if address := open(t, Config{}, done).server.Addr(); address != nil {
		t.Errorf("it listens on %s", address)
	}
}

func TestStartsEmptyAndDeletesOnlyItsOwn(t *testing.T) {
	cfg := Config{Dir: t.TempDir()}
	notes := filepath.Join(cfg.Dir, "notes.txt")
	if err := os.WriteFile(notes, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	open(t, cfg, done, job.Job{Submission: 1}).Close()
	wantStored(t, open(t, cfg, done), 0)
	if _, err := os.Stat(notes); err != nil {
		t.Error(err)
	}
}

func TestTheLargestEntryFits(t *testing.T) {
	catalog, err := challenge.Load(challenges.Files)
	if err != nil {
		t.Fatal(err)
	}
	// JSON spells "<" in six bytes, and the name repeats what the comment says.
	worst := strings.Repeat("<", MaxSourceBytes)
	e := entry.Entry{Source: worst, Options: entry.Options{Name: worst}}
	q := open(t, Config{}, done, job.Job{Submission: 1, Entry: e, Challenge: catalog[0]})
	if got := take(t, q, 1).Job(); got.Entry.Source != worst || got.Challenge.ReferencePTX != catalog[0].ReferencePTX {
		t.Error("the job changed on the way")
	}
}

func TestAPausedJobLetsLaterOnesPass(t *testing.T) {
	later := func(job.Outcome) (job.Receipt, error) { return job.Receipt{RetryAfter: time.Hour}, nil }
	q := open(t, Config{}, later, job.Job{Submission: 1}, job.Job{Submission: 2}, job.Job{Submission: 3})
	for id := range job.ID(3) {
		if err := take(t, q, id+1).Finish(t.Context(), job.Outcome{}); err != nil {
			t.Fatal(err)
		}
	}
	wantStored(t, q, 3)
}

func TestALongJobStaysWithItsWorker(t *testing.T) {
	const leaseTime = time.Second
	q := open(t, Config{LeaseTime: leaseTime}, done, job.Job{Submission: 1})
	lease := take(t, q, 1)
	ctx, cancel := context.WithTimeout(t.Context(), 5*leaseTime/2)
	defer cancel()
	if _, err := q.Take(ctx); err == nil {
		t.Fatal("a second worker got the job")
	}
	if err := lease.Finish(t.Context(), job.Outcome{}); err != nil {
		t.Fatal(err)
	}
	wantStored(t, q, 0)
}

func TestAJobComesBackUntilItsOutcomeIsRecorded(t *testing.T) {
	q := open(t, Config{LeaseTime: 200 * time.Millisecond}, func(o job.Outcome) (job.Receipt, error) {
		switch o.Failure {
		case "unrecorded":
			return job.Receipt{}, errors.New("the disk is full")
		case "again":
			return job.Receipt{RetryAfter: time.Millisecond}, nil
		}
		return job.Receipt{}, nil
	}, job.Job{Submission: 1})

	take(t, q, 1).Release()
	if err := take(t, q, 1).Finish(t.Context(), job.Outcome{Failure: "unrecorded"}); err == nil || !strings.Contains(err.Error(), "disk") {
		t.Fatalf("got %v, want the recorder's error", err)
	}
	for _, failure := range []string{"again", "last"} {
		if err := take(t, q, 1).Finish(t.Context(), job.Outcome{Failure: failure}); err != nil {
			t.Fatal(err)
		}
	}
	wantStored(t, q, 0)
}

func TestAReportThatCannotBeSentCountsAsAFailure(t *testing.T) {
	outcomes := make(chan job.Outcome, 1)
	q := open(t, Config{}, func(o job.Outcome) (job.Receipt, error) {
		outcomes <- o
		return job.Receipt{}, nil
	}, job.Job{Submission: 1})
	if err := take(t, q, 1).Finish(t.Context(), job.Outcome{Report: &report.Report{TFLOPS: math.Inf(1)}}); err != nil {
		t.Fatal(err)
	}
	if o := <-outcomes; o.Report != nil || !strings.Contains(o.Failure, "sending the report") {
		t.Errorf("the outcome is %+v", o)
	}
}
