package device

import "fmt"

// Capability is a compute capability.
type Capability struct {
	Major int `json:"major"`
	Minor int `json:"minor"`
}

func (c Capability) String() string { return fmt.Sprintf("%d.%d", c.Major, c.Minor) }

// Arch returns the compiler's name for exactly this architecture. From Hopper
// on, the suffix "a" opens the instructions that only it has.
func (c Capability) Arch() string {
	if c.Major >= 9 {
		return fmt.Sprintf("sm_%d%da", c.Major, c.Minor)
	}
	return fmt.Sprintf("sm_%d%d", c.Major, c.Minor)
}
