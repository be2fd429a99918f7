package plan

import (
	"fmt"
	"strings"
)

// Limits are the largest shapes that a device launches.
type Limits struct {
	ThreadsPerBlock int64 `json:"threads_per_block"`
	Block           Dim3  `json:"block"`
	Grid            Dim3  `json:"grid"`
	// SharedPerBlock is static and dynamic shared memory together, in bytes.
	SharedPerBlock int64 `json:"shared_bytes_per_block"`
}

// Check says why a kernel with staticShared bytes of its own cannot be
// launched in the shape, in words for a contestant.
func (l Limits) Check(s Shape, staticShared int64) error {
	if threads := float64(s.Block[0]) * float64(s.Block[1]) * float64(s.Block[2]); threads > float64(l.ThreadsPerBlock) {
		return fmt.Errorf("the block (local_size) %s is %.0f threads and the limit is %d; use a smaller block and a larger grid",
			s.Block, threads, l.ThreadsPerBlock)
	}
	for i, axis := range "xyz" {
		if s.Block[i] > l.Block[i] {
			return fmt.Errorf("the block (local_size) %s has %d threads along %c and the limit is %d; move them to x",
				s.Block, s.Block[i], axis, l.Block[i])
		}
		if s.Grid[i] > l.Grid[i] {
			return fmt.Errorf("the grid (global_size) %s has %d blocks along %c and the limit is %d; "+
				"it counts blocks, not threads, so divide by the block's size", s.Grid, s.Grid[i], axis, l.Grid[i])
		}
	}
	if s.Shared > l.SharedPerBlock-staticShared {
		return fmt.Errorf("a block asks for %d bytes of dynamic and %d of static shared memory and the limit is %d in all; "+
			"use smaller tiles or fewer shared bytes", s.Shared, staticShared, l.SharedPerBlock)
	}
	return nil
}

// WithoutOptionNames rewords a message about a block or a grid for code that sets them itself.
var WithoutOptionNames = strings.NewReplacer(" (local_size)", "", " (global_size)", "").Replace
