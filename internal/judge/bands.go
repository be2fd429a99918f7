package judge

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// A study checks a large product in bands of rows, each a smaller product. It then needs no copy of the inputs,
// and room for the answers of one band alone.
const (
	// bandedBytes of buffers make a product large.
	bandedBytes = 1 << 30
	// bandElements is about how many elements a band has.
	bandElements = 8 << 20
	// bandsTime is how long the bands of a warm-up are checked for, if they do not end sooner. Other samples get one band.
	bandsTime = 20 * time.Second
)

// The buffers of a product.
const factorA, factorB, productC = 0, 1, 2

// bandRows returns the rows of a band, or 0 where a study checks the whole output at once.
func bandRows(info device.Info, c *challenge.Challenge, p challenge.Problem) int64 {
	if info.Kind != report.GPU || !c.Baseline.IsCuBLAS() || c.BufferBytes(p) <= bandedBytes && wholeBytes(c, p) <= info.MemoryBytes {
		return 0
	}
	rows, columns := p.Shapes[productC][0], p.Shapes[productC][1]
	return max(1, min(rows, bandElements/columns, info.MemoryBytes>>10/columns))
}

// leaveBands replaces the bench with one that has room for the whole reference, which a user's data is checked against.
func (j *Judge) leaveBands() (err error) {
	j.bench.free()
	j.bandRows = 0
	j.bench, err = j.newBench(nil)
	return err
}

// checkInBands leaves the inputs row-major. It finds an element outside the bands wrong only if it is not finite.
func (b *bench) checkInBands(s sample, warmUp bool) (found flags, err error) {
	checks := b.inputChecks(s)
	for _, buf := range b.inputs {
		if buf.transposed {
			byRows := *buf
			byRows.transposed = false
			checks = append(checks, byRows.making(s))
		}
	}
	output := b.buffers[productC]
	checks = append(checks, b.outputCheck(output, 0, output.elements(), 0, false))
	err = errors.Join(b.lowerFlags(), b.checkers.kernels.Run(checks))

	start := time.Now()
	for _, band := range rand.Perm(int((output.rows + b.bandRows - 1) / b.bandRows)) {
		if err == nil {
			err = b.checkBand(int64(band) * b.bandRows)
		}
		if err == nil {
			found, err = b.readFlags()
		}
		if err != nil || found != (flags{}) || !warmUp || time.Since(start) > bandsTime {
			break
		}
	}
	return found, ours("checking a sample", err)
}

func (b *bench) checkBand(top int64) error {
	a, c := b.buffers[factorA], b.buffers[productC]
	rows := min(b.bandRows, c.rows-top)
	size := append(challenge.Size{{Name: b.problem.Size[0].Name, Value: rows}}, b.problem.Size[1:]...)
	band, err := b.challenge.At(size)
	if err != nil {
		return err
	}
	args := []plan.Arg{plan.Pointer(a.at(top * a.columns)), plan.Pointer(b.buffers[factorB].data()), plan.Pointer(c.want)}
	if !b.challenge.Exact() {
		args = append(args, plan.Pointer(c.scale))
	}
	reference := plan.Launch{Kernel: "reference", Shape: band.Reference, Args: append(args, sizeArguments(size)...)}
	check := b.outputCheck(c, top*c.columns, rows*c.columns, rows*c.columns, false)
	return errors.Join(b.checkers.reference.Run(plan.Plan{reference}), b.checkers.kernels.Run(plan.Plan{check}))
}
