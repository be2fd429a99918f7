// Package sandbox starts this program again as a child that can reach only
// what a Policy lists: no other file, no network and no other process.
//
// Hosts differ in what they allow, so confinement comes in layers, of which
// each host offers some. The child starts in new namespaces, builds its own
// root folder, gives up its privileges, puts Landlock and seccomp on its thread,
// and then executes the program anew, which spreads them to every thread.
package sandbox

import (
	"os"
	"os/exec"
	"slices"
)

// Layer is one facility of the kernel.
type Layer string

// The layers. Namespaces shut files, the network and processes; Landlock and
// seccomp together do the same.
const (
	Namespaces Layer = "namespaces"
	Landlock   Layer = "Landlock"
	Seccomp    Layer = "seccomp"
	Limits     Layer = "resource limits"
)

// Offer says whether the host has a layer.
type Offer struct {
	Layer Layer
	// Missing is why it has not, and nil where it has.
	Missing error
	Cure    string
}

// Sandbox is the layers in use. The zero value confines nothing.
type Sandbox []Layer

// Of returns the sandbox of all the layers on offer.
func Of(offers []Offer) Sandbox {
	var s Sandbox
	for _, offer := range offers {
		if offer.Missing == nil {
			s = append(s, offer.Layer)
		}
	}
	return s
}

// Has reports whether the layer is in use.
func (s Sandbox) Has(layer Layer) bool { return slices.Contains(s, layer) }

// Policy is all that a child may reach. A path stands for all that is under it,
// and need not exist. A relative one counts for nothing.
type Policy struct {
	// Read can be read and executed. Write can also be written, but gains no new files.
	Read, Write []string
	// ScratchFileBytes, unless 0, starts the child in an empty folder of its own, where one file may grow so large.
	ScratchFileBytes int64
	// Spawn lets the child start processes.
	Spawn bool
}

// Command is a child that is ready to be started.
type Command struct {
	*exec.Cmd
	// scratch is the child's folder, where that is on the host's disk.
	scratch string
	// program holds the executable of a Program.
	program *os.File
}
