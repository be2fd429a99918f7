package sweep

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/hostcode"
	"github.com/warpcup/warpcup/internal/program"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/stats"
)

// Placeholder stands for the size in a program's arguments.
const Placeholder = "{n}"

// Units has the microseconds of each unit of time, as programs write it.
var Units = map[string]float64{
	"ns": 1e-3, "us": 1, "µs": 1, "μs": 1, "usec": 1, "microseconds": 1, "ms": 1e3, "msec": 1e3, "millisecond": 1e3, "milliseconds": 1e3,
	"s": 1e6, "sec": 1e6, "second": 1e6, "seconds": 1e6,
}

// Runnable is a program that has been built.
type Runnable interface {
	Run(context.Context, program.Call) (status int, err error)
}

// Program is how to sweep one.
type Program struct {
	Runnable
	Args, Environment []string
	// UnitUS is the microseconds of its number where it prints no unit; 0 if that is unknown.
	UnitUS float64
	// Runs at each size give the interval, and Limit bounds one.
	Runs  int
	Limit time.Duration
}

// Measure fills a series with the last number that the program prints at each size.
func (p Program) Measure(ctx context.Context, s *Series, sizes []int64, progress func(report.Progress)) error {
	s.Timing = SelfReported
	for i, n := range slices.Sorted(slices.Values(sizes)) {
		progress(report.Progress{Stage: report.Sweeping, Done: int64(i), Total: int64(len(sizes))})
		point, err := p.point(ctx, n)
		if err != nil {
			return err
		}
		point.N = n
		if s.Points = append(s.Points, point); s.ended() {
			break
		}
	}
	return nil
}

func (p Program) point(ctx context.Context, n int64) (Point, error) {
	point := Point{Verdict: Reported}
	var unitUS float64
	for range p.Runs {
		printed, failed, err := p.run(ctx, n)
		if err != nil || failed != nil {
			return *cmp.Or(failed, &Point{}), err
		}
		value, unit, fault := lastNumber(printed)
		if fault != "" {
			return Point{Verdict: report.RuntimeError, Note: fault}, nil
		}
		unitUS = cmp.Or(Units[unit], p.UnitUS)
		point.samples = append(point.samples, value*cmp.Or(unitUS, 1))
	}
	summary := stats.Bounded(point.samples)
	if unitUS > 0 && summary.Low <= 0 {
		return Point{Verdict: TooShort, Note: "it prints a time that is not above zero; print more digits"}, nil
	}
	if point.Samples, point.Value = summary.Count, &summary.Median; unitUS > 0 {
		point.TimeUS, point.Value = point.Value, nil
	}
	if summary.Count > 1 {
		point.Interval = &[2]float64{summary.Low, summary.High}
	}
	return point, nil
}

// run returns the end of the program's output, or the point of a run that failed.
func (p Program) run(ctx context.Context, n int64) (printed string, failed *Point, err error) {
	var args []string
	for _, arg := range p.Args {
		args = append(args, strings.ReplaceAll(arg, Placeholder, strconv.FormatInt(n, 10)))
	}
	limited, cancel := context.WithTimeout(ctx, p.Limit)
	defer cancel()
	var stdout, stderr tail
	status, err := p.Run(limited, program.Call{Args: args, Stdout: &stdout, Stderr: &stderr, Environment: p.Environment})
	said := fmt.Sprintf("it exits with %d", status)
	if words := cmp.Or(stderr.lastLine(), stdout.lastLine()); words != "" {
		said += fmt.Sprintf(": %.300s", words)
	}
	switch {
	case ctx.Err() != nil:
		return "", nil, ctx.Err()
	case limited.Err() != nil:
		return "", new(stopped("one run takes longer than the limit of %s (--time-limit)", p.Limit)), nil
	case err != nil || status == 0:
		return string(stdout), nil, err
	case outOfMemory.Match(stderr) || outOfMemory.Match(stdout):
		return "", new(stopped("it outgrows the memory, and %s", said)), nil
	}
	return "", &Point{Verdict: report.RuntimeError, Note: said}, nil
}

var (
	outOfMemory = regexp.MustCompile(`out of memory|cudaErrorMemoryAllocation|bad_alloc`)
	// number is one that is no part of a word such as fp32.
	number    = regexp.MustCompile(`(?i)([-+]?(?:\b\d+(?:\.\d*)?|\B\.\d+)(?:e[-+]?\d+)?|\b(?:nan|inf)\b)`)
	unitAfter = regexp.MustCompile(`^[ \t]*(\pL*)`)
	// afterComma is a time's end after a comma that may be decimal or part thousands.
	afterComma = regexp.MustCompile(`^\d,(?:\d+|\d{3}\.\d+)$`)
)

func lastNumber(text string) (value float64, unit, fault string) {
	all := number.FindAllStringIndex(text, -1)
	if all == nil {
		return 0, "", "it prints no number on its standard output"
	}
	from, to := all[len(all)-1][0], all[len(all)-1][1]
	unit = unitAfter.FindStringSubmatch(text[to:])[1]
	value, err := strconv.ParseFloat(text[from:to], 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, "", fmt.Sprintf("its last number is %.40s, which is not finite", text[from:to])
	} else if Units[unit] > 0 && afterComma.MatchString(text[max(from-2, 0):to]) {
		return 0, "", "its time follows a comma that may be decimal or part thousands; print it as in 1234.5 ms"
	}
	return value, unit, ""
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const kept = 16 << 10
	if *t = append(*t, data...); len(*t) > 2*kept {
		*t = append((*t)[:0], (*t)[len(*t)-kept:]...)
	}
	return len(data), nil
}

// lastLine passes over the label that the CPU device gives its times.
func (t *tail) lastLine() string {
	text := strings.TrimSpace(strings.ReplaceAll(string(*t), hostcode.ModelledEvents, ""))
	return text[strings.LastIndex(text, "\n")+1:]
}

// InUnit turns the values of a series, whose unit was unknown, into times.
func (s *Series) InUnit(unitUS float64) {
	for i, p := range s.Points {
		if p.Value == nil || unitUS == 0 || *p.Value <= 0 {
			continue
		}
		s.Points[i].TimeUS, s.Points[i].Value = new(*p.Value*unitUS), nil
		if p.Interval != nil {
			s.Points[i].Interval = &[2]float64{p.Interval[0] * unitUS, p.Interval[1] * unitUS}
		}
	}
}
