package runner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

// judges returns the ids of this process's own living judging children.
func judges() []int {
	var ids []int
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range statuses {
		status, _ := os.ReadFile(path)
		command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
		if strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", os.Getpid())) && strings.HasSuffix(string(command), "judge\x00") {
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
