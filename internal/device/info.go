package device

import (
	"fmt"

	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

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
	// DriverRelease is such as "580.178.04", where the driver's files say it.
	DriverRelease string `json:"driver_release,omitempty"`
	// UUID tells a GPU from the others of its model, and Node is its file in /dev, where that is known.
	UUID string `json:"uuid,omitempty"`
	Node string `json:"node,omitempty"`
	// Cores is how many host cores the CPU device uses.
	Cores int `json:"cores,omitempty"`
	// Attributes answer host code's questions about the device.
	Attributes Attributes `json:"-"`
}

// Choice returns the device's value of --device: "gpu:0" or "cpu".
func (i Info) Choice() string {
	if i.Kind == report.GPU {
		return fmt.Sprintf("gpu:%d", i.Index)
	}
	return string(i.Kind)
}

// Driver returns "580.178.04 (CUDA 13.0)", or "" where there is none.
func (i Info) Driver() string {
	switch {
	case i.DriverCUDA == 0:
		return ""
	case i.DriverRelease == "":
		return "CUDA " + i.DriverVersion()
	}
	return fmt.Sprintf("%s (CUDA %s)", i.DriverRelease, i.DriverVersion())
}

// DriverVersion returns DriverCUDA as "13.0".
func (i Info) DriverVersion() string {
	return fmt.Sprintf("%d.%d", i.DriverCUDA/1000, i.DriverCUDA%1000/10)
}

// Trouble is something about a machine that blurs times or stands in the way, with what to do about it.
type Trouble struct{ What, Cure string }
