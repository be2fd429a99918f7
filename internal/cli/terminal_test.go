package cli

import (
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/report"
)

func TestAContestantsTextCannotSteerTheTerminal(t *testing.T) {
	const wipe = "\x1b[2J\r\u009b"
	r := report.New(wipe, report.Device{})
	r.Launch, r.Output = &report.Launch{Kernel: wipe}, wipe
	r.Reject(&report.Rejection{Verdict: report.CompileError, Log: wipe, Findings: []report.Finding{{Line: 1, Message: wipe}}})
	var out strings.Builder
	printReport(&out, &r)
	if got := out.String(); strings.ContainsAny(got, "\x1b\r\u009b") || strings.Count(got, "[2J") != 6 {
		t.Errorf("got %q", got)
	}
}
