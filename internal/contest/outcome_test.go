package contest_test

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

func status(t *testing.T, c *contesttest.Competition, id job.ID) contest.Status {
	t.Helper()
	s, err := c.Status(t.Context(), contesttest.Organiser, id)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestASecondOutcomeChangesNothing(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	id, lease := c.Enter(first), c.Take()
	c.Judge(lease, 200)
	for _, late := range []job.Outcome{{Report: new(c.Accepted(100))}, {Failure: "late"}} {
		if err := lease.Finish(t.Context(), late); !errors.Is(err, job.ErrVoid) {
			t.Fatalf("got %v; want the job to be done", err)
		}
	}
	wantRows(t, standings(t, c, contest.StandingsQuery{}), "1 first 200 #1")
	if s := status(t, c, id); s.State != contest.Judged || *s.Report.TimeUS != 200 {
		t.Errorf("the status is %+v", s)
	}
}

func TestAFailureIsNoVerdictAndHoldsUpNobody(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t, func(cfg *contest.Config) { cfg.Retry.FirstPause = time.Hour })
	failing, next := c.Enter(first), c.Enter(second)
	c.Fail(c.Take(), "disk /secret is full")

	s := status(t, c, failing)
	if s.State != contest.Waiting || s.Result != nil || !strings.Contains(s.Text(), "fault is ours") || strings.Contains(s.Text(), "secret") {
		t.Errorf("after a failure the status is %q, %+v", s.Text(), s)
	}
	if place := status(t, c, next).Place; place != 1 {
		t.Errorf("the next is at place %d", place)
	}
	if got := c.Take().Job().Submission; got != next {
		t.Errorf("took %d, want %d", got, next)
	}
}

func TestPausesDoubleUntilTheSubmissionIsSetAside(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t, func(cfg *contest.Config) {
		cfg.Limits.Waiting = 1
		cfg.Retry = contest.Retry{FirstPause: time.Millisecond, Tries: 6}
	})
	id := c.Enter(first)
	timeless, otherDevice, otherVersion := c.Report(report.Accepted), c.Accepted(100), c.Accepted(100)
	otherDevice.Device, otherVersion.ChallengeVersion = contesttest.CPU, "other"
	for _, r := range []*report.Report{nil, {Verdict: "splendid"}, &timeless, &otherDevice, &otherVersion, nil} {
		if err := c.Take().Finish(t.Context(), job.Outcome{Report: r}); err != nil {
			t.Fatal(err)
		}
	}
	if pauses := regexp.MustCompile(`pause=\S+`).FindAllString(c.Log.String(), -1); strings.Join(pauses, " ") !=
		"pause=1ms pause=2ms pause=4ms pause=8ms pause=16ms" {
		t.Errorf("the pauses are %q", pauses)
	}
	if s := status(t, c, id); s.State != contest.SetAside || s.Result != nil {
		t.Fatalf("the status is %+v", s)
	}
	c.Enter(first)

	c.Restart()
	if got := c.Take().Job().Submission; got != id || status(t, c, id).Failures != 0 {
		t.Errorf("after a restart %d comes first, and the status is %+v", got, status(t, c, id))
	}
}

func TestQueueIsRebuiltFromTheRows(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	c.Score(first, 100)
	running, waiting := c.Enter(second), c.Enter(third)
	c.Take()
	c.Restart()
	later := c.Enter(first)
	for _, want := range []job.ID{running, waiting, later} {
		j := c.Take().Job()
		if j.Submission != want || j.Entry.Source != contesttest.Source || j.Challenge.Name != "matmul" {
			t.Fatalf("took %+v, want submission %d with its source", j, want)
		}
	}
}

func TestASubmissionWhoseChallengeIsGoneIsSetAside(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	id := c.Enter(first)
	c.Restart(func(cfg *contest.Config) { cfg.Catalog = nil })
	seat := c.NewSeat()
	must(seat.Announce(t.Context(), job.Worker{Device: c.Config.Device, State: job.Ready}))
	go seat.Take(t.Context()) //nolint:errcheck // No job comes.
	s, err := c.Follow(t.Context(), contesttest.Organiser, id, 0, func(contest.Status) {})
	if err != nil || s.State != contest.SetAside {
		t.Errorf("got %+v, %v", s, err)
	}
}

// follow returns what Follow shows, and then the label that it ends with.
func follow(t *testing.T, c *contesttest.Competition, id job.ID, pace time.Duration) <-chan string {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	shown := make(chan string, 100)
	go func() {
		defer close(shown)
		if s, err := c.Follow(ctx, contesttest.Organiser, id, pace, func(s contest.Status) { shown <- s.Text() }); err == nil {
			shown <- s.Label()
		}
	}()
	return shown
}

func wantShown(t *testing.T, shown <-chan string, want string) {
	t.Helper()
	if got := <-shown; got != want {
		t.Fatalf("shown %q, want %q", got, want)
	}
}

func TestFollowShowsPlaceThenProgressThenVerdict(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	c.Enter(first)
	shown := follow(t, c, c.Enter(second), 0)
	wantShown(t, shown, "Place 2 in the queue.")
	c.Finish(c.Take(), c.Accepted(100))
	wantShown(t, shown, "Place 1 in the queue.")
	lease := c.Take()
	lease.Progress(report.Progress{Stage: report.Running, Done: 1, Total: 4})
	wantShown(t, shown, "Being judged: running, 25 %.")
	c.Finish(lease, c.Report(report.WrongAnswer))
	wantShown(t, shown, "Wrong answer")
}

func TestPaceHoldsBackAllButTheVerdict(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	shown := follow(t, c, c.Enter(first), time.Hour)
	wantShown(t, shown, "Place 1 in the queue.")
	lease := c.Take()
	for done := range int64(50) {
		lease.Progress(report.Progress{Stage: report.Running, Done: done, Total: 50})
	}
	c.Finish(lease, c.Accepted(100))
	wantShown(t, shown, "Accepted")
}
