package contest_test

import (
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/store"
)

var otherGPU = report.Device{Kind: report.GPU, Name: "Other GPU"}

func on(device report.Device) func(*contest.Config) {
	return func(cfg *contest.Config) { cfg.Device = device }
}

func finishOn(c *contesttest.Competition, device report.Device, us float64) job.ID {
	lease, r := c.TakeOn(device), c.Accepted(us)
	r.Device = device
	c.Finish(lease, r)
	return lease.Job().Submission
}

func TestWithNoWorkerASubmissionWaitsAndSaysSo(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t, on(report.Device{}))
	id := c.Enter(first)
	shown := follow(t, c, id, 0)
	wantShown(t, shown, "Place 1 in the queue. There is no device to judge on at present. Your entry is kept.")
	c.AddWorker(otherGPU)
	wantShown(t, shown, "Place 1 in the queue.")
	c.RemoveWorker(otherGPU)
	wantShown(t, shown, "Place 1 in the queue. There is no device to judge on at present: no worker has Other GPU. Your entry is kept.")

	// The first worker's model has become the competition's, whoever comes later.
	c.AddWorker(contesttest.GPU)
	if s := must(c.Service(t.Context(), anonymous)); !status(t, c, id).NoWorker || !strings.Contains(s.Trouble(), "1 submission waits") {
		t.Errorf("with another model the service is %+v", s)
	}
	if err := c.SetDevice(t.Context(), contesttest.Organiser, "test"); err != nil {
		t.Fatal(err)
	}
	finishOn(c, contesttest.GPU, 100)
	wantRows(t, standings(t, c, contest.StandingsQuery{}), "1 first 100 #1")

	c.Restart(on(otherGPU))
	if device := must(c.Settings(t.Context())).Device; device != contesttest.GPU {
		t.Errorf("the server's own device has undone the choice: %v", device)
	}
}

func TestACompetitionThatWasTriedOutOnTheCPUMovesToTheFirstGPU(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t, on(contesttest.CPU))
	for _, want := range []report.Device{contesttest.CPU, otherGPU} {
		if c.AddWorker(otherGPU); must(c.Settings(t.Context())).Device != want {
			t.Errorf("the device is not %s", want.Name)
		}
		c.Restart(on(report.Device{}))
	}
}

func TestARoundsEntriesAndItsFinalGoToItsDevice(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	c.AddWorker(otherGPU)
	c.OpenRound(contest.RoundSpec{Device: "other", Prizes: "matmul: a mug"})
	inRound := c.Enter(first)
	must(c.CloseRound(t.Context(), contesttest.Organiser, "spring", ""))
	practice := c.Enter(first)
	if place := status(t, c, practice).Place; place != 1 {
		t.Errorf("behind an entry for another device it has place %d", place)
	}
	if finishOn(c, contesttest.GPU, 100) != practice || finishOn(c, otherGPU, 200) != inRound {
		t.Fatal("the jobs went to each other's device")
	}
	c.Config.Device = otherGPU
	c.HoldFinal(nil)
	if winners := c.AwaitReview("spring").Winners; len(winners.Rows) != 1 || winners.Device != otherGPU {
		t.Errorf("the winners are %+v", winners)
	}
}

func TestAJobThatKillsThreeWorkersWaitsForAnOrganiser(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	id := c.Enter(first)
	for range 3 {
		if err := c.Take().Finish(t.Context(), job.Outcome{Lost: true, Failure: "the host is gone"}); err != nil {
			t.Fatal(err)
		}
		c.Restart()
	}
	if s := status(t, c, id); s.State != contest.SetAside || !strings.Contains(s.Text(), "The fault is ours") {
		t.Fatalf("the status is %q", s.Text())
	}
	public, own := must(c.Service(t.Context(), first)), must(c.Service(t.Context(), contesttest.Organiser))
	if public.Lines[0].SetAside != 1 || public.SetAside != nil || public.Workers[0].Host != "" {
		t.Errorf("a contestant sees %+v", public)
	}
	if len(own.SetAside) != 1 || own.SetAside[0].Cause != "the host is gone" || own.SetAside[0].Losses != 3 || own.Workers[0].Host == "" {
		t.Errorf("an organiser sees %+v", own)
	}
	must(0, c.Disqualify(t.Context(), contesttest.Organiser, id, "it kills"))
	again := must(c.RejudgeChallenge(t.Context(), contesttest.Organiser, "matmul", "all"))
	if own = must(c.Service(t.Context(), contesttest.Organiser)); len(own.SetAside)+own.Lines[0].SetAside+again > 0 {
		t.Errorf("once it is disqualified, %d are tried again and an organiser sees %+v", again, own)
	}
	must(0, c.Reinstate(t.Context(), contesttest.Organiser, id, "it does not"))
	must(0, c.RejudgeSubmission(t.Context(), contesttest.Organiser, id, "mended"))
	c.Judge(c.Take(), 100)
	wantRows(t, standings(t, c, contest.StandingsQuery{}), "1 first 100 #1")
}

func TestAnotherProcessSeesAChallengeThatIsAdded(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	db := must(store.Open(t.Context(), c.Database()))
	defer db.Close()
	beside := must(contest.Open(t.Context(), c.Config, db))
	c.ChangeMatmul("next")
	if version := must(beside.Challenge(t.Context(), anonymous, "matmul")).Version; version != "next" {
		t.Errorf("it has the version %s", version)
	}
	// Nothing tells the server that leads, so it must find the row by itself.
	id := must(beside.Submit(t.Context(), contesttest.Request(first))).ID
	c.Judge(c.Take(), 100)
	if s := must(beside.Follow(t.Context(), first, id, 0, func(contest.Status) {})); s.Label() != "Accepted" {
		t.Errorf("it is %q", s.Label())
	}
}

func TestOnlyAWorkersTokenNamesAWorker(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	secret := must(c.NewWorkerToken(t.Context(), contesttest.Organiser, " GPU_1.Lab > *"))
	if name := must(c.WorkerName(t.Context(), secret.Text)); name != "gpu-1-lab" {
		t.Errorf("the name is %q", name)
	}
	wantError[job.Refusal](t, errOf(c.WorkerName(t.Context(), c.Token(first, contest.APIToken))), "no worker's")
	wantError[contest.Unknown](t, errOf(c.Authenticate(t.Context(), contest.APIToken, secret.Text)), "unknown")
	wantError[contest.Forbidden](t, errOf(c.NewWorkerToken(t.Context(), first, "mine")), "organiser")
	wantRefusal(t, errOf(c.NewWorkerToken(t.Context(), contesttest.Organiser, "*")), "letters and digits")
}

func TestAHouseKernelThatWaitsForAnotherDeviceHoldsUpNoRound(t *testing.T) {
	t.Parallel()
	c := verifiedThree(t)
	c.AddWorker(otherGPU)
	c.OpenRound(contest.RoundSpec{Prizes: "matmul: a mug"})
	c.Score(first, 100)
	must(0, c.SetDevice(t.Context(), contesttest.Organiser, "other"))
	c.StartHouse()
	c.TakeOn(otherGPU)
	// Each device has one in hand, and neither is ever judged.
	c.Take()
	must(c.CloseRound(t.Context(), contesttest.Organiser, "spring", ""))
	c.HoldFinal(nil)
	if winners := c.AwaitReview("spring").Winners; len(winners.Rows) != 1 {
		t.Errorf("the winners are %+v", winners)
	}
}
