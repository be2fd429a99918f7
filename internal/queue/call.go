package queue

import (
	"time"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	fromWorker    = "warpcup.from."
	toWorker      = "warpcup.to."
	eventsSubject = "warpcup.events."

	// ownName is that of the workers inside a server. No token's name has an underscore.
	ownName = "_server"
)

// Version is what a worker and a server must agree on. Its fields, and their place in a call, never change.
type Version struct {
	Format   int `json:"format"`
	Protocol int `json:"protocol"`
	// Release only words a mismatch.
	Release string `json:"release"`
}

// VersionOf returns this program's.
func VersionOf(release string) Version { return Version{job.Format, report.Protocol, release} }

// call has one of the fields that follow Slot, apart from Ticket.
type call struct {
	Version Version `json:"version"`
	Process string  `json:"process"`
	Slot    string  `json:"slot"`

	Beat *beat `json:"beat,omitempty"`
	// Gone is about the whole process.
	Gone bool `json:"gone,omitempty"`
	// Take and Withdraw number a worker's wait for a job.
	Take     int64 `json:"take,omitempty"`
	Withdraw int64 `json:"withdraw,omitempty"`

	Ticket   string           `json:"ticket,omitempty"`
	Progress *report.Progress `json:"progress,omitempty"`
	Release  bool             `json:"release,omitempty"`
	Outcome  *job.Outcome     `json:"outcome,omitempty"`
}

type beat struct {
	// Number rises, so that a beat which was held up does not undo a later one.
	Number  int64      `json:"number"`
	Worker  job.Worker `json:"worker"`
	Tickets []string   `json:"tickets,omitempty"`
}

type answer struct {
	// Refusal is for good, Unfit holds for this proof, and Error may pass.
	Refusal job.Refusal `json:"refusal,omitempty"`
	Unfit   job.Unfit   `json:"unfit,omitempty"`
	Error   string      `json:"error,omitempty"`

	LeaseTime time.Duration `json:"lease_ns,omitempty"`
	Note      string        `json:"note,omitempty"`
	// Void are the call's tickets that hold no more.
	Void []string `json:"void,omitempty"`

	// Stranger says that the worker must beat before it takes.
	Stranger bool     `json:"stranger,omitempty"`
	Job      *job.Job `json:"job,omitempty"`
	Ticket   string   `json:"ticket,omitempty"`

	// coming is sent as an empty message, which has the worker wait on.
	coming bool
}

// DefaultLeaseTime is how long a silent worker keeps its jobs. All other spans of the protocol are shares of it.
const DefaultLeaseTime = 20 * time.Second

const (
	beatsPerLease = 5
	// pollsPerLease also bounds how long a job that was sent to a dead worker waits to be sent to another.
	pollsPerLease = 4
)
