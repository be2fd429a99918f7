package cli

import (
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/report"
)

func TestAContestantsTextCannotSteerTheTerminal(t *testing.T) {
	const clear = "\x1b[2J\r\u009b"
	r := report.New(clear, report.Device{})
	r.Launch, r.Output = &report.Launch{Kernel: clear}, clear
	r.Reject(&report.Rejection{Verdict: report.CompileError, Log: clear, Findings: []report.Finding{{Line: 1, Message: clear}}})
	var out strings.Builder
	printReport(&out, &r)
	if got := out.String(); strings.ContainsAny(got, "\x1b\r\u009b") || strings.Count(got, "[2J") != 6 {
		t.Errorf("got %q", got)
	}
}
