//go:build unix

package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/api"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/entry"
)

func (s *server) alive() bool {
	select {
	case <-s.exited:
		return false
	default:
		return true
	}
}

func (s *server) signal(signal syscall.Signal) { must(0, s.cmd.Process.Signal(signal)) }

func TestKillsAtRandomLoseNoSubmission(t *testing.T) {
	t.Parallel()
	submissions := depthtest.Pick(40, 1000)
	c, random := newCrowd(t, ""), rand.New(rand.NewPCG(8, 1))
	site := c.site()
	s := site.start(t)
	workers := []*server{c.worker("--server", s.site), c.worker("--server", s.site)}
	sent := c.send(submissions)
	kills := map[string]int{}
	// The first two kills are one of each kind.
	victims := []int{0, len(workers)}
	for next := submissions / 10; next < submissions; next += 10 + random.IntN(submissions*8/100) {
		c.await(next)
		// The board is then kept up in memory, step by step.
		s.get("/challenges/vector-add")
		victim := victims[0]
		if victims = append(victims[1:], random.IntN(len(workers)+1)); victim < len(workers) {
			workers[victim].kill()
			kills["workers"]++
		} else {
			s.kill()
			s = site.start(t)
			kills["servers"]++
		}
		for i, w := range workers {
			if !w.alive() {
				workers[i] = c.worker("--server", s.site)
				workers[i].await("connected to")
			}
		}
	}
	sent()
	if c.check(s); c.count() != submissions || len(kills) != 2 {
		t.Errorf("%d were acknowledged, through these kills: %v", c.count(), kills)
	}
	t.Log("killed", kills)
}

// slow submits what takes a worker a second or more, and returns once one has it.
func (c *crowd) slow(s *server, source string) (client *api.Client, d api.Details) {
	client = &api.Client{Server: s.site, Token: c.tokens[0]}
	d = must(client.Submit(c.t.Context(), "matmul.ptx", []byte(source), entry.Options{}, false))
	return client, c.awaitStatus(client, d, "Being judged")
}

func (c *crowd) awaitStatus(client *api.Client, d api.Details, words string) api.Details {
	c.until(words, func() bool {
		d = must(client.Submission(c.t.Context(), d.ID))
		return d.State != contest.Waiting || words != "" && strings.Contains(d.Status, words)
	})
	return d
}

func endless(t *testing.T) string {
	return strings.Replace(read(t, examplePTX), "@more bra next;", "spin: bra spin;", 1)
}

func (c *crowd) patientWorker(s *server, flags ...string) *server {
	w := setup{flags: flags, env: []string{"WARPCUP_TOKEN=" + c.workerToken, "WARPCUP_MAX_WARP_INSTRUCTIONS=0"}}
	return w.spawn(c.t, confined("worker", "--device", "cpu", "--server", s.site)...)
}

func TestAFrozenWorkerThatWakesChangesNothing(t *testing.T) {
	depthtest.NeedFull(t)
	t.Parallel()
	c := newCrowd(t, "")
	s := c.site().start(t)
	frozen := c.worker("--server", s.site)
	var client *api.Client
	var d api.Details
	// On a busy machine the signal may come after the verdict.
	for d.State != contest.Waiting {
		frozen.signal(syscall.SIGCONT)
		client, d = c.slow(s, read(t, examplePTX))
		frozen.signal(syscall.SIGSTOP)
		d = c.awaitStatus(client, d, "no worker has")
	}
	other := c.worker("--server", s.site)
	d = c.awaitStatus(client, d, "")
	other.stop()
	frozen.signal(syscall.SIGCONT)
	frozen.await(`(job handed back|the outcome is not confirmed).* submission=` + fmt.Sprint(d.ID))
	recorded := s.await(fmt.Sprintf(`"verdict recorded" submission=%d `, d.ID))[0]
	if verdicts := strings.Count(s.text(), recorded); d.Label != "Accepted" || verdicts != 1 {
		t.Errorf("it is %q, by %d verdicts", d.Label, verdicts)
	}
	c.send(20)()
	c.check(s)
}

func TestAJobThatKillsThreeWorkersIsSetAsideAndOthersGoOn(t *testing.T) {
	depthtest.NeedFull(t)
	t.Parallel()
	c := newCrowd(t, "")
	s := c.site().start(t)
	w := c.patientWorker(s)
	client, d := c.slow(s, endless(t))
	for losses := 1; losses <= 3; losses++ {
		c.awaitStatus(client, d, "Being judged")
		w.kill()
		s.await(fmt.Sprintf("submission=%d .*losses=%d", d.ID, losses))
		c.awaitStatus(client, d, "in the queue")
		w = c.patientWorker(s)
	}
	want(t, c.awaitStatus(client, d, "").Status, "The fault is ours", "set aside for an organiser")
	s.wantMetrics(`warpcup_set_aside\{device="CPU.*"\} 1`, `warpcup_failures_total\{kind="lost_worker"\} 3\n`)
	want(t, clubNight{s, c.setup}.admin("submission", "1"), "Its last failure: the worker lab .* went silent")
	c.send(1)()
	s.await(`"verdict recorded" submission=2 `)
}

func TestASignalDrainsAServerAndItsWorkers(t *testing.T) {
	depthtest.NeedFull(t)
	t.Parallel()
	c := newCrowd(t, "")
	c.env = append(c.env, "WARPCUP_DRAIN_TIME="+patience.String(), "WARPCUP_LEASE_TIME="+patience.String())
	site := c.site()
	s := site.start(t)
	w := c.patientWorker(s, "--drain", patience.String())
	client, d := c.slow(s, read(t, examplePTX))
	w.stop()
	if d = must(client.Submission(t.Context(), d.ID)); d.Label != "Accepted" {
		t.Errorf("a worker that drained has left it %q", d.Label)
	}

	w = c.patientWorker(s, "--drain", "0")
	_, d = c.slow(s, read(t, examplePTX))
	s.stop()
	want(t, s.text(), fmt.Sprintf(`"verdict recorded" submission=%d `, d.ID))

	s = site.start(t)
	_, d = c.slow(s, endless(t))
	s.signal(syscall.SIGTERM)
	c.until("the health check to fail", func() bool { return s.status("/healthz") == http.StatusServiceUnavailable })
	c.send(1)()
	w.stop()
	if want(t, w.text(), "job handed back"); s.wait() != 0 || strings.Contains(s.text(), "judging failed") {
		t.Error("the server did not end cleanly, or holds the job against its author")
	}
}

func TestAllButTheDatabaseMayBeDeleted(t *testing.T) {
	depthtest.NeedFull(t)
	t.Parallel()
	c := newCrowd(t, "")
	site := c.site()
	s := site.start(t)
	// Each user has as many waiting as the server allows.
	c.send(3 * crowdUsers)()
	s.kill()
	for _, file := range must(filepath.Glob(filepath.Join(filepath.Dir(c.database), "*"))) {
		if !strings.HasPrefix(file, c.database) {
			must(0, os.RemoveAll(file))
		}
	}
	s = site.start(t)
	c.worker("--server", s.site)
	c.check(s)
}

func TestAFullDiskRefusesSubmissionsAndLosesNone(t *testing.T) {
	depthtest.NeedFull(t)
	t.Parallel()
	c := newCrowd(t, "")
	disk := filepath.Join(c.dir, "disk")
	must(0, os.Mkdir(disk, 0o700))
	site := c.site("--data", disk)
	site.under = []string{"unshare", "--map-root-user", "--mount", "sh", "-c",
		`mount -t tmpfs -o size=16m disk disk && cp warpcup-data/* disk && exec "$@"`, "sh"}
	if said, err := exec.Command("unshare", "--map-root-user", "--mount", "true").CombinedOutput(); err != nil && os.Getenv("CI") == "" {
		t.Skipf("a small disk cannot be mounted here: %v %s", err, said)
	}
	s := site.start(t)
	disk = fmt.Sprintf("/proc/%d/root%s", s.cmd.Process.Pid, disk)
	c.send(10)()
	w := c.worker("--server", s.site)
	c.settle(s)
	w.signal(syscall.SIGSTOP)
	c.send(10)()

	filler := filepath.Join(disk, "filler")
	if err := os.WriteFile(filler, make([]byte, 32<<20), 0o600); err == nil {
		t.Fatal("the disk is not full")
	}
	// The log may have room left in its last page.
	statuses := []int{}
	for !slices.Contains(statuses, http.StatusInternalServerError) && len(statuses) < crowdUsers {
		statuses = append(statuses, c.post(s.site, fmt.Sprint("while full ", len(statuses)), len(statuses), 64))
	}
	w.signal(syscall.SIGCONT)
	s.await("an outcome could not be recorded.*disk is full")
	c.until("the health check to fail", func() bool { return s.status("/healthz") == http.StatusServiceUnavailable })
	want(t, s.get("/challenges/vector-add"), ">user")

	must(0, os.Remove(filler))
	c.send(10)()
	want(t, s.get("/healthz"), "^ok")
	c.until("the last verdict", func() bool { return c.status(s).Queues[0].Waiting == 0 })
	s.signal(syscall.SIGSTOP)
	for _, file := range must(filepath.Glob(filepath.Join(disk, "warpcup.db*"))) {
		must(0, os.WriteFile(filepath.Join(filepath.Dir(c.database), filepath.Base(file)), must(os.ReadFile(file)), 0o600))
	}
	s.signal(syscall.SIGCONT)
	c.check(s)
}

func TestDiscordDownLimitingOrRepeatingCostsNoVerdictAndDoublesNone(t *testing.T) {
	t.Parallel()
	c, discord := newCrowd(t, ""), discordtest.New(t)
	c.discord = discord
	discord.Inject(discordtest.GetApplication, discordtest.Down())
	s := c.site().start(t)
	want(t, s.text(), "Discord cannot be reached")
	c.send(5)()
	s.await("Discord: connected")

	discord.Inject(discordtest.Acknowledge, discordtest.AnswerLost())
	discord.Inject(discordtest.EditReply, discordtest.RateLimited(time.Second), discordtest.Down(),
		discordtest.GloballyRateLimited(time.Second))
	discord.Inject(discordtest.PostMessage, discordtest.Down(), discordtest.AnswerLost())
	users := []discordtest.User{first, second}
	var sent []*discordtest.Interaction
	for _, u := range users {
		i := submit(discord, u, "vector-add.ptx", string(c.source), discordtest.Text("local_size", "64"))
		i.AwaitText("in the queue")
		i.Redeliver()
		sent = append(sent, i)
	}
	want(t, discord.Run(first, "status").Reply().String(), "7 submissions wait", "0 workers")
	discord.Disconnect(discordtest.CloseUnknownError)
	c.worker("--server", s.site)
	for _, i := range sent {
		see(t, outcome(i), "^Accepted")
	}
	want(t, discord.Run(first, "status").Reply().String(), "1 worker", "lab cpu")
	discord.Posts(len(users))
	s.verify(users...)
	c.organise(func(ctx context.Context, cup *contest.Contest) {
		c.until("the last reply", func() bool { return len(must(cup.Replies(ctx, contest.Discord))) == 0 })
	})
	c.check(s)
	s.stop(sent...)
	if stored, _ := c.rows(); len(stored) != 5+len(users) || len(discord.Posts(0)) != len(users) {
		t.Errorf("there are %d submissions, and these posts: %v", len(stored), discord.Posts(0))
	}
}
