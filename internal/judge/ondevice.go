package judge

import (
	_ "embed" // for the kernels
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

//go:embed kernels.ptx
var kernelsPTX string

// code is the judge's own, which makes and checks samples on a GPU.
type code struct {
	kernels, reference device.Module
	// sieve takes the reference's place, unless it is nil.
	sieve *sieve
}

func (j *Judge) loadCode() (c code, err error) {
	if c.kernels, err = j.device.Load(device.Image{PTX: kernelsPTX}); err == nil {
		c.reference, err = j.device.Load(device.Image{PTX: j.challenge.ReferencePTX})
	}
	return c, ours("loading the judge's kernels", err)
}

func (c code) close() (err error) {
	if c.sieve != nil {
		err = c.sieve.Close()
	}
	return errors.Join(err, c.kernels.Close(), c.reference.Close())
}

// The enums of kernels.cu.
var (
	typeCodes   = map[challenge.Type]int64{challenge.F32: 0, challenge.F16: 1, challenge.F64: 2, challenge.I32: 3}
	spreadCodes = map[challenge.Spread]int64{"": 0, challenge.Rows: 1, challenge.Columns: 2}
)

// flags are what a check on the device has found, by the enum Flag.
type flags [3]uint32

const wrongOutput, changedInput, brokenGuard = 0, 1, 2

// rejection words what the device's check found, with no diagnosis.
func (f flags) rejection() error {
	switch {
	case f[brokenGuard] != 0:
		return report.Rejectf(report.RuntimeError, report.KindOutOfBounds, 0, "the kernel writes outside a buffer")
	case f[changedInput] != 0:
		return report.Rejectf(report.WrongAnswer, report.KindInputModified, 0, "the kernel changes an input")
	case f[wrongOutput] != 0:
		return report.Rejectf(report.WrongAnswer, report.KindMismatch, 0, "the output is wrong")
	}
	return nil
}

func (b *bench) lowerFlags() error { return b.device.Fill(b.flag, 0, int64(len(flags{}))) }

func (b *bench) readFlags() (f flags, err error) {
	err = b.device.Read(bytesOf(f[:]), b.flag)
	return f, err
}

func boolArg(b bool) plan.Arg {
	if b {
		return plan.Int(1, 4)
	}
	return plan.Int(0, 4)
}

func doubleArg(x float64) plan.Arg { return plan.Int(int64(math.Float64bits(x)), 8) }

// over launches one of the judge's kernels with a thread for each element of a guard, and for each run of so many elements.
func over(buf *buffer, elements, run int64, kernel string, args ...plan.Arg) plan.Launch {
	const block = 256
	threads := max((elements+run-1)/run, buf.guard)
	shape := plan.Shape{Grid: plan.Dim3{(threads + block - 1) / block, 1, 1}, Block: plan.Dim3{block, 1, 1}}
	return plan.Launch{Kernel: kernel, Shape: shape, Args: args}
}

// arg is the struct Buffer of kernels.cu.
func (b *buffer) arg() plan.Arg {
	return slices.Concat(plan.Pointer(b.data()), plan.Int(b.rows, 8), plan.Int(b.columns, 8), plan.Int(b.guard, 8),
		plan.Int(int64(explain.PoisonedElement(b.spec.Type)), 8), plan.Int(typeCodes[b.spec.Type], 4), boolArg(b.transposed))
}

// arg is the struct Secret of kernels.cu.
func (s sample) arg(b *buffer) plan.Arg {
	r := s.recipe(b)
	return slices.Concat(s.key[:], plan.Int(int64(b.stream), 4), plan.Int(r.bits, 4), plan.Int(r.limit, 4), boolArg(r.skipZero),
		plan.Int(r.exponent, 4), plan.Int(spreadCodes[r.spread], 4), plan.Int(int64(r.mask), 4))
}

// making is the launch that gives the entry's copy of an input its values and its guards.
func (b *buffer) making(s sample) plan.Launch {
	return over(b, b.elements(), chachaWords/b.draws(), "make_input", b.arg(), s.arg(b))
}

// rehearse goes through a sample with no entry, so that the first real one finds the code loaded and the memory mapped.
func (b *bench) rehearse() error {
	s := newSample(false)
	if err := b.readySieve(s); err != nil {
		return err
	}
	if _, err := b.checkOnDevice(b.checkers, s); err != nil {
		return err
	}
	return errors.Join(b.keep(&b.plain, s), b.keep(&b.spread, s))
}

func (b *bench) readySieve(s sample) error {
	if err := b.prepareOnDevice(b.checkers, s); err != nil {
		return err
	}
	err := b.checkers.kernels.Run(b.inputChecks(s))
	if err == nil {
		b.checkers.sieve, err = b.newSieve()
	}
	return ours("timing the reference", err)
}

// prepareOnDevice moves the entry's buffers, poisons them and gives them the sample's inputs.
func (b *bench) prepareOnDevice(by code, s sample) error {
	var launches plan.Plan
	for _, buf := range b.buffers {
		buf.move()
		if buf.isInput() {
			launches = append(launches, buf.making(s))
			continue
		}
		err := buf.fill(b.device, -buf.guard, buf.guarded(), explain.PoisonOf(buf.spec.Type))
		if err == nil && buf.spec.StartsAtZero {
			err = buf.fill(b.device, 0, buf.elements(), 0)
		}
		if err != nil {
			return fmt.Errorf("poisoning %s: %w", buf.spec.Name, err)
		}
	}
	return ours("generating inputs", by.kernels.Run(launches))
}

// inputChecks compare the entry's inputs with the sample's, and make the clean ones.
func (b *bench) inputChecks(s sample) (checks plan.Plan) {
	for _, buf := range b.inputs {
		args := []plan.Arg{plan.Pointer(b.flag), buf.arg(), s.arg(buf), plan.Pointer(buf.clean)}
		checks = append(checks, over(buf, buf.elements(), chachaWords/buf.draws(), "check_input", args...))
	}
	return checks
}

// outputChecks compare the entry's outputs with the reference's, of which there may be only a part.
func (b *bench) outputChecks(partial bool) (checks plan.Plan) {
	for _, buf := range b.outputs {
		checks = append(checks, b.outputCheck(buf, 0, buf.elements(), buf.elements(), partial))
	}
	return checks
}

// outputCheck checks count elements from first on. The reference's answer has the known ones among them.
func (b *bench) outputCheck(buf *buffer, first, count, known int64, partial bool) plan.Launch {
	// An exact output has no scales, and any finite number times its bound is 0.
	t, scale := buf.spec.Type, buf.scale
	if b.isExact(buf) {
		scale = buf.want
	}
	return over(buf, count, 1, "check_output", plan.Pointer(b.flag), buf.arg(), plan.Int(first, 8), plan.Int(known, 8),
		plan.Pointer(buf.want), plan.Pointer(scale), doubleArg(b.problem.Tolerance*t.Epsilon()), doubleArg(t.LeastNormal()), boolArg(partial))
}

// checkOnDevice raises no flag if the launch left right outputs, and its inputs
// and guards alone. All that it compares with is made after the entry has ended.
func (b *bench) checkOnDevice(by code, s sample) (flags, error) {
	reference := func() error {
		if by.sieve != nil {
			return by.sieve.run(b)
		}
		return by.reference.Run(b.referencePlan())
	}
	err := errors.Join(
		b.lowerFlags(),
		by.kernels.Run(b.inputChecks(s)),
		reference(),
		by.kernels.Run(b.outputChecks(by.sieve != nil)),
	)
	found, unread := b.readFlags()
	return found, ours("checking a sample", errors.Join(err, unread))
}
