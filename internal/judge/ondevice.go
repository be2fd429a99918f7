package judge

import (
	_ "embed" // for the kernels
	"errors"
	"math"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/plan"
)

//go:embed kernels.ptx
var kernelsPTX string

// code is the judge's own, which makes and checks samples on a GPU.
type code struct{ kernels, reference device.Module }

func (j *Judge) loadCode() (c code, err error) {
	if c.kernels, err = j.device.Load(device.Image{PTX: kernelsPTX}); err == nil {
		c.reference, err = j.device.Load(device.Image{PTX: j.challenge.ReferencePTX})
	}
	return c, ours("loading the judge's kernels", err)
}

func (c code) close() error { return errors.Join(c.kernels.Close(), c.reference.Close()) }

// spreadCodes is the enum Spread of kernels.cu.
var spreadCodes = map[challenge.Spread]int64{"": 0, challenge.Rows: 1, challenge.Columns: 2}

// perThread launches one of the judge's kernels with at least that many threads.
func perThread(kernel string, threads int64, args ...plan.Arg) plan.Launch {
	const block = 256
	shape := plan.Shape{Grid: plan.Dim3{(threads + block - 1) / block, 1, 1}, Block: plan.Dim3{block, 1, 1}}
	return plan.Launch{Kernel: kernel, Shape: shape, Args: args}
}

func (b *bench) keystreamOf(s sample, buf *buffer) plan.Launch {
	blocks := buf.streamWords() / chachaWords
	return perThread("keystream", blocks, plan.Pointer(b.keystream), plan.Int(blocks, 8), s.key[:], plan.Int(int64(buf.stream), 4))
}

func (b *bench) layOut(dst plan.Address, s sample, buf *buffer, transposed bool) plan.Launch {
	turn := plan.Int(0, 4)
	if transposed {
		turn = plan.Int(1, 4)
	}
	return perThread("lay_out", buf.elements(), plan.Pointer(dst), plan.Pointer(b.keystream),
		plan.Int(buf.rows, 8), plan.Int(buf.columns, 8), plan.Int(spreadCodes[s.spreadOf(buf)], 4), turn)
}

func (b *bench) flagChanged(got, want plan.Address, words int64) plan.Launch {
	return perThread("flag_changed", words, plan.Pointer(b.flag), plan.Pointer(got), plan.Pointer(want), plan.Int(words, 8))
}

// rehearse goes through a sample with no entry, so that the first real one finds the code loaded and the memory mapped.
func (b *bench) rehearse() error {
	s := newSample(false)
	if err := b.prepareOnDevice(s); err != nil {
		return err
	}
	if _, err := b.checkOnDevice(b.checkers, s); err != nil {
		return err
	}
	return errors.Join(b.capture(&b.plain, s), b.capture(&b.spread, s))
}

// prepareOnDevice gives the entry's buffers the sample's inputs.
func (b *bench) prepareOnDevice(s sample) error {
	if err := b.poisonAll(); err != nil {
		return err
	}
	var launches plan.Plan
	for _, buf := range b.buffers {
		if buf.isInput() {
			launches = append(launches, b.keystreamOf(s, buf), b.layOut(buf.data(), s, buf, buf.transposed))
		}
	}
	return ours("generating inputs", b.checkers.kernels.Run(launches))
}

// checkOnDevice reports whether the launch left right outputs, and its inputs
// and guards alone. All that it compares with is made after the entry has ended.
func (b *bench) checkOnDevice(by code, s sample) (bool, error) {
	var before, after plan.Plan
	for _, buf := range b.buffers {
		after = append(after, b.flagChanged(buf.base, b.poison, buf.guard), b.flagChanged(buf.end(), b.poison, buf.guard))
		if !buf.isInput() {
			bound := math.Float64bits(b.problem.Tolerance * challenge.F32Epsilon)
			after = append(after, perThread("flag_wrong", buf.elements(), plan.Pointer(b.flag), plan.Pointer(buf.data()),
				plan.Pointer(buf.want), plan.Pointer(buf.scale), plan.Int(int64(bound), 8), plan.Int(buf.elements(), 8)))
			continue
		}
		before = append(before, b.keystreamOf(s, buf), b.layOut(buf.clean, s, buf, buf.transposed),
			b.flagChanged(buf.data(), buf.clean, buf.elements()))
		if buf.transposed {
			before = append(before, b.layOut(buf.clean, s, buf, false))
		}
	}

	var flag [1]uint32
	err := errors.Join(
		b.device.Fill(b.flag, 0, 1),
		b.device.Fill(b.poison, explain.Poison, guardWords),
		by.kernels.Run(before),
		by.reference.Run(b.referencePlan()),
		by.kernels.Run(after),
		b.device.Read(bytesOf(flag[:]), b.flag),
	)
	return flag[0] == 0, ours("checking a sample", err)
}
