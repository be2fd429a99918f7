package runner

import (
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/compiler"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/report"
)

const childCommand = "__child"

type role string

const (
	roleCompiler role = "compiler"
	roleJudge    role = "judge"
	roleReplay   role = "replay"
)

// request is a parent's message. One field is set.
type request struct {
	Setup   *setupRequest `json:",omitempty"`
	Compile *entry.Entry  `json:",omitempty"`
	Prove   bool          `json:",omitempty"`

	Device   *deviceRequest  `json:",omitempty"`
	Problem  *problemRequest `json:",omitempty"`
	Baseline bool            `json:",omitempty"`
	Entry    *entryRequest   `json:",omitempty"`
	Run      bool            `json:",omitempty"`
	Quiet    bool            `json:",omitempty"`

	Replay *replayRequest `json:",omitempty"`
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
}

// key is equal for requests that are.
func (p *problemRequest) key() string {
	return p.Challenge.Name + " " + p.Challenge.Version + " " + p.Problem.Size.String()
}

type entryRequest struct {
	Entry entry.Entry
	// Image is nil where the entry's source is the code.
	Image *device.Image
	Probe challenge.Probe
}

func (e *entryRequest) image() device.Image {
	if e.Image == nil {
		return device.Image{PTX: e.Entry.Source}
	}
	return *e.Image
}

type replayRequest struct {
	entryRequest
	problemRequest
	Search cpu.Search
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
	Long     bool             `json:",omitempty"`
	Left     bool             `json:",omitempty"`

	Done      *done              `json:",omitempty"`
	Found     *found             `json:",omitempty"`
	Compiled  *compiler.Result   `json:",omitempty"`
	Bound     *report.Launch     `json:",omitempty"`
	Loaded    *loaded            `json:",omitempty"`
	Timed     *judge.Measurement `json:",omitempty"`
	Replayed  *replayed          `json:",omitempty"`
	Rejection *report.Rejection  `json:",omitempty"`
	Failure   *failure           `json:",omitempty"`
}

type done struct{}

// found is the device that a choice came to, with a warning if it is a second best.
type found struct {
	Info    device.Info
	Warning string
	// Attributes are Info's, which its JSON leaves out.
	Attributes device.Attributes
}

type loaded struct {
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
	Message string
	NoGPU   bool
}

func (f *failure) Error() string { return f.Message }

func (f *failure) Is(target error) bool { return f.NoGPU && target == ErrNoGPU }
