package sweep

import (
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/stats"
)

func timed(n int64, samples ...float64) Point {
	s := stats.Bounded(samples)
	return Point{N: n, Verdict: report.Accepted, TimeUS: &s.Median, Interval: &[2]float64{s.Low, s.High}, Samples: s.Count, samples: samples}
}

func TestASpeedUpSaysWhetherItIsSignificant(t *testing.T) {
	var many []float64
	for i := range 61 {
		many = append(many, 100+float64(i%7)/100)
	}
	saved := timed(1, 50, 50, 51, 51, 52, 52)
	saved.samples = nil
	r := Result{}
	for _, p := range []Point{
		{N: 1, Verdict: report.WrongAnswer}, timed(1, many...), timed(1, 50, 50, 51, 51, 52, 52), saved, timed(1, 80, 90, 99, 101, 110, 120),
		timed(1, 100.3, 100.3, 100.3, 100.3, 100.3, 100.3), timed(1, 80, 120),
	} {
		r.Add(&Series{Name: "a", Timing: Measured, Points: []Point{p}})
	}
	r.Add(&Series{Name: "a", Timing: Modelled, Points: []Point{timed(1, 0.1)}}, &Series{Name: "a", Device: "T4", Timing: Measured})
	r.Compare()
	var got []string
	for _, s := range r.Series {
		got = append(got, s.Label()+": "+r.speedUp(s))
	}
	want := "a: |a #2: 1×|a #3: 1.96×, significant|a #4: 1.96×, significant|a #5: 1×, not significant|a #6: 0.997×, not significant|" +
		"a #7: 1×, too few samples to tell|a (modelled): 1000×, modelled|a on T4: "
	if strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}
