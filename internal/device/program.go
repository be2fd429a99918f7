package device

import (
	"io"

	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// Program is a device that stands in for a GPU under a whole program. Each call is executed at once, and its time is modelled,
// in microseconds. Areas must lie inside their allocations. One goroutine uses it.
type Program interface {
	Info() Info
	// Load readies the PTX of one source file.
	Load(ptx string) (Unit, error)
	// Allocate reports false if there is no room.
	Allocate(Storage, int64) (plan.Address, bool)
	Free(plan.Address) error
	// Room returns the bytes that can still be allocated.
	Room() int64
	// Transfer executes a memset or a copy.
	Transfer(plan.Step) (us float64, err error)
	Upload(to plan.Area, from io.Reader) (us float64, err error)
	// Download returns an area's rows, which are valid until the next call.
	Download(from plan.Area) (data []byte, us float64, err error)
	// Unwritten reports whether nothing has ever written any of an area.
	Unwritten(plan.Area) bool
	Multiply(Product) (us float64, err error)
}

// Storage is a kind of a program's memory, by the call that gives it.
type Storage string

// The kinds of storage. The host reaches all but the first, at the same addresses.
const (
	OnDevice Storage = "cudaMalloc"
	Managed  Storage = "cudaMallocManaged"
	Pinned   Storage = "cudaMallocHost"
)

// Unit is the device code of one of a program's source files.
type Unit interface {
	// Launch returns an error only if the machine is at fault.
	Launch(plan.Launch) (Outcome, error)
	// Variable returns where the host reaches a global or constant variable.
	Variable(symbol string) (plan.Address, error)
	// Reset gives the variables their initial values again.
	Reset() error
}

// Outcome is what became of a program's launch.
type Outcome struct {
	US float64
	// Stopped says that the launch did not run to its end, and then the first finding says why. A race does not stop it.
	Stopped  bool
	Findings []Finding
	// Assertion is what a GPU prints for the assert that failed, if one did.
	Assertion string
}

// Finding is one with the file that its line is in. File is empty where the code is all a library's.
type Finding struct {
	File string
	report.Finding
}

// Product is BLAS's C = Alpha·op(A)·op(B) + Beta·C, for C of M rows and N columns. An area's rows are a matrix's columns.
type Product struct {
	M, N, K                int64
	A, B, C                plan.Area
	TransposeA, TransposeB bool
	Alpha, Beta            float64
	// ElementBytes is 4 or 8. TF32 allows the tensor cores, which changes only the time.
	ElementBytes int64
	TF32         bool
}
