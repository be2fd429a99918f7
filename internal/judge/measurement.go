package judge

import (
	"fmt"
	"strings"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/stats"
)

// Measurement is a time in microseconds, and how it came about.
type Measurement struct {
	stats.Summary
	// Samples are the times that it sums up, in the order in which they were taken.
	Samples []float64
	// StepsUS has the time of each step of the plan, where that is known.
	StepsUS []float64 `json:",omitempty"`
	// Retaken is how many samples were left out, and Disturbances is what spoilt them.
	Retaken      int
	Disturbances []device.Disturbance
	// Noisy says that too few samples were undisturbed, so that all count.
	Noisy bool
	// PlainUS is 0 unless the time is of spread samples, since plain ones took only so long.
	PlainUS float64
	// Doubts are what the device noticed in a launch whose output was right all the same.
	Doubts []report.Finding `json:",omitempty"`
}

// once is the measurement of a single launch.
func once(t device.Timing) Measurement {
	return Measurement{Summary: stats.Summary{Median: t.US, Count: 1}, Samples: []float64{t.US}, StepsUS: t.StepsUS, Doubts: t.Doubts}
}

// Findings returns what a contestant should know about the launches and their time.
func (m Measurement) Findings() []report.Finding {
	findings := explain.WithSeverity(m.Doubts, report.Warning)
	if m.PlainUS > 0 {
		findings = append(findings, report.Warningf(report.KindPerformance, 0,
			"the kernel takes %s on inputs between -1 and 1 and longer on inputs of a wide range, so it is timed on those; "+
				"a few per cent are usual for busy tensor cores, which draw more power on such inputs",
			report.FormatTime(m.PlainUS, false)))
	}
	var causes []string
	for _, d := range m.Disturbances {
		causes = append(causes, string(d))
	}
	noisy := fmt.Sprintf("the device was noisy (%s)", strings.Join(causes, "; "))
	switch {
	case m.Noisy:
		findings = append(findings, report.Warningf(report.KindNoise, 0,
			"%s and did not settle, so the time may be too long; try again later, and see what warpcup doctor says on that machine", noisy))
	case 4*m.Retaken > m.Count:
		findings = append(findings, report.Warningf(report.KindNoise, 0,
			"%s; %d samples were taken again, and the time is of undisturbed ones", noisy, m.Retaken))
	}
	return findings
}
