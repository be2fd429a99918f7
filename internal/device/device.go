// Package device is the interface between the judge and whatever runs kernels.
//
// A fault of the code that runs (an illegal access, a module that does not
// load, a launch that is refused) comes back as a *report.Rejection. Any other
// error is the machine's. After either, the device is only fit to be closed.
package device

import (
	"errors"
	"fmt"

	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// ErrNoLibrary says that a vendor library is not installed or does not run on the device.
var ErrNoLibrary = errors.New("the vendor library is not available")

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
	Load(Image) (Module, error)
	// Library returns a vendor library as a module whose kernels are its
	// routines, or ErrNoLibrary.
	Library(name string) (Module, error)
	Close() error
}

// Module is loaded code.
type Module interface {
	// Run executes the judge's own code and waits for it, with no budget and no clock.
	Run(plan.Plan) error
	// Time executes the plan as one sample, from a cold cache.
	Time(plan.Plan) (Timing, error)
	// Reset gives the module's global variables their initial values again.
	Reset() error
	Close() error
}

// Timing is one sample's time.
type Timing struct {
	US float64
	// Unsteady marks a time not to be counted: the launch could not be held
	// back until it was queued, or the host's clock did not bear it out.
	Unsteady bool
}

// Region describes an allocation, so that a stray access can be named in the
// challenge's terms.
type Region struct {
	Name string
	// Shape is the extents, slowest first, of elements that are ElementBytes wide.
	Shape        []int64
	ElementBytes int64
	// Input marks memory that a timed plan may only read.
	Input bool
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
}

// Info describes a device. The CPU device describes the GPU that it models.
type Info struct {
	report.Device
	// Index is N in --device gpu:N.
	Index             int         `json:"index"`
	ComputeCapability Capability  `json:"compute_capability"`
	SMs               int         `json:"sms"`
	ClockMHz          int         `json:"clock_mhz"`
	MemoryBytes       int64       `json:"memory_bytes"`
	BandwidthGBs      float64     `json:"bandwidth_gb_s"`
	L2Bytes           int64       `json:"l2_bytes"`
	Limits            plan.Limits `json:"limits"`
	// DriverCUDA is the newest CUDA that the driver runs, as 1000·major + 10·minor; 0 with no driver.
	DriverCUDA int `json:"driver_cuda,omitempty"`
	// Cores is how many host cores the CPU device uses.
	Cores int `json:"cores,omitempty"`
}

// DriverVersion returns DriverCUDA as "13.0".
func (i Info) DriverVersion() string {
	return fmt.Sprintf("%d.%d", i.DriverCUDA/1000, i.DriverCUDA%1000/10)
}
