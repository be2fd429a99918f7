package model_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/device/cpu/model"
)

// observation is a trial with what the CPU device counted and what the H100 took.
type observation struct {
	trial
	work       *model.Work
	measuredUS float64
}

// recorded returns a side's trials with their times, which must all be there.
func recorded(t *testing.T, side string) (observations []observation) {
	rows := map[string][]string{}
	for line := range strings.Lines(string(must(os.ReadFile(timesPath(side)))(t))) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		rows[fields[0]] = fields
	}
	for _, r := range trialsOf(t, side) {
		row := rows[r.String()]
		if row == nil {
			t.Fatalf("%s has no time in %s; run go test -run Record -record on an H100", r, timesPath(side))
		}
		observations = append(observations, observation{trial: r, measuredUS: must(strconv.ParseFloat(row[1], 64))(t)})
	}
	return observations
}

// counted runs the trials on the CPU device.
func counted(t *testing.T, observations []observation) []observation {
	for i := range observations {
		o := &observations[i]
		// A subtest frees its buffers.
		ran := t.Run(o.String(), func(t *testing.T) {
			s := o.stage(t, cpu.New(cpu.Config{}))
			s.wipe(t)
			if o.isRankedProduct() && !*update {
				o.work = s.countInPart(t)
			} else {
				o.work = must(cpu.Count(s.Module, s.launch))(t)
			}
		})
		if !ran {
			t.FailNow()
		}
	}
	return slices.DeleteFunc(observations, func(o observation) bool { return o.work == nil })
}

// countInPart runs some rows of a grid whose rows all do the same, and counts them as often as they go into it.
func (s staged) countInPart(t *testing.T) *model.Work {
	parts := int64(8)
	for s.launch.Grid[1]%parts != 0 {
		parts /= 2
	}
	s.launch.Grid[1] /= parts
	work := must(cpu.Count(s.Module, s.launch))(t)
	part := work.Counts
	for range parts - 1 {
		work.Add(&part)
	}
	work.Blocks *= parts
	return work
}

// isRankedProduct reports whether the trial has the buffers of the matmul challenge at its ranked size.
func (r trial) isRankedProduct() bool {
	return r.n == "1024" && strings.HasPrefix(strings.Join(r.args, " "), "f32[n*n] f32[n*n] zero[n*n]")
}

// comparison is a modelled time beside a measured one.
type comparison struct {
	observation
	modelledUS float64
}

func (c comparison) error() float64 { return c.modelledUS/c.measuredUS - 1 }

func (c comparison) String() string {
	return fmt.Sprintf("%-70s %9.2f µs, modelled %9.2f (%+4.0f %%)", c.trial, c.measuredUS, c.modelledUS, 100*c.error())
}

func compare(c *model.Constants, observations []observation) (comparisons []comparison) {
	for _, o := range observations {
		comparisons = append(comparisons, comparison{o, c.US(o.work)})
	}
	return comparisons
}

// accuracy sums comparisons up. Its errors are shares of the measured time, without their sign.
type accuracy struct {
	kernels, trials                    int
	spearman, median, ninetieth, worst float64
}

func (a accuracy) String() string {
	return fmt.Sprintf("%d kernels in %d launches: Spearman %.3f; median error %.1f %%, 90th percentile %.0f %%, worst %.0f %%",
		a.kernels, a.trials, a.spearman, 100*a.median, 100*a.ninetieth, 100*a.worst)
}

func accuracyOf(comparisons []comparison) accuracy {
	var measured, modelled, errors []float64
	kernels := map[string]bool{}
	for _, c := range comparisons {
		measured, modelled, errors = append(measured, c.measuredUS), append(modelled, c.modelledUS), append(errors, math.Abs(c.error()))
		kernels[c.title] = true
	}
	slices.Sort(errors)
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, errors, nil) }
	spearman := stat.Correlation(ranks(measured), ranks(modelled), nil)
	return accuracy{len(kernels), len(errors), spearman, quantile(0.5), quantile(0.9), quantile(1)}
}

// ranks gives equal values the mean of their places.
func ranks(values []float64) (places []float64) {
	sorted := slices.Sorted(slices.Values(values))
	for _, v := range values {
		first, _ := slices.BinarySearch(sorted, v)
		after, _ := slices.BinarySearch(sorted, math.Nextafter(v, math.Inf(1)))
		places = append(places, float64(first+after-1)/2)
	}
	return places
}

// rivals returns the entries that could meet on the matmul challenge's board.
func rivals(comparisons []comparison) []comparison {
	const side = 1024
	return slices.DeleteFunc(slices.Clone(comparisons), func(c comparison) bool {
		whole := c.work.Uses[2].Written >= side*side/8*model.Unit
		return !whole || !c.isRankedProduct()
	})
}

func logAccuracy(t *testing.T, comparisons []comparison) {
	for _, c := range comparisons {
		t.Log(c)
	}
	t.Log("all:", accuracyOf(comparisons))
	t.Log("products of fp32 matrices at 1024:", accuracyOf(rivals(comparisons)))
}

func TestKernelsLeftOutOfTheFitFollowTheH100(t *testing.T) {
	comparisons := compare(&model.H100, counted(t, recorded(t, heldOut)))
	logAccuracy(t, comparisons)
	for _, a := range []accuracy{accuracyOf(comparisons), accuracyOf(rivals(comparisons))} {
		if !(a.spearman >= 0.9 && a.median <= 0.3) {
			t.Errorf("%s; want at least 0.9, and a median of at most 30 %%", a)
		}
	}
}

// These were fitted on, and every contestant sets a time beside theirs.
func TestTheHouseKernelsAndTheExampleAreWithinATenth(t *testing.T) {
	house := slices.DeleteFunc(recorded(t, fitted), func(o observation) bool {
		return o.title == o.kernel || o.n != "1024" || o.grid == "8,8"
	})
	if len(house) != 4 {
		t.Fatalf("the corpus has %d of the four", len(house))
	}
	for _, c := range compare(&model.H100, counted(t, house)) {
		if t.Log(c); math.Abs(c.error()) > 0.1 {
			t.Fail()
		}
	}
}

// Each pair differs in one thing that the model counts.
func TestADesignThatTheH100FavoursIsFavoured(t *testing.T) {
	all := recorded(t, fitted)
	for about, pair := range map[string][2]string{
		"bank conflicts": {"transpose_padded n=1024", "transpose_in_conflict n=1024"},
		"sectors":        {"transpose_by_reading n=512", "transpose_by_writing n=512"},
		"nounroll":       {"along_rows n=512 block=32", "never_unrolled n=512"},
		"spills":         {"patches_8x8 n=512", "patches_that_spill n=512"},
		"cp.async":       {"double_buffered n=256", "patches_4x4 n=256"},
		"contention":     {"histogram n=4096", "histogram n=16"},
		"occupancy":      {"tile_counter n=512 block=16,16 grid=528", "tile_counter n=512 block=16,16 grid=132"},
		"a tail wave":    {"one_chain n=2048 block=256", "one_chain n=4096 block=1024"},
	} {
		var chosen []observation
		for _, name := range pair {
			o := all[slices.IndexFunc(all, func(o observation) bool { return strings.HasPrefix(o.String()+" ", name+" ") })]
			o.alone = true
			chosen = append(chosen, o)
		}
		c := compare(&model.H100, counted(t, chosen))
		measured, modelled := c[1].measuredUS/c[0].measuredUS, c[1].modelledUS/c[0].modelledUS
		if modelled <= 1 || math.Abs(modelled/measured-1) > 0.3 {
			t.Errorf("%s: %s takes %.2f times as long as %s, and %.2f times on the H100", about, pair[1], modelled, pair[0], measured)
		}
	}
}
