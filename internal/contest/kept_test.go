package contest_test

import (
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

func timed(c *contesttest.Competition, fingerprint string, us float64) report.Report {
	r := c.Accepted(us)
	r.Fingerprint = fingerprint
	return r
}

// judged submits an entry, ends it with the report, and returns what was recorded.
func judged(t *testing.T, c *contesttest.Competition, who contest.Identity, r report.Report) contest.Status {
	t.Helper()
	id := c.Enter(who)
	c.Finish(c.Take(), r)
	return status(t, c, id)
}

func wantTime(t *testing.T, s contest.Status, us float64, kept bool) {
	t.Helper()
	if *s.Report.TimeUS != us || s.Result.TimeUS != us || s.Report.TimeKept != kept {
		t.Errorf("submission %d reports %g and lists %g, kept %t; want %g, kept %t",
			s.ID, *s.Report.TimeUS, s.Result.TimeUS, s.Report.TimeKept, us, kept)
	}
}

func TestTheSameMachineCodeKeepsItsFirstTime(t *testing.T) {
	t.Parallel()
	for _, device := range []report.Device{contesttest.GPU, contesttest.CPU} {
		c := contesttest.Start(t, func(cfg *contest.Config) { cfg.Device = device })
		wantTime(t, judged(t, c, first, timed(c, "code", 100)), 100, false)
		c.Restart()
		again := judged(t, c, first, timed(c, "code", 90))
		wantTime(t, again, 100, true)
		if again.Result.PersonalBest {
			t.Error("a resubmission is a personal best")
		}
		wantTime(t, judged(t, c, second, timed(c, "code", 80)), 100, true)
		wantTime(t, judged(t, c, third, timed(c, "code", 120)), 100, true)
		wantRows(t, standings(t, c, contest.StandingsQuery{}), "=1 first 100 #1", "=1 second 100 #3", "=1 third 100 #4")
	}
}

func TestAKeptTimeBringsItsFiguresAndNothingElse(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	disturbed, unused := report.Warningf(report.KindNoise, 0, "disturbed"), report.Warningf(report.KindCompile, 3, "unused")
	original := timed(c, "code", 100)
	original.IntervalUS, original.Samples, original.Retaken = &[2]float64{99, 101}, 15, 2
	original.Flagged, original.Noisy = true, true
	original.File, original.Log, original.Output, original.Launch = "secret.cu", "secret", "secret", &report.Launch{Kernel: "secret"}
	original.Findings = []report.Finding{report.Warningf(report.KindCompile, 1, "secret"), disturbed}
	judged(t, c, first, original)

	copied := timed(c, "code", 90)
	copied.IntervalUS, copied.Samples, copied.Retaken, copied.Noisy = &[2]float64{80, 95}, 101, 9, true
	copied.File, copied.Log, copied.Output = "own.cu", "own log", "own output"
	copied.Findings = []report.Finding{report.Warningf(report.KindNoise, 0, "own noise"), unused}
	got := judged(t, c, second, copied)

	want := original
	want.File, want.Log, want.Output, want.Launch = copied.File, copied.Log, copied.Output, nil
	want.TimeKept, want.Findings = true, []report.Finding{unused, disturbed}
	if !reflect.DeepEqual(*got.Report, want) {
		t.Errorf("got %+v\nwant %+v", *got.Report, want)
	}
	if r := got.Result; r.TFLOPS != want.TFLOPS || *r.Baseline != *want.Baseline || !r.Flagged {
		t.Errorf("lists show %+v", r)
	}
}

func TestOnlyANoisyTimeGivesWayAndOnlyOnce(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	for _, step := range []struct {
		us    float64
		noisy bool
		want  float64
	}{{120, true, 120}, {110, true, 120}, {100, false, 100}, {90, false, 100}, {80, true, 100}} {
		r := timed(c, "code", step.us)
		r.Noisy = step.noisy
		s := judged(t, c, first, r)
		wantTime(t, s, step.want, step.want != step.us)
		if s.Report.Noisy != (step.want == 120) {
			t.Errorf("after %+v, noisy is %t", step, s.Report.Noisy)
		}
	}
	wantRows(t, standings(t, c, contest.StandingsQuery{}), "1 first 100 #3")
}

func TestNoTimeIsKeptAcrossFingerprintsOrBoards(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	judged(t, c, first, timed(c, "code", 100))
	judged(t, c, first, timed(c, "", 100))
	for _, change := range []func(*report.Report){
		func(r *report.Report) { r.Fingerprint = "" },
		func(r *report.Report) { r.Fingerprint = "other code" },
		func(r *report.Report) { r.Device.Name = "Another GPU" },
		func(r *report.Report) { r.ChallengeVersion = "later" },
		func(r *report.Report) { r.Protocol++ },
	} {
		r := timed(c, "code", 90)
		change(&r)
		id := c.Enter(first)
		c.Plant(id, r)
		wantTime(t, status(t, c, id), 90, false)
	}
}

func TestARejectionNeitherSetsNorTakesATime(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	wrong := c.Report(report.WrongAnswer)
	wrong.Fingerprint = "code"
	judged(t, c, first, wrong)
	wantTime(t, judged(t, c, first, timed(c, "code", 100)), 100, false)
	if got := judged(t, c, second, wrong).Report; !reflect.DeepEqual(*got, wrong) {
		t.Errorf("the rejection became %+v", got)
	}
	wantRows(t, standings(t, c, contest.StandingsQuery{}), "1 first 100 #2")
}

func TestVerdictsAtOnceAgreeOnOneTime(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	var verdicts sync.WaitGroup
	var ids []job.ID
	for range 8 {
		ids = append(ids, c.Enter(first))
	}
	for _, id := range ids {
		lease := c.Take()
		verdicts.Go(func() {
			if err := lease.Finish(t.Context(), job.Outcome{Report: new(timed(c, "code", float64(100+id)))}); err != nil {
				t.Error(err)
			}
		})
	}
	verdicts.Wait()
	measured := slices.IndexFunc(ids, func(id job.ID) bool { return !status(t, c, id).Report.TimeKept })
	if measured < 0 {
		t.Fatal("every time is a kept one")
	}
	for i, id := range ids {
		wantTime(t, status(t, c, id), float64(100+ids[measured]), i != measured)
	}
}
