package device

// Peaks are the most that a device computes at its highest clock, in TFLOP/s. A unit that it lacks has 0.
type Peaks struct {
	Single, Double float64
	// These are the tensor cores', on dense matrices.
	TF32, Half, TensorDouble float64
}

// Peaks follows the table of throughputs in CUDA's programming guide, and NVIDIA's data sheets for the tensor cores.
func (i Info) Peaks() (p Peaks) {
	// The operations of one multiprocessor in one cycle.
	single, half := 256.0, 1024.0
	switch c := i.ComputeCapability; {
	case c.Major == 6 && c.Minor == 0:
		single, half = 128, 0
	case c.Major < 7:
		half = 0
	case c.Major == 7:
		single = 128
	case c.Major == 8 && c.Minor == 0:
		single, half = 128, 2048
	case c.Major == 9:
		half = 4096
	case c.Major == 10:
		half = 8192
	}
	cycles := float64(i.SMs) * float64(i.ClockMHz) / 1e6
	p.Single, p.Half = single*cycles, half*cycles
	p.Double = p.Single / float64(max(i.Attributes[SinglePerDouble], 1))
	if i.ComputeCapability.Major >= 8 {
		p.TF32 = p.Half / 2
	}
	if c := i.ComputeCapability; c.Major == 9 || c.Major == 8 && c.Minor == 0 {
		p.TensorDouble = 2 * p.Double
	}
	return p
}
