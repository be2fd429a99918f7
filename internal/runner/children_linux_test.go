package runner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

func judges() []int { return children("judge") }

// children returns the ids of this process's own living children of a role.
func children(role string) []int {
	var ids []int
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range statuses {
		status, _ := os.ReadFile(path)
		command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
		if strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", os.Getpid())) && strings.HasSuffix(string(command), role+"\x00") {
			id, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			ids = append(ids, id)
		}
	}
	return ids
}

func TestAJudgeKilledFromOutsideIsNoVerdict(t *testing.T) {
	r := newRunner(t, "cpu", runner.DefaultLimits().WithTimeLimit(time.Hour))
	got, err := r.Judge(t.Context(), readJob(t, endless, awkward), func(p report.Progress) {
		if p.Stage == report.Running {
			for _, id := range judges() {
				_ = syscall.Kill(id, syscall.SIGKILL)
			}
		}
	})
	if err == nil || !strings.Contains(err.Error(), "the judge ended early (signal: killed)") {
		t.Errorf("got %+v, %v", got, err)
	}
	mustJudge(t, r, readJob(t, correct, awkward), report.Accepted)
}

func TestACompilerEndedFromOutsideIsNoVerdict(t *testing.T) {
	job := readJob(t, "testdata/hostile/template-bomb.cu", awkward)
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		go func() {
			for len(children("compiler")) == 0 && t.Context().Err() == nil {
				time.Sleep(10 * time.Millisecond)
			}
			// By then it is at work on the source.
			time.Sleep(500 * time.Millisecond)
			for _, id := range children("compiler") {
				_ = syscall.Kill(id, signal)
			}
		}()
		got, err := newRunner(t, "cpu", runner.DefaultLimits()).Judge(t.Context(), job, nil)
		if err == nil || !strings.Contains(err.Error(), "the compiler ended early") {
			t.Errorf("after %s: %+v, %v", signal, got, err)
		}
	}
}

func TestALaunchThatExhaustsTheCPUDevicesMemoryHasAVerdict(t *testing.T) {
	// Linux lets the mapping that crosses the limit pass, so several must be due after it.
	const cores, room = 16, 240 << 20
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	job := readJob(t, "testdata/hostile/local-memory-hog.cu", "64")
	r := newRunner(t, "cpu", runner.DefaultLimits().WithTimeLimit(time.Minute))
	// The real limit is gigabytes away.
	for _, id := range judges() {
		if err := unix.Prlimit(id, unix.RLIMIT_DATA, &unix.Rlimit{Cur: room, Max: room}, nil); err != nil {
			t.Fatal(err)
		}
	}
	got := mustJudge(t, r, job, report.RuntimeError)
	if wantFinding(t, got, "more memory than the CPU device may use"); got.Output != "" {
		t.Errorf("the output is %.200q", got.Output)
	}
}

func TestChildrenSeeNoToken(t *testing.T) {
	t.Setenv("WARPCUP_DISCORD_TOKEN", "secret")
	newRunner(t, "cpu", runner.DefaultLimits())
	var all string
	for _, id := range judges() {
		environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", id))
		all += string(environment)
	}
	if !strings.Contains(all, "GOMAXPROCS=") || strings.Contains(all, "secret") {
		t.Errorf("the children's environment is %q", all)
	}
}

func TestASpareThatDiesIsReplaced(t *testing.T) {
	r := newServerRunner(t, "cpu", runner.DefaultLimits())
	job := readJob(t, correct, awkward)
	mustJudge(t, r, job, report.Accepted)
	for _, id := range judges() {
		_ = syscall.Kill(id, syscall.SIGKILL)
		for slices.Contains(judges(), id) {
			time.Sleep(time.Millisecond)
		}
	}
	// A spare that was still starting when it died costs its taker nothing either.
	for range 2 * r.Capacity() {
		mustJudge(t, r, job, report.Accepted)
	}
}

func TestNoChildOutlivesItsRunner(t *testing.T) {
	r := newServerRunner(t, "cpu", runner.DefaultLimits())
	mustJudge(t, r, readJob(t, correct, awkward), report.Accepted)
	if err := r.Close(); err != nil || len(judges()) > 0 {
		t.Errorf("%v are left: %v", judges(), err)
	}
}

// awaitReplays returns the ids of the replaying children once there are so many.
func awaitReplays(count int) []int {
	for ; ; time.Sleep(5 * time.Millisecond) {
		if ids := children("replay"); len(ids) >= count {
			return ids
		}
	}
}

func TestReplaysTakeTurnsAndOneThatIsKilledLeavesTheVerdict(t *testing.T) {
	const places, entries = 2, 3
	r, job := newRunner(t, "cpu", replayingFor(time.Hour)), readJob(t, endless, awkward)
	reports := make(chan report.Report)
	var replaying sync.WaitGroup
	replaying.Add(entries)
	for range entries {
		go func() {
			got, _ := r.Replay(t.Context(), job, wrongOnGPU(), func(p report.Progress) {
				if p.Stage == report.Replaying {
					replaying.Done()
				}
			})
			reports <- got
		}()
	}
	replaying.Wait()
	for left := entries; left > 0; left-- {
		ids := awaitReplays(min(left, places))
		if len(ids) > places {
			t.Errorf("%d replays run at once", len(ids))
		}
		_ = syscall.Kill(ids[0], syscall.SIGKILL)
		wantOnlyANote(t, <-reports, "through no fault of the entry, the replay ended early (signal: killed)")
	}
	if err := r.Close(); err != nil || len(children("replay")) > 0 {
		t.Errorf("%v are left: %v", children("replay"), err)
	}
}
