// Package device is the interface between the judge and whatever runs kernels.
//
// A fault of the code that runs (an illegal access, a module that does not
// load, a launch that is refused) comes back as a *report.Rejection. Any other
// error is the machine's. After either, the device is only fit to be closed.
package device

import (
	"errors"
	"slices"

	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// ErrNoLibrary says that a vendor library is not installed or does not run on the device.
var ErrNoLibrary = errors.New("the vendor library is not available")

// ErrNoRoom says that a device has too little memory for what was asked.
var ErrNoRoom = errors.New("the device has no room")

// Device is memory and a place to run modules. One goroutine uses it.
type Device interface {
	Info() Info
	// Alloc returns memory aligned to 256 bytes, with undefined contents.
	Alloc(Region) (plan.Address, error)
	Free(plan.Address) error
	Write(dst plan.Address, src []byte) error
	Read(dst []byte, src plan.Address) error
	// Fill sets words 32-bit words to value.
	Fill(dst plan.Address, value uint32, words int64) error
	// Load readies code, and leaves a GPU alone until the module is first used.
	Load(Image) (Module, error)
	// Library returns a vendor library as a module whose kernels are its
	// routines, or ErrNoLibrary.
	Library(name string) (Module, error)
	// Encode returns the bytes of a tensor map.
	Encode(plan.TensorMap) ([]byte, error)
	Close() error
}

// Module is loaded code.
type Module interface {
	// Run executes the judge's own code, with no budget and no clock. It need not
	// wait: whatever follows sees its work, and may be the one to report its failure.
	Run(plan.Plan) error
	// Time executes the plan as one sample, from a cold cache.
	Time(plan.Plan) (Timing, error)
	// Reset gives the module's global variables their initial values again.
	Reset() error
	// Variable returns where a global or constant variable is until the next Reset.
	Variable(symbol string) (plan.Address, error)
	// MachineCode returns what the device executes for a kernel, without names,
	// line numbers or the code of other kernels.
	MachineCode(kernel string) ([]byte, error)
	// Resources returns what a kernel takes of a multiprocessor. It leaves a GPU alone.
	Resources(kernel string) (report.Resources, error)
	Close() error
}

// Timing is one sample's time.
type Timing struct {
	US float64
	// StepsUS has the time of each of the plan's steps, where the device has told them apart.
	StepsUS []float64
	// ClockMHz is the lower of the GPU's clocks just before and just after; 0 for a modelled time.
	ClockMHz float64
	// Disturbance is empty unless the time may be longer than the plan's own.
	Disturbance Disturbance
	// Doubts are warnings, such as a read of memory that nothing wrote, that are errors if the output is wrong.
	Doubts []report.Finding
	// Clues are the same, but harmless and not worth telling if the output is right.
	Clues []report.Finding
}

// Suspicions returns what to tell if the output is wrong.
func (t Timing) Suspicions() []report.Finding { return slices.Concat(t.Doubts, t.Clues) }

// Disturbance is what came between a sample and its time, in words for a contestant.
type Disturbance string

// The disturbances.
const (
	Stranger  Disturbance = "another process used the GPU"
	Throttled Disturbance = "the GPU's clock was throttled"
	BusyHost  Disturbance = "the host's clock did not bear the time out"
)

// Region describes an allocation, so that a stray access can be named in the
// challenge's terms.
type Region struct {
	Name string
	// Shape is the extents, slowest first, of elements that are ElementBytes wide.
	Shape        []int64
	ElementBytes int64
	// ColumnMajor says that of two extents the first is the faster.
	ColumnMajor bool
	// Input marks memory that a timed plan may only read.
	Input bool
	// Blank marks memory that holds nothing of use when a timed plan starts.
	Blank bool
	// Scratch marks memory whose length a host function chose.
	Scratch bool
}

// Bytes returns the region's length.
func (r Region) Bytes() int64 {
	bytes := r.ElementBytes
	for _, extent := range r.Shape {
		bytes *= extent
	}
	return bytes
}

// Image is code to load.
type Image struct {
	PTX string
	// Cubin is the same code assembled for the device, where a compiler made it.
	Cubin []byte
	// Source is the base name under which the PTX's line table knows the
	// contestant's file. It is empty when the PTX itself is that file.
	Source string
	// Text is that file's contents, which tell an early return from a branch around a barrier. It may be empty.
	Text string
}
