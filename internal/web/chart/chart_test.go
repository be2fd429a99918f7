package chart_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/web/chart"
)

func TestAnySamplesLieInThePlotOverDistinctTicks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fastest := rapid.Float64Range(1, 5e6).Draw(t, "fastest")
		slowest := fastest * rapid.SampledFrom([]float64{1, 1.0001, 1.01, 2, 7, 1000}).Draw(t, "spread")
		samples := rapid.SliceOfN(rapid.Float64Range(fastest, slowest), 2, 50).Draw(t, "samples")
		s := chart.NewSamples(&report.Report{TimeUS: &samples[0], SamplesUS: samples})
		for i, p := range s.Points {
			if inside := p.X > 0 && p.X < 100 && p.Y > 0 && p.Y < 100; !inside || samples[i] > 1.001*samples[0] && p.Y >= s.Median {
				t.Fatalf("%v µs is at %+v, and %v µs at %v", samples[i], p, samples[0], s.Median)
			}
		}
		distinct := slices.CompactFunc(slices.Clone(s.Y), func(a, b chart.Tick) bool { return a.Label == b.Label })
		if len(s.Y) < 1 || len(distinct) != len(s.Y) {
			t.Fatalf("the ticks are %v", s.Y)
		}
	})
}

func TestTheRecordStepsDownTowardsTheVendor(t *testing.T) {
	start := time.Date(2027, time.March, 1, 12, 0, 0, 0, time.UTC)
	marks := []chart.Mark{{At: start, US: 2000}, {At: start.AddDate(0, 0, 2), US: 200}, {At: start.AddDate(0, 0, 8), US: 100}}
	if chart.NewRecord(marks[:1], nil) != nil {
		t.Error("one mark makes a chart")
	}
	r := chart.NewRecord(marks, &report.Baseline{Name: "cuBLAS", TimeUS: 50})
	if want := "M2.00 5.40 H25.00 V61.08 H94.00 V77.84 H100"; r.Line != want || r.Vendor.At.String() != "94.60%" {
		t.Errorf("the line is %s over %v; want %s", r.Line, r.Vendor, want)
	}
	if r.X[0].Label != "1 Mar" || r.X[2].Label != "9 Mar" || r.Y[0].Label != "50 µs" || r.Y[len(r.Y)-1].Label != "2 ms" {
		t.Errorf("the axes are %v", r.Frame)
	}
}

func TestAnErrorMapHasALayerForEachKindOfCell(t *testing.T) {
	m := &report.Map{Buffer: "C", Views: []report.View{{Covers: []int64{2, 4}, Cell: []int64{1, 1}, Rows: []string{"XX.X", "...."}}}}
	want := []chart.Layer{{"right", "M2 0h1v1h-1zM0 1h4v1h-4z"}, {"wrong", "M0 0h2v1h-2zM3 0h1v1h-1z"}}
	if got := chart.NewErrorMap(m).Views[0]; !slices.Equal(got.Layers, want) || got.Width != 2*got.Height {
		t.Errorf("the view is %+v", got)
	}
	m.Views[0].Rows = nil
	if chart.NewErrorMap(m) != nil || chart.NewErrorMap(nil) != nil {
		t.Error("an invalid map is drawn")
	}
}
