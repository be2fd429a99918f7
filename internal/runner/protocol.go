package runner

import (
	"fmt"
	"time"

	"github.com/warpcup/warpcup/internal/advice"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/compiler"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/hostcode"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

const childCommand = "__child"

type role string

const (
	roleCompiler role = "compiler"
	roleJudge    role = "judge"
	roleReplay   role = "replay"
	roleProfiled role = "profiled"
)

// request is a parent's message. One field is set.
type request struct {
	Setup   *setupRequest `json:",omitempty"`
	Compile *entry.Entry  `json:",omitempty"`
	// Loop is the source of a serial loop.
	Loop  string `json:",omitempty"`
	Prove bool   `json:",omitempty"`

	Device   *deviceRequest  `json:",omitempty"`
	Problem  *problemRequest `json:",omitempty"`
	Baseline bool            `json:",omitempty"`
	Vendor   *vendorRequest  `json:",omitempty"`
	Entry    *entryRequest   `json:",omitempty"`
	Run      bool            `json:",omitempty"`
	Quiet    bool            `json:",omitempty"`

	Replay  *replayRequest  `json:",omitempty"`
	Reorder *reorderRequest `json:",omitempty"`
	Enlarge *entryRequest   `json:",omitempty"`
	Census  *entryRequest   `json:",omitempty"`
	// Vet has only its challenge and trials.
	Vet *entryRequest `json:",omitempty"`
}

type setupRequest struct {
	Compiler    compiler.Compiler
	Arch        string
	MemoryBytes int64
	WarmUp      bool
}

type deviceRequest struct {
	Choice           choice
	WarpInstructions int64
	CPULaunchTime    time.Duration
	LibraryDirs      []string
	// Preload says that the baseline is likely to be asked for.
	Preload bool
	// MemoryBytes is what the entry's code may take on the host, beyond the problem's needs.
	MemoryBytes int64
}

type problemRequest struct {
	Challenge *challenge.Challenge
	Problem   challenge.Problem
	// Study keeps the child for entry after entry.
	Study bool
}

// vendorRequest is for a study's child.
type vendorRequest struct {
	Baseline  challenge.Baseline
	Tolerance float64
	Effort    judge.Effort
	Data      *challenge.Data
}

// key is equal for requests that are.
func (p *problemRequest) key() string {
	key := p.Challenge.Name + " " + p.Challenge.Version + " " + p.Problem.Size.String()
	if p.Study {
		return key + " study"
	}
	return key
}

type entryRequest struct {
	Entry entry.Entry
	// Challenge may differ from the one that was posed in what no version covers, such as its kin.
	Challenge *challenge.Challenge
	// Image is nil where the entry's source is the code.
	Image *device.Image
	Probe challenge.Probe
	// Trials are the sizes to run it at, in order. The last is timed.
	Trials []trial
	Data   *challenge.Data
	// Effort is nil except in a study.
	Effort *judge.Effort
	Laps   bool
}

// trial is one size of an entry's.
type trial struct {
	Problem challenge.Problem
	// Recording is nil unless the entry has a host function.
	Recording *plan.Recording
	// Unfit says that the entry takes too few sizes to run at this one.
	Unfit bool

	// failures are the host function's failed calls, and output is what it printed.
	failures []report.Finding
	output   string
}

func (t trial) bind(code *entry.Compiled, c *challenge.Challenge, limits plan.Limits) (entry.Call, error) {
	if t.Unfit {
		return entry.Call{}, entry.ErrUnfit
	}
	if t.Recording != nil {
		return code.BindRecording(c, t.Recording)
	}
	return code.Bind(c, t.Problem.Size, limits)
}

// locate says that a finding is from this trial, in a report about another.
func (t trial) locate(f report.Finding) report.Finding {
	f.Message = fmt.Sprintf("at %s, %s", t.Problem.Size, f.Message)
	return f
}

func (e *entryRequest) image() device.Image {
	if e.Image == nil {
		return device.Image{PTX: e.Entry.Source}
	}
	return *e.Image
}

// replayRequest has one trial.
type replayRequest struct {
	entryRequest
	Search cpu.Search
}

// reorderRequest has a trial for each order of the problem's sizes.
type reorderRequest struct {
	entryRequest
	Problem challenge.Problem
}

// clock says whose time a child is spending, and so which limit applies.
type clock string

const (
	clockOurs    clock = "ours"
	clockCompile clock = "compile"
	clockLaunch  clock = "launch"
)

// event is a child's message. One field is set, or two with GoesOn.
type event struct {
	Clock    clock            `json:",omitempty"`
	Progress *report.Progress `json:",omitempty"`
	Turned   *turned          `json:",omitempty"`
	Long     bool             `json:",omitempty"`
	Left     bool             `json:",omitempty"`
	Buffer   *delivered       `json:",omitempty"`

	Done      *done              `json:",omitempty"`
	Found     *found             `json:",omitempty"`
	Compiled  *compiled          `json:",omitempty"`
	Loaded    *loaded            `json:",omitempty"`
	Timed     *judge.Measurement `json:",omitempty"`
	Replayed  *replayed          `json:",omitempty"`
	Reordered *reordered         `json:",omitempty"`
	Counted   *counted           `json:",omitempty"`
	Rejection *report.Rejection  `json:",omitempty"`
	Failure   *failure           `json:",omitempty"`
	// GoesOn comes with a Rejection from a study's child that can take another entry.
	GoesOn bool `json:",omitempty"`
}

// delivered is a buffer that a user's data asks for.
type delivered struct {
	Name   string
	Values challenge.Values
}

// counted is what a census found. Kernels are in the order of a report's resources, which they lack.
type counted struct {
	Steps   int
	Kernels []advice.Kernel
	// Obstacle says why some were not run.
	Obstacle string
}

type done struct{}

// found is the device that a choice came to, with a warning if it is a second best.
type found struct {
	Info    device.Info
	Warning string
	// Attributes are Info's, which its JSON leaves out.
	Attributes device.Attributes
}

// compiled has Code and Lines where it has an executable.
type compiled struct {
	compiler.Result
	Code  *hostcode.Code
	Lines hostcode.Lines
}

// turned says which trial a judging child is busy with. Launch and Plan are nil until it is bound, and Resources until it runs.
type turned struct {
	Trial     int
	Launch    *report.Launch
	Plan      *report.Plan
	Resources []report.Resources
}

// reordered is the first trial at which the entry is right, or -1.
type reordered struct{ Trial int }

type loaded struct {
	// Unfit are the trials that the entry takes too few sizes for.
	Unfit       []int
	Fingerprint string
	// GridAdvice comes before the launch, which may never end.
	GridAdvice []report.Finding
}

// replayed is what the CPU device made of an entry that failed on a GPU.
type replayed struct {
	// Findings are the faults that ended the launch, and then the device's doubts.
	Findings []report.Finding
	// Obstacle says why some blocks were not run, and Line where it is, if it has one.
	Obstacle string
	Line     int
}

// failure is an error of ours from a child.
type failure struct {
	Message       string
	NoGPU, NoRoom bool
}

func (f *failure) Error() string { return f.Message }

func (f *failure) Is(target error) bool {
	return f.NoGPU && target == ErrNoGPU || f.NoRoom && target == device.ErrNoRoom
}
