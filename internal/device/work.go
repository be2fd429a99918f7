package device

import "github.com/warpcup/warpcup/internal/report"

// Work is what a kernel's launches do, as counted in some of their blocks and scaled to all.
type Work struct {
	// Counted is how many blocks ran to their end.
	Counted  int64
	Accesses []Traffic
	Lines    []LineWork
	// Issue and Tensor are the cycles that its warps take of a scheduler and of its tensor core.
	Issue, Tensor float64
	// Obstacle says why counting stopped early, if it did.
	Obstacle string
}

// Traffic is an access with what tells its cause.
type Traffic struct {
	report.Access
	// Lanes is the threads that take part in the requests, and Bytes the most that one moves.
	Lanes, Bytes int64
	// Stride is the bytes between the first two threads of the most wasteful request, and Even says that it holds for their neighbours.
	Stride int64
	Even   bool
	// Region is the allocation, in global memory.
	Region Region
}

// LineWork counts a line's instructions, once for each warp.
type LineWork struct {
	Line                                int
	Instructions, MultiplyAdds, Doubles int64
	// Lanes is the threads that take part in the Instructions.
	Lanes int64
}
