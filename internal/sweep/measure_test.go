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
