package judge

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
)

// CheckFit refuses a problem that the device has no room for, with device.ErrNoRoom. A study may need less than a verdict.
func CheckFit(info device.Info, c *challenge.Challenge, problem challenge.Problem, study bool) error {
	bytes := wholeBytes(c, problem)
	if rows := bandRows(info, c, problem); study && rows > 0 {
		bytes = c.BufferBytes(problem) + 2*doubleBytes*rows*problem.Shapes[productC][1]
	}
	if bytes > info.MemoryBytes {
		return noRoom{fmt.Errorf("%s at %s needs %s with its reference, and %s has %s; choose a smaller size",
			c.Name, problem.Size, humanize.IBytes(uint64(bytes)), info.Name, humanize.IBytes(uint64(info.MemoryBytes)))}
	}
	if info.Limits.Check(problem.Reference, 0) != nil {
		return noRoom{fmt.Errorf("the reference of %s cannot be launched at %s; choose a smaller size", c.Name, problem.Size)}
	}
	return nil
}

// noRoom is device.ErrNoRoom in other words.
type noRoom struct{ error }

func (noRoom) Is(target error) bool { return target == device.ErrNoRoom }

// wholeBytes is the memory in which the problem is judged: an input has its clean copy, and an output two doubles.
func wholeBytes(c *challenge.Challenge, problem challenge.Problem) (bytes int64) {
	for i, b := range c.Buffers {
		beside := map[challenge.Role]int64{challenge.Input: b.Type.Bytes(), challenge.Output: 2 * doubleBytes}[b.Role]
		bytes += (b.Type.Bytes() + beside) * challenge.Elements(problem.Shapes[i])
	}
	return bytes
}

// HostBytes returns the most memory that judging the problem takes on the host, on either device.
func HostBytes(c *challenge.Challenge, problem challenge.Problem) int64 {
	// Two keepsakes, the host's check, its explanation, the CPU device's own copies and its
	// shadow of what a kernel may write, and as much again for the garbage collector.
	const copies = 2 * (2 + 5 + 3 + 5 + 8)
	var bytes int64
	for i, b := range c.Buffers {
		// The answers and the shadow do not shrink with the type.
		bytes += copies * max(b.Type.Bytes(), wordBytes) * challenge.Elements(problem.Shapes[i])
	}
	return bytes
}
