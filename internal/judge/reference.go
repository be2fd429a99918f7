package judge

import (
	"errors"
	"math"
	"slices"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
)

const (
	doubleBytes = 8
	// notComputed is each word of a double that a reference has not written. All ones are a NaN that no arithmetic gives.
	notComputed = math.MaxUint32
)

// referencePlan computes want and scale from the clean inputs.
func (b *bench) referencePlan() plan.Plan {
	var args []plan.Arg
	for _, buf := range b.buffers {
		switch {
		case buf.isInput():
			args = append(args, plan.Pointer(buf.clean))
		case b.challenge.Exact():
			args = append(args, plan.Pointer(buf.want))
		default:
			args = append(args, plan.Pointer(buf.want), plan.Pointer(buf.scale))
		}
	}
	return plan.Plan{plan.Launch{Kernel: "reference", Shape: b.problem.Reference, Args: append(args, sizeArguments(b.problem.Size)...)}}
}

// sizeArguments returns the sizes as the reference and the vendor's routine take them.
func sizeArguments(size challenge.Size) []plan.Arg {
	var args []plan.Arg
	for _, extent := range size {
		args = append(args, plan.Int(extent.Value, 8))
	}
	return args
}

func (b *bench) computeReference() error {
	reference, err := b.device.Load(device.Image{PTX: b.challenge.ReferencePTX})
	if err == nil {
		err = errors.Join(reference.Run(b.referencePlan()), reference.Close())
	}
	return ours("computing the reference", err)
}

// markNotComputed fills so many doubles of an answer or of its scales, to show which the reference then skips.
func (b *bench) markNotComputed(start plan.Address, count int64) error {
	return b.device.Fill(start, notComputed, count*doubleBytes/wordBytes)
}

// answer is some elements of the reference's, with their scales unless it is exact.
type answer struct{ want, scale []float64 }

// isExact reports whether an output must equal the reference's, whatever its scales say.
func (b *bench) isExact(buf *buffer) bool {
	return b.challenge.Exact() || buf.spec.Type == challenge.I32
}

// read replaces the elements, in the same memory where it has room.
func (a *answer) read(b *bench, buf *buffer, from, count int64) error {
	offset := plan.Address(from * doubleBytes)
	a.want = slices.Grow(a.want[:0], int(count))[:count]
	if err := b.device.Read(bytesOf(a.want), buf.want+offset); err != nil || b.isExact(buf) {
		if a.scale = b.leeway[buf]; a.scale != nil {
			a.scale = a.scale[from:][:count]
		}
		return err
	}
	a.scale = slices.Grow(a.scale[:0], int(count))[:count]
	return b.device.Read(bytesOf(a.scale), buf.scale+offset)
}
