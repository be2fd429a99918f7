package report

import (
	"fmt"
	"strings"
)

// Kind classifies a finding for programs.
type Kind string

// The kinds of finding.
const (
	KindFile          Kind = "file"
	KindOption        Kind = "option"
	KindCompile       Kind = "compile"
	KindName          Kind = "name"
	KindSignature     Kind = "signature"
	KindLaunch        Kind = "launch"
	KindOutOfBounds   Kind = "out_of_bounds"
	KindMisaligned    Kind = "misaligned"
	KindRace          Kind = "race"
	KindUninitialized Kind = "uninitialized"
	KindTransposed    Kind = "transposed"
	KindBarrier       Kind = "barrier"
	KindDeadlock      Kind = "deadlock"
	KindTrap          Kind = "trap"
	KindStack         Kind = "stack"
	KindHeap          Kind = "heap"
	KindTimeLimit     Kind = "time_limit"
	KindUnsupported   Kind = "unsupported"
	KindUnwritten     Kind = "unwritten"
	KindInputModified Kind = "input_modified"
	KindMismatch      Kind = "mismatch"
	KindPrecision     Kind = "precision"
	KindPerformance   Kind = "performance"
	KindHost          Kind = "host"
	KindLibrary       Kind = "library"
	KindReplay        Kind = "replay"
	KindNoise         Kind = "noise"
)

// Severity says whether a finding rejects the entry.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one thing to tell the contestant: what happened, where, and what
// to try. Message is plain text and may quote the contestant's own.
type Finding struct {
	Kind     Kind     `json:"kind"`
	Severity Severity `json:"severity"`
	// Line is in the contestant's file, from 1; 0 when there is none.
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// Errorf returns a finding that rejects the entry.
func Errorf(kind Kind, line int, format string, args ...any) Finding {
	return Finding{Kind: kind, Severity: Error, Line: line, Message: fmt.Sprintf(format, args...)}
}

// Warningf returns a finding that leaves the verdict alone.
func Warningf(kind Kind, line int, format string, args ...any) Finding {
	return Finding{Kind: kind, Severity: Warning, Line: line, Message: fmt.Sprintf(format, args...)}
}

// Rejection is the entry's own fault on its way up from the stage that found
// it. It travels as an error to end the work early, and the runner turns it
// into a Report; every other error is a failure of ours.
type Rejection struct {
	Verdict  Verdict
	Findings []Finding
	Log      string
	// Map is nil unless an output was compared and found wrong.
	Map *Map
	// Cause is those of the findings that say what the kernel computes in place of the answer.
	Cause []Finding
}

// Rejectf returns a rejection with one finding.
func Rejectf(verdict Verdict, kind Kind, line int, format string, args ...any) *Rejection {
	return &Rejection{Verdict: verdict, Findings: []Finding{Errorf(kind, line, format, args...)}}
}

func (r *Rejection) Error() string {
	messages := make([]string, len(r.Findings))
	for i, f := range r.Findings {
		messages[i] = f.Message
	}
	return strings.Join(messages, "\n")
}
