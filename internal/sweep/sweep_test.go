package sweep

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/plot"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/stats"
)

func timed(n int64, samples ...float64) Point {
	s := stats.Bounded(samples)
	return Point{N: n, Verdict: report.Accepted, TimeUS: &s.Median, Interval: &[2]float64{s.Low, s.High}, Samples: s.Count, samples: samples}
}

func TestASavedSweepReadsBackHoweverASpreadsheetSavesIt(t *testing.T) {
	right := timed(32, 1.5, 2.5, 3.5)
	right.samples, right.Size, right.TFLOPS = nil, "m=32,n=32", 0.25
	saved := Result{Series: []*Series{
		{Name: "=cmd()", Challenge: "gemm", Device: "a GPU", Timing: Measured, Points: []Point{
			right, {N: 64, Verdict: report.WrongAnswer, Note: "wrong; -1"},
		}},
		{Name: "@cub", Timing: SelfReported, Points: []Point{{N: 1, Verdict: Reported, Value: new(-2.0)}}},
	}}
	var file strings.Builder
	if err := saved.WriteCSV(&file); err != nil || !strings.Contains(file.String(), "\n'=cmd(),32,2.5,") {
		t.Fatalf("%v: %s", err, &file)
	}
	text := file.String()
	german := strings.NewReplacer(`"m=32,n=32"`, "m=32,n=32", "wrong;' -1", `"wrong;' -1"`, ",", ";", ".", ",").Replace(text)
	heading, rows, _ := strings.Cut(text, "\n")
	first, rest, _ := strings.Cut(rows, "\n")
	for _, variant := range []string{
		text, german, "sep=;\n" + german, "\ufeffResults\r\n\r\n" + strings.ReplaceAll(text, "\n", "\r\n") + ",,,\r\n",
		strings.ToUpper(heading) + "\n" + rest + heading + "\n" + first,
	} {
		if got, err := ReadCSV("a.csv", []byte(variant)); err != nil || !reflect.DeepEqual(got, saved.Series) {
			t.Errorf("%q gives %+v, %v", variant, got, err)
		}
	}
}

func TestABadCSVIsRefusedWithItsLine(t *testing.T) {
	const heading = "a title\nseries,n,time_us\n"
	for content, want := range map[string]string{
		"1,2,3\n":                "no CSV of warpcup sweep",
		heading:                  "no rows",
		"name,n,time_us\na,1,2":  "a.csv:1: the heading lacks",
		heading + "a,1,fast":     `a.csv:3: time_us is "fast"`,
		heading + "a,1,2,5":      "a.csv:3: this row has 4 cells",
		heading + `a,"1,024",2`:  "a.csv:3: n is",
		heading + "a,1,0":        "a.csv:3: the row needs a time_us above zero",
		heading + "a,1,2\na,1,3": "a.csv:4: a has a row for n = 1 already",
	} {
		if _, err := ReadCSV("a.csv", []byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", content, err)
		}
	}
}

func TestAWrongPointIsNeverPlotted(t *testing.T) {
	const saved = "series,n,time_us,verdict\na,1,5,accepted\na,2,1,wrong_answer\na,3,7,accepted\nb,1,1,runtime_error"
	series, err := ReadCSV("a.csv", []byte(saved))
	chart, _ := (&Result{Series: series}).Chart(false)
	want := []plot.Series{
		{Name: "a (self-reported)", Points: []plot.Point{{X: 1, Y: 5, Low: 5, High: 5}, {X: 3, Y: 7, Low: 7, High: 7, AfterGap: true}}},
		{Name: "b (self-reported) (no result)"},
	}
	if got := chart.Panels[0].(plot.Lines).Series; err != nil || !reflect.DeepEqual(got, want) || !strings.Contains(chart.Note, "left out") {
		t.Errorf("got %+v, %v", got, err)
	}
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
		got = append(got, s.Label()+": "+r.SpeedUp(s))
	}
	want := "a: |a #2: 1×|a #3: 1.96×, significant|a #4: 1.96×, significant|a #5: 1×, not significant|a #6: 0.997×, not significant|" +
		"a #7: 1×, too few samples to tell|a (modelled): 1000×, modelled|a on T4: "
	if strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func TestTheLastNumberIsFoundAmongWords(t *testing.T) {
	for printed, want := range map[string]string{
		"1024\n0.125\n": "0.125  ", "took 3.5 ms on an H100 in fp32.\n": "3.5 ms ", "t=1e-3s": "0.001 s ",
		"-7, then .5": "0.5  ", "n=5: 12 µs": "12 µs ", "512,123.5": "123.5  ", "512,0.25 ms": "0.25 ms ",
		"sum 4, time -nan": "0  its last number is nan", "information": "0  it prints no number",
		"1,234.5 ms": "0  its time follows a comma", "0,25 ms": "0  its time follows a comma",
	} {
		value, unit, fault := lastNumber(printed)
		if got := fmt.Sprint(value, " ", unit, " ", fault); !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %s", printed, got)
		}
	}
}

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
