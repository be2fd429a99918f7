package tune_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/plot"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
	"github.com/warpcup/warpcup/internal/tune"
)

func TestMain(m *testing.M) {
	runner.ServeIfChild()
	os.Exit(m.Run())
}

// asGPU is a study on the CPU device, whose times a search takes for measured ones.
type asGPU struct {
	*runner.Study
	// slow has each whole measurement wait so long.
	slow time.Duration
}

func (s asGPU) Measure(ctx context.Context, job runner.Job, effort judge.Effort) (report.Report, error) {
	if effort == judge.Thorough {
		time.Sleep(s.slow)
	}
	return s.Study.Measure(ctx, job, effort)
}

func (s asGPU) Device() device.Info {
	info := s.Study.Device()
	info.Kind = report.GPU
	return info
}

// The larger the block, the sooner it ends. From 900 threads on it skips elements, and from 800 on at the smallest test size.
const lopsided = `// warpcup: challenge=vector-add block=32 grid=1
__global__ void add(const float* a, const float* b, float* c, int n) {
    if (blockDim.x >= 800 && n == 1) return;
    for (int i = threadIdx.x; i < (blockDim.x >= 900 ? n / 2 : n); i += blockDim.x) c[i] = a[i] + b[i];
}`

func search(t *testing.T, blocks string, budget time.Duration) *tune.Result {
	t.Helper()
	return searchSlowly(t, blocks, budget, 0)
}

func searchSlowly(t *testing.T, blocks string, budget, slow time.Duration) *tune.Result {
	t.Helper()
	toolkittest.Need(t)
	r, err := runner.New(t.Context(), runner.Config{Device: "cpu", Limits: runner.DefaultLimits()})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	study, job := r.NewStudy(), jobOf(t, lopsided)
	defer study.End()
	job.Challenge.Tests = job.Challenge.Tests[:1]
	job.Challenge.RankedOnCPU, _ = job.Challenge.Ranked.With("50000")
	space, err := tune.NewSpace(job.Entry, job.Challenge.RankedOnCPU, r.Device().Limits, []string{"block=" + blocks}, nil)
	if err != nil {
		t.Fatal(err)
	}
	result, err := tune.Search(t.Context(), asGPU{study, slow}, job, space, budget, func(report.Progress) {})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestDroppingEarlyFindsWhatAnExhaustiveSearchDoes(t *testing.T) {
	few, many := search(t, "32,736..1024:32", time.Hour), search(t, "16..1024:16", time.Hour)
	if !few.Exhaustive || many.Exhaustive {
		t.Errorf("exhaustive: %v of few, and %v of many", few.Exhaustive, many.Exhaustive)
	}
	for _, r := range []*tune.Result{few, many} {
		if threads := r.Best.Block[0]; threads < 736 || threads >= 800 || r.Best.Status != tune.Timed || r.Configurations[0] != r.Best {
			t.Errorf("the best is %+v", r.Best)
		}
		for _, c := range r.Configurations {
			if wrong := c.Block[0] >= 800; (c.Status == tune.Rejected) != wrong || (c.TimeUS == nil) != wrong || c.Own != (c.Block[0] == 32) {
				t.Errorf("%s is %+v", c.Name(), c)
			}
		}
		if c := r.Occupancy; c.Threads != 1024 || c.Configuration.Status != tune.Rejected || c.Slower != 0 {
			t.Errorf("the occupancy's choice is %+v", c)
		}
		for _, s := range r.Chart().Panels[0].(plot.Lines).Series {
			if slices.ContainsFunc(s.Points, func(p plot.Point) bool { return p.X >= 800 }) {
				t.Errorf("a wrong configuration is plotted in %+v", s)
			}
		}
	}
	dropped := func(c *tune.Trial) bool { return c.Status == tune.Dropped }
	if *many.Best.TimeUS > *few.Best.TimeUS || !slices.ContainsFunc(many.Configurations, dropped) {
		t.Errorf("of many, the best takes %g µs and none is dropped; of few it takes %g", *many.Best.TimeUS, *few.Best.TimeUS)
	}
}

func TestTheOccupancysChoiceIsMeasuredWhereTheSpaceLacksIt(t *testing.T) {
	r := search(t, "32,64", time.Hour)
	if rows := r.Rows(); len(r.Configurations) != 2 || len(rows) != 3 || !rows[2].Suggested || rows[2].Name() != "1024×1" {
		t.Errorf("the rows are %+v", rows)
	}
	if r.Line != "// warpcup: challenge=vector-add block=64 grid=1" {
		t.Errorf("the line is %s", r.Line)
	}
}

func TestAFileThatBeatsTheWholeSpaceKeepsItsLine(t *testing.T) {
	r := search(t, "4,8", time.Hour)
	if r.Own == nil || r.Own.Name() != "32×1" || !r.OwnIsFaster() || !strings.Contains(r.Notes[0], "keep its line") {
		t.Errorf("got %+v", r)
	}
}

func TestTheBudgetEndsASearchInWhichEveryFinalistFails(t *testing.T) {
	r := searchSlowly(t, "800..898:2", 1200*time.Millisecond, 200*time.Millisecond)
	rejected := slices.DeleteFunc(r.Rows(), func(c *tune.Trial) bool { return c.Status != tune.Rejected })
	if r.Best != nil || len(rejected) > 6 {
		t.Errorf("%d finalists are measured, and the best is %v", len(rejected), r.Best)
	}
}

func TestABudgetThatIsSpentSaysWhatItLeft(t *testing.T) {
	r := search(t, "32,64", time.Nanosecond)
	if r.Best != nil || len(r.Rows()) > 0 || !strings.Contains(r.Notes[0], "left 2 configurations untried") {
		t.Errorf("got %+v", r)
	}
}
