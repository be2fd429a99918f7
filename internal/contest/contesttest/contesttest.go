// Package contesttest gives tests a competition on a real database and a real
// queue, in which the test itself plays the worker.
package contesttest

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/queue"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/store"
)

// Source passes intake. It is never compiled.
const Source = "// warpcup: block=(16,16) grid=(64,64)\n__global__ void matmul(float* A, float* B, float* C) {}\n"

// patience only keeps a broken test from hanging. It ends before the minute after which a missed final is made up for.
const patience = 50 * time.Second

// The devices that reports name.
var (
	GPU = report.Device{Kind: report.GPU, Name: "Test GPU"}
	CPU = report.Device{Kind: report.CPU, Name: "Test CPU"}
)

// Competition is a running contest. Its methods end the test when they fail.
type Competition struct {
	*contest.Contest
	Config contest.Config
	// Hub is where further workers connect. Take plays one of its own.
	Hub *queue.Hub
	// Log holds that of all runs.
	Log   *Log
	Clock *Clock

	t        testing.TB
	database string
	store    *store.Store
	lead     *contest.Lead
	conn     *queue.Conn
	seats    map[report.Device]*queue.Seat
	stop     func()
	// start runs a task until the next stop.
	start     func(task func(context.Context))
	rejudging bool
}

// Start opens an empty competition on GPU, with limits that a test does not meet unless it changes them.
func Start(t testing.TB, changes ...func(*contest.Config)) *Competition {
	t.Helper()
	log, clock := &Log{}, &Clock{}
	c := &Competition{Log: log, Clock: clock, t: t, database: newDatabase(t), stop: func() {}, Config: contest.Config{
		Catalog: newCatalog(t),
		Device:  GPU,
		Limits:  contest.Limits{SourceBytes: entry.DefaultMaxBytes, Waiting: 1000, PerMinute: 1000},
		Retry:   contest.Retry{FirstPause: time.Millisecond, Tries: 3},
		Tick:    5 * time.Millisecond,
		Now:     clock.Now,
		Log:     slog.New(slog.NewTextHandler(log, nil)),
	}}
	t.Cleanup(func() { c.stop() })
	c.Restart(changes...)
	return c
}

// Restart stops the competition, and opens it again from its database.
func (c *Competition) Restart(changes ...func(*contest.Config)) {
	c.t.Helper()
	c.stop()
	for _, change := range changes {
		change(&c.Config)
	}
	db, err := store.Open(c.t.Context(), c.Database())
	c.check(err)
	c.store = db
	c.Contest, err = contest.Open(c.t.Context(), c.Config, db)
	c.check(err)
	c.Hub, err = queue.Open(queue.Config{Version: queue.VersionOf("test"), LeaseTime: time.Hour, NameOf: c.WorkerName, Log: c.Config.Log})
	c.check(err)
	broker, err := c.Hub.OpenBroker(c.Contest)
	c.check(err)
	c.lead, err = c.Lead(c.t.Context(), broker)
	c.check(err)
	c.conn, err = c.Hub.Connect()
	c.check(err)
	if c.seats = map[report.Device]*queue.Seat{}; c.Config.Device != (report.Device{}) {
		c.AddWorker(c.Config.Device)
	}

	ctx, cancel := context.WithCancel(context.Background())
	var tasks sync.WaitGroup
	c.start = func(task func(context.Context)) { tasks.Go(func() { task(ctx) }) }
	c.start(c.lead.Dispatch)
	c.start(c.Watch)
	c.start(c.lead.HoldFinals)
	if c.rejudging {
		c.start(c.lead.Rejudge)
	}
	c.stop = sync.OnceFunc(func() {
		cancel()
		tasks.Wait()
		for device := range c.seats {
			c.RemoveWorker(device)
		}
		broker.Close()
		c.conn.Close()
		c.Hub.Close()
		c.check(db.Close())
	})
}

// AddWorker has the test play a worker for a device, as it does for the configuration's.
func (c *Competition) AddWorker(device report.Device) {
	c.t.Helper()
	c.seats[device] = c.conn.Seat(device.Name)
	_, err := c.seats[device].Announce(c.t.Context(), job.Worker{Device: device, Host: "test-host", State: job.Ready})
	c.check(err)
}

// RemoveWorker undoes AddWorker.
func (c *Competition) RemoveWorker(device report.Device) {
	c.seats[device].Close()
	delete(c.seats, device)
}

// AwaitWorker waits until one matches.
func (c *Competition) AwaitWorker(matches func(job.Worker) bool) {
	c.t.Helper()
	c.await(func() (bool, string) {
		service, err := c.Service(c.t.Context(), Organiser)
		c.check(err)
		return slices.ContainsFunc(service.Workers, matches), fmt.Sprintf("the workers are %+v", service.Workers)
	})
}

// await asks ever less often, so that it does not slow what it waits for.
func (c *Competition) await(look func() (done bool, complaint string)) {
	c.t.Helper()
	const longestPause = 50 * time.Millisecond
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		if done, complaint := look(); done {
			return
		} else if time.Now().After(deadline) {
			c.t.Fatalf("%s\n%s", complaint, c.Log)
		}
		time.Sleep(pause)
	}
}

// NewSeat returns the queue of a worker in a process of its own.
func (c *Competition) NewSeat() *queue.Seat {
	c.t.Helper()
	conn, err := c.Hub.Connect()
	c.check(err)
	seat := conn.Seat("gpu:0")
	c.t.Cleanup(func() {
		seat.Close()
		conn.Close()
	})
	return seat
}

// StartRejudging lets jobs come that no submission made, in this run and all later ones.
func (c *Competition) StartRejudging() {
	c.rejudging = true
	c.start(c.lead.Rejudge)
}

// StartHouse lets the house kernels come as jobs, one at a time and matmul's first, in this run.
func (c *Competition) StartHouse() { c.start(c.lead.JudgeHouse) }

// Database returns the file, which is warpcup.db in a folder of its own.
func (c *Competition) Database() string { return c.database }

// ChangeMatmul puts another version in the place of the built-in one.
func (c *Competition) ChangeMatmul(version string) {
	c.t.Helper()
	changed := *c.Config.Catalog.Find(challenge.Default)
	changed.Version = version
	c.check(c.AddChallenge(c.t.Context(), &changed))
}

// Stop closes the database and the queue under the contest, so that its methods fail.
func (c *Competition) Stop() { c.stop() }

// Identity is a user of a front end that only tests have. Like Discord's, it is shown unverified users too.
func Identity(name string) contest.Identity {
	return contest.Identity{Provider: "test", Subject: name, Name: name, Member: true}
}

// Request is a new request that passes intake.
func Request(from contest.Identity) contest.Request {
	return contest.Request{From: from, Key: rand.Text(), File: "matmul.cu", Data: []byte(Source)}
}

// Enter submits an entry.
func (c *Competition) Enter(from contest.Identity) job.ID {
	c.t.Helper()
	receipt, err := c.Submit(c.t.Context(), Request(from))
	c.check(err)
	return receipt.ID
}

// Take waits for the next job on the configuration's device.
func (c *Competition) Take() job.Lease {
	c.t.Helper()
	return c.TakeOn(c.Config.Device)
}

// TakeOn waits for the next job on a device that has joined.
func (c *Competition) TakeOn(device report.Device) job.Lease {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	lease, err := c.seats[device].Take(ctx)
	c.check(err)
	return lease
}

// Finish ends a job with a report.
func (c *Competition) Finish(lease job.Lease, r report.Report) {
	c.t.Helper()
	c.check(lease.Finish(c.t.Context(), job.Outcome{Report: &r}))
}

// Judge accepts a job with a time, or with 0 rejects it, under the job's own version.
func (c *Competition) Judge(lease job.Lease, us float64) {
	c.t.Helper()
	r := c.Report(report.WrongAnswer)
	if us > 0 {
		r = c.Accepted(us)
	}
	r.ChallengeVersion = lease.Job().Challenge.Version
	c.Finish(lease, r)
}

// Fail ends a job with a failure of ours.
func (c *Competition) Fail(lease job.Lease, cause string) {
	c.t.Helper()
	c.check(lease.Finish(c.t.Context(), job.Outcome{Failure: cause}))
}

// Score submits an entry to an empty queue, and accepts it with a time.
func (c *Competition) Score(from contest.Identity, us float64) job.ID {
	c.t.Helper()
	id := c.Enter(from)
	c.Finish(c.Take(), c.Accepted(us))
	return id
}

// Plant stores a report that no worker of this competition could give: one of other rules, or another device.
func (c *Competition) Plant(id job.ID, r report.Report) {
	c.t.Helper()
	_, err := c.store.Record(c.t.Context(), id, r, c.Now())
	c.check(err)
}

// Report returns a report with no time, for matmul on the competition's device.
func (c *Competition) Report(verdict report.Verdict) report.Report {
	matmul := c.Config.Catalog.Find(challenge.Default)
	r := report.New("matmul.cu", c.Config.Device)
	r.Verdict, r.Challenge, r.ChallengeVersion, r.Size = verdict, matmul.Name, matmul.Version, matmul.Ranked.String()
	return r
}

// Accepted returns a report with a time. On a GPU its baseline takes 50 µs.
func (c *Competition) Accepted(us float64) report.Report {
	r := c.Report(report.Accepted)
	r.TimeUS, r.TFLOPS = &us, 2000/us
	if !r.Device.Modelled() {
		r.Baseline = &report.Baseline{Name: "cuBLAS", TimeUS: 50, Share: 50 / us}
	}
	return r
}

func (c *Competition) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}
