package runner

import (
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/compiler"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/stats"
)

const (
	childCommand = "__child"
	// mostRequests is how many requests one child gets, so that sending never blocks.
	mostRequests = 3
)

type role string

const (
	roleCompiler role = "compiler"
	roleJudge    role = "judge"
)

type compileRequest struct {
	Compiler    compiler.Compiler
	Entry       entry.Entry
	Arch        string
	MemoryBytes int64
}

type deviceRequest struct {
	Choice           choice
	WarpInstructions int64
	LibraryDirs      []string
}

type problemRequest struct {
	Challenge *challenge.Challenge
	Problem   challenge.Problem
}

type entryRequest struct {
	Image device.Image
	Call  entry.Call
}

// clock says whose time a child is spending, and so which limit applies.
type clock string

const (
	clockOurs    clock = "ours"
	clockCompile clock = "compile"
	clockLaunch  clock = "launch"
)

// event is a child's message. One field is set.
type event struct {
	Clock    clock            `json:",omitempty"`
	Progress *report.Progress `json:",omitempty"`

	Found     *found            `json:",omitempty"`
	Compiled  *compiler.Result  `json:",omitempty"`
	Timed     *timed            `json:",omitempty"`
	Rejection *report.Rejection `json:",omitempty"`
	Failure   *failure          `json:",omitempty"`
}

// found is the device that a choice came to, with a warning if it is a second best.
type found struct {
	Info    device.Info
	Warning string
}

// timed is an accepted entry's time in microseconds, and the vendor's where there is one.
type timed struct {
	Entry    stats.Summary
	Baseline *stats.Summary
}

// failure is an error of ours from a child.
type failure struct {
	Message string
	NoGPU   bool
}

func (f *failure) Error() string { return f.Message }

func (f *failure) Is(target error) bool { return f.NoGPU && target == ErrNoGPU }
