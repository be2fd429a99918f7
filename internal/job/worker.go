package job

import (
	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/report"
)

// Worker is one device of a process that judges.
type Worker struct {
	// Name is that of its token. The queue fills it in, and Jobs.
	Name string `json:"name"`
	// Process is random, and the same for the workers that would die together. Slot tells those apart: "gpu:1".
	Process string `json:"process"`
	Slot    string `json:"slot"`

	Host   string        `json:"host"`
	Device report.Device `json:"device"`
	Driver string        `json:"driver,omitempty"`

	State WorkerState `json:"state"`
	// Cause says why it has stood down.
	Cause string `json:"cause,omitempty"`
	Proof Proof  `json:"proof,omitzero"`
	// Jobs counts those in its hands.
	Jobs int `json:"jobs,omitempty"`
}

// String names it for organisers.
func (w Worker) String() string { return w.Name + " (" + w.Slot + " of " + w.Host + ")" }

// Label words its state for a list.
func (w Worker) Label() string {
	switch {
	case w.State == Proving:
		return "Proving its device"
	case w.State == Draining:
		return "Leaving"
	case w.State == StoodDown:
		return "Stood down"
	case w.Jobs > 0:
		return "Judging " + english.Plural(w.Jobs, "job", "")
	}
	return "Idle"
}

// WorkerState says whether a worker takes jobs.
type WorkerState string

// The states. Only a worker that is Ready is given jobs.
const (
	Proving   WorkerState = "proving"
	Ready     WorkerState = "ready"
	Draining  WorkerState = "draining"
	StoodDown WorkerState = "stood_down"
	// Left is a worker's last word, and takes it off the list.
	Left WorkerState = "left"
)

// WorkerStates are those that a list of workers can show.
var WorkerStates = []WorkerState{Ready, Proving, Draining, StoodDown}

// Serves reports whether a worker in that state judges, or is about to.
func (s WorkerState) Serves() bool { return s == Ready || s == Proving }

// Proof is a house kernel's right answer on a device.
type Proof struct {
	// Kernel is equal for proofs whose times can be compared, given one device model.
	Kernel string `json:"kernel"`
	// TimeUS is 0 for a worker that has no proof.
	TimeUS float64 `json:"time_us"`
	Noisy  bool    `json:"noisy,omitempty"`
}

// Unfit says why a device must not judge.
type Unfit string

func (u Unfit) Error() string { return string(u) }

// Refusal says why a server will have nothing to do with a worker's process: its token, or its release.
type Refusal string

func (r Refusal) Error() string { return string(r) }
