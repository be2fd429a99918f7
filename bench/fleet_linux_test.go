package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/queue"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/store"
	"github.com/warpcup/warpcup/internal/worker"
)

const fleetUsers = 1000

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// arena is warpcup serve in a process of its own, with users, workers and browsers in this one.
type arena struct {
	b           *testing.B
	site, data  string
	server      *os.Process
	client      *http.Client
	source      []byte
	tokens      []string
	workerToken string
	// events counts the boards that browsers have been sent.
	events atomic.Int64
}

// openArena takes "" for SQLite.
func openArena(b *testing.B, postgres string) *arena {
	a := &arena{b: b, source: must(os.ReadFile("../challenges/matmul/house/tiled.cu"))}
	a.client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: fleetUsers}}
	data := b.TempDir()
	a.data = data
	a.enrol(cmp.Or(postgres, filepath.Join(data, "warpcup.db")))
	cmd := exec.Command(must(os.Executable()), "serve", "--data", data, "--database", postgres,
		"--listen", "127.0.0.1:0", "--device", "none", "--no-house")
	cmd.Args[0], cmd.Stderr = asCommand, must(os.Create(filepath.Join(data, "log")))
	cmd.Env = append(os.Environ(), "WARPCUP_MAX_PER_MINUTE=100000", "WARPCUP_MAX_WAITING=1000", "WARPCUP_DISCORD_TOKEN=", "WARPCUP_NATS=")
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	lines := bufio.NewScanner(must(cmd.StdoutPipe()))
	must(0, cmd.Start())
	a.server = cmd.Process
	b.Cleanup(func() { must(0, errors.Join(cmd.Process.Signal(syscall.SIGTERM), cmd.Wait())) })
	for a.site == "" && lines.Scan() {
		if address, found := strings.CutPrefix(lines.Text(), "Site:"); found {
			a.site = strings.TrimSpace(address)
		}
	}
	return a
}

func (a *arena) enrol(database string) {
	ctx, operator := a.b.Context(), contest.Operator("the benchmark")
	db := must(store.Open(ctx, database))
	defer db.Close()
	cup := must(contest.Open(ctx, contest.Config{Catalog: must(challenge.Load(challenges.Files))}, db))
	for i := range fleetUsers {
		user := must(cup.Verify(ctx, operator, must(cup.FindUser(ctx, operator, fmt.Sprint("user", i), true)).ID, ""))
		a.tokens = append(a.tokens, must(cup.NewTokenFor(ctx, operator, user.ID, contest.APIToken)).Text)
	}
	a.workerToken = must(cup.NewWorkerToken(ctx, operator, "bench")).Text
}

// recorded answers with a GPU's report of the source, at a time and with machine code of its own, after a pause.
type recorded struct {
	report.Report
	pause time.Duration
	began time.Time
}

func (j recorded) Judge(_ context.Context, work runner.Job, progress func(report.Progress)) (report.Report, error) {
	for _, stage := range []report.Stage{report.Compiling, report.Running} {
		progress(report.Progress{Stage: stage})
	}
	time.Sleep(j.pause)
	r := j.Report
	r.ChallengeVersion, r.Protocol = work.Challenge.Version, report.Protocol
	// Times fall by 1 % a second, so that the top of the board never stands still.
	r.TimeUS = new((500 + rand.Float64()*2000) * math.Pow(0.99, time.Since(j.began).Seconds()))
	r.Fingerprint = fmt.Sprintf("%032x", rand.Uint64())
	return r, nil
}

func (recorded) Capacity() int { return 1 }

// hire has workers join by WebSocket, each with a connection of its own, and each with one job at a time.
func (a *arena) hire(count int, pause time.Duration) {
	judge := recorded{pause: pause, began: time.Now()}
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	must(0, json.Unmarshal(must(os.ReadFile("testdata/report.json")), &judge.Report))
	var running sync.WaitGroup
	a.b.Cleanup(running.Wait)
	for range count {
		conn := must(queue.Dial(a.b.Context(), a.site, a.workerToken, queue.VersionOf("bench"), log))
		seat := conn.Seat("gpu:0")
		w := &worker.Worker{Self: job.Worker{Device: judge.Device}, Queue: seat, Judge: judge, Log: log}
		w.Prove = func(context.Context) (job.Proof, error) { return job.Proof{}, nil }
		running.Go(func() {
			defer conn.Close()
			defer seat.Close()
			must(0, w.Run(a.b.Context()))
		})
	}
	for a.metric(`warpcup_workers\{device=".+",state="ready"\}`) < float64(count) {
		time.Sleep(100 * time.Millisecond)
	}
}

// watch opens the live board in so many browsers, each on a connection of its own.
func (a *arena) watch(browsers int) {
	for range browsers {
		request := must(http.NewRequestWithContext(a.b.Context(), http.MethodGet, a.site+"/live/challenges/matmul", nil))
		response := must(a.client.Do(request)) //nolint:bodyclose // It ends with the benchmark.
		go func() {
			piece := make([]byte, 64<<10)
			for {
				n, err := response.Body.Read(piece)
				if err != nil {
					return
				} else if bytes.HasPrefix(piece[:n], []byte("id: ")) {
					a.events.Add(1)
				}
			}
		}()
	}
}

// submit returns once a submission is acknowledged.
func (a *arena) submit() {
	request := must(http.NewRequest(http.MethodPost, a.site+"/api/v1/submissions?file=matmul.cu", bytes.NewReader(a.source)))
	request.Header.Set("Authorization", "Bearer "+a.tokens[rand.IntN(len(a.tokens))])
	response, err := a.client.Do(request)
	must(0, err)
	defer response.Body.Close()
	if body := must(io.ReadAll(response.Body)); response.StatusCode != http.StatusCreated {
		a.b.Errorf("%s: %s", response.Status, body)
	}
}

// metric returns 0 for one that the server does not show.
func (a *arena) metric(pattern string) float64 {
	response, err := a.client.Get(a.site + "/metrics")
	must(0, err)
	defer response.Body.Close()
	if match := regexp.MustCompile(`(?m)^` + pattern + ` (\S+)$`).FindSubmatch(must(io.ReadAll(response.Body))); match != nil {
		return must(strconv.ParseFloat(string(match[1]), 64))
	}
	return 0
}

func (a *arena) verdicts() int { return int(a.metric(`warpcup_verdicts_total\{verdict="accepted"\}`)) }

// peakMiB is the most that the server has ever had resident.
func (a *arena) peakMiB() float64 {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", a.server.Pid)))
	return must(strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s+(\d+)`).FindSubmatch(status)[1]), 64)) / 1024
}
