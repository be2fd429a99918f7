package sweep

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

func TestASeriesStopsBeforeALaunchThatIsSureToBeTooLong(t *testing.T) {
	catalog, _ := challenge.Load(challenges.Files)
	gemm := catalog.Find("gemm")
	last, _ := gemm.Ranked.With("1000")
	next, _ := gemm.Ranked.With("2000")
	c := &Contender{Series: &Series{Timing: Measured}, job: runner.Job{Challenge: gemm}, size: last}
	c.measure = func(context.Context, Study, runner.Job) (report.Report, error) {
		return report.Report{Verdict: report.Accepted}, nil
	}
	for us, want := range map[float64]string{10e6: "stopped one launch would take about 1m20s", 7e6: "accepted"} {
		c.Points = []Point{timed(1000, us)}
		if p, err := c.point(t.Context(), nil, next, time.Minute); !strings.HasPrefix(fmt.Sprint(p.Verdict, " ", p.Note), want) {
			t.Errorf("after %g µs: %+v, %v", us, p, err)
		}
	}
}

func TestEachRoutineOfCuBLASHasTheToleranceOfItsOwnPrecision(t *testing.T) {
	catalog, _ := challenge.Load(challenges.Files)
	for name, want := range map[string][2]string{
		"matmul": {"matmul", "gemm-tf32"}, "gemm-tf32": {"gemm", "gemm-tf32"}, "gemm-f16": {"gemm-f16", "gemm-f16"},
	} {
		for i, tensor := range []bool{false, true} {
			if got, err := productLike(catalog.Find(name), tensor, catalog); err != nil || got.Name != want[i] {
				t.Errorf("%s, tensor cores %v: %v, %v", name, tensor, got, err)
			}
		}
	}
}
