// Package report holds what the judge says about an entry, and words it once
// for every front end.
package report

import (
	"slices"

	"github.com/warpcup/warpcup/internal/plan"
)

// Protocol is the version of the judging protocol. It rises with any change
// that moves times, the CPU device's model included, since times of different
// versions never share a board.
const Protocol = 3

// Verdict is the judge's decision on an entry.
type Verdict string

// The verdicts. A failure of ours is an error and never one of these.
const (
	Accepted     Verdict = "accepted"
	WrongAnswer  Verdict = "wrong_answer"
	CompileError Verdict = "compile_error"
	InvalidEntry Verdict = "invalid_entry"
	RuntimeError Verdict = "runtime_error"
	TimeLimit    Verdict = "time_limit"
	Unsupported  Verdict = "unsupported"
)

// Rejects reports whether the verdict is one of those other than Accepted.
func (v Verdict) Rejects() bool {
	return slices.Contains([]Verdict{WrongAnswer, CompileError, InvalidEntry, RuntimeError, TimeLimit, Unsupported}, v)
}

// DeviceKind tells a real GPU from the CPU device.
type DeviceKind string

// The kinds of device.
const (
	GPU DeviceKind = "gpu"
	CPU DeviceKind = "cpu"
)

// Device names a device model. Devices of one name share a board.
type Device struct {
	Kind DeviceKind `json:"kind"`
	Name string     `json:"name"`
}

// Modelled reports whether the device's times come from a model and not a clock.
func (d Device) Modelled() bool { return d.Kind == CPU }

// Report is the outcome of judging one entry. It is printed by --json and
// stored as JSON, so fields may be added but never changed.
type Report struct {
	Verdict          Verdict `json:"verdict"`
	Challenge        string  `json:"challenge"`
	ChallengeVersion string  `json:"challenge_version,omitempty"`
	Protocol         int     `json:"protocol"`
	Device           Device  `json:"device"`
	// Driver is the GPU driver's release, with the CUDA that it runs.
	Driver string `json:"driver,omitempty"`
	File   string `json:"file"`
	// Size is the size that was timed, or else the one that failed: "m=3,n=5,k=7".
	Size string `json:"size,omitempty"`
	// Tested are the test sizes that it passed first.
	Tested []string `json:"tested,omitempty"`
	// Launch is nil for a host function, unless that makes just one.
	Launch   *Launch   `json:"launch,omitempty"`
	Plan     *Plan     `json:"plan,omitempty"`
	Compiler *Compiler `json:"compiler,omitempty"`
	// Resources are those of each kernel that was launched, where they are known.
	Resources []Resources `json:"resources,omitempty"`
	// Fingerprint is equal for entries whose machine code and plan are.
	Fingerprint string `json:"fingerprint,omitempty"`

	// TimeUS is the median time in microseconds; nil unless accepted.
	TimeUS   *float64 `json:"time_us"`
	Modelled bool     `json:"modelled"`
	// IntervalUS is the median's 95 % confidence interval; nil for a single sample.
	IntervalUS *[2]float64 `json:"interval_us,omitempty"`
	Samples    int         `json:"samples,omitempty"`
	// SamplesUS are the times behind the median, in the order in which they were taken.
	SamplesUS []float64 `json:"samples_us,omitempty"`
	TFLOPS    float64   `json:"tflops,omitempty"`
	// GBs is the rate, in GB/s, of a challenge that only moves data.
	GBs      float64   `json:"gb_s,omitempty"`
	Baseline *Baseline `json:"baseline,omitempty"`
	// Retaken counts the samples that were disturbed, and taken again.
	Retaken int `json:"retaken,omitempty"`
	// Noisy says that the device did not settle, so that the time is of disturbed samples.
	Noisy bool `json:"noisy,omitempty"`
	// Flagged marks a time below the device's floor, for an organiser to look at.
	Flagged bool `json:"flagged,omitempty"`
	// TimeKept says that the figures above are those of an earlier submission with the same fingerprint.
	TimeKept bool `json:"time_kept,omitempty"`

	Findings []Finding `json:"findings"`
	// Map shows where the output of a wrong answer is wrong.
	Map *Map `json:"map,omitempty"`
	// Log is what the compiler printed, and Output what the kernel printed.
	Log    string `json:"log,omitempty"`
	Output string `json:"output,omitempty"`
	// PTX is what a .cu entry was compiled to, cut short past MaxPTXBytes. Only a server's reports have it.
	PTX string `json:"ptx,omitempty"`
	// Profile is nil unless the entry was accepted by a server, or profiled.
	Profile *EntryProfile `json:"profile,omitempty"`
}

// The bounds of a report's PTX, of the kernels in its Resources, and of its SamplesUS. No measurement has more samples.
const (
	MaxPTXBytes  = 128 << 10
	MaxResources = 32
	MaxSamples   = 128
)

// Resources are what one kernel takes of a multiprocessor.
type Resources struct {
	Kernel string `json:"kernel"`
	// Registers and LocalBytes (stack and spills) are a thread's. Registers is 0 where no assembler has counted them.
	Registers  int   `json:"registers,omitempty"`
	LocalBytes int64 `json:"local_bytes"`
	// SharedBytes is a block's static shared memory; a launch's dynamic bytes come on top.
	SharedBytes int64 `json:"shared_bytes"`
	// MaxThreads is the largest block that its launch bounds allow; 0 where it has none.
	MaxThreads int64 `json:"max_threads,omitempty"`
}

// Launch is the kernel that ran and its shape.
type Launch struct {
	Kernel      string    `json:"kernel"`
	Block       plan.Dim3 `json:"block"`
	Grid        plan.Dim3 `json:"grid"`
	SharedBytes int64     `json:"shared_bytes"`
}

// Plan is what a host function did.
type Plan struct {
	Function     string `json:"function"`
	Launches     int    `json:"launches"`
	Memsets      int    `json:"memsets"`
	Copies       int    `json:"copies"`
	ScratchBytes int64  `json:"scratch_bytes"`
	// First are the first ListedLaunches of the launches.
	First []Launch `json:"first_launches"`
}

// ListedLaunches is how many of a plan's launches a report has in full.
const ListedLaunches = 16

// Compiler records how a source was built.
type Compiler struct {
	// Name is "nvrtc" or "nvcc", "ptxas" or "driver" for PTX, and empty where compiling did not succeed.
	Name string `json:"name,omitempty"`
	// Version is the toolkit's, or that of the CUDA in the driver.
	Version string   `json:"version"`
	Arch    string   `json:"arch"`
	Flags   []string `json:"flags"`
}

// Baseline is the vendor library's time, measured like the entry's.
type Baseline struct {
	Name   string  `json:"name"`
	TimeUS float64 `json:"time_us"`
	// Share is the entry's speed as a share of the library's: 1 is as fast.
	Share float64 `json:"share"`
}

// New returns a report with no verdict yet.
func New(file string, device Device) Report {
	return Report{Protocol: Protocol, File: file, Device: device, Modelled: device.Modelled(), Findings: []Finding{}}
}

// Reject gives the report the rejection's verdict, findings and log, and its map if that is valid.
func (r *Report) Reject(rejection *Rejection) {
	r.Verdict = rejection.Verdict
	r.Findings = append(r.Findings, rejection.Findings...)
	if rejection.Map.Valid() {
		r.Map = rejection.Map
	}
	if rejection.Log != "" {
		r.Log = rejection.Log
	}
}
