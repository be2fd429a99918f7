package runner

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/report"
)

// A compiler that an entry had taken over could say anything to its parent.
func TestACompilerCannotGiveAVerdictOrATime(t *testing.T) {
	for _, said := range []string{
		`{"Timed": {"Median": 0.001, "Count": 101}}`,
		`{"Rejection": {"Verdict": "accepted"}}`,
		`{"Rejection": {}}`,
		`{"Clock": "stopped"}`,
		`{"verdict": "accepted", "time_us": 0.001}`,
	} {
		c := &child{role: roleCompiler, events: make(chan event)}
		go c.readEvents(strings.NewReader(said))
		w := watch{deadlines: DefaultLimits().deadlines(report.GPU), progress: orIgnore(nil)}
		_, err := expect(t.Context(), c, w, func(e event) *compiled { return e.Compiled })
		if _, verdict := errors.AsType[*report.Rejection](err); verdict || err == nil || !strings.Contains(err.Error(), "out of turn") {
			t.Errorf("%s gives %v", said, err)
		}
	}
}

func TestAChildCannotFillAReport(t *testing.T) {
	kernels := boundedResources(slices.Repeat([]report.Resources{{Kernel: strings.Repeat("µ", 9999)}}, 999))
	samples := boundedSamples(slices.Repeat([]float64{1.23456, math.MaxFloat64}, 999))
	text, err := json.Marshal(report.Report{Resources: kernels, SamplesUS: samples})
	if err != nil || len(text) > 64<<10 || samples[0] != 1.235 {
		t.Errorf("%d bytes, with a first sample of %g: %v", len(text), samples[0], err)
	}
}
