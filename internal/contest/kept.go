package contest

import (
	"slices"

	"github.com/warpcup/warpcup/internal/report"
)

// KeepTime is the rule that resubmitting draws no luckier time. It takes an
// accepted report, and the one whose time is kept for its fingerprint on its
// board, or nil. It returns the report to record, and whether that one's time is
// the kept one from now on. Only a noisy time gives way, and only to a quiet one.
func KeepTime(r report.Report, kept *report.Report) (report.Report, bool) {
	switch {
	case r.Fingerprint == "":
		return r, false
	case kept == nil || kept.Noisy && !r.Noisy:
		return r, true
	}
	return withTimingOf(r, kept), false
}

// withTimingOf takes figures alone from kept, which may be another user's.
func withTimingOf(r report.Report, kept *report.Report) report.Report {
	r.TimeKept = true
	r.TimeUS, r.IntervalUS, r.Samples = kept.TimeUS, kept.IntervalUS, kept.Samples
	r.SamplesUS = kept.SamplesUS
	r.TFLOPS, r.GBs, r.Baseline = kept.TFLOPS, kept.GBs, kept.Baseline
	r.Flagged, r.Noisy, r.Retaken = kept.Flagged, kept.Noisy, kept.Retaken

	r.Findings = slices.DeleteFunc(slices.Clone(r.Findings), isNoise)
	for _, f := range kept.Findings {
		if isNoise(f) {
			r.Findings = append(r.Findings, f)
		}
	}
	return r
}

func isNoise(f report.Finding) bool { return f.Kind == report.KindNoise }
