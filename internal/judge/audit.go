package judge

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/report"
)

// snapshot is a sample with all that its launch left, guards included, on the host.
type snapshot struct {
	sample  sample
	buffers [][]float32
}

// prepareOnHost gives the entry's buffers the sample's inputs.
func (b *bench) prepareOnHost(s sample) error {
	if err := b.poisonAll(); err != nil {
		return err
	}
	for _, buf := range b.buffers {
		if !buf.isInput() {
			continue
		}
		s.fill(buf.values, buf)
		if err := b.device.Write(buf.data(), bytesOf(buf.laidOut(buf.values))); err != nil {
			return fmt.Errorf("writing %s: %w", buf.spec.Name, err)
		}
	}
	return nil
}

// capture replaces what the snapshot holds with the launch that has just ended.
func (b *bench) capture(into *snapshot, s sample) error {
	into.sample = s
	for i, buf := range b.buffers {
		if i == len(into.buffers) {
			into.buffers = append(into.buffers, make([]float32, buf.words()))
		}
		if err := b.device.Read(bytesOf(into.buffers[i]), buf.base); err != nil {
			return fmt.Errorf("reading %s: %w", buf.spec.Name, err)
		}
	}
	return nil
}

// audit checks a snapshot with nothing that the entry could reach: inputs made
// on the host, a reference loaded after the entry's last launch, and a
// comparison on the host. A fault is a *report.Rejection.
func (b *bench) audit(shot *snapshot) error {
	var strays, faults []report.Finding
	for i, buf := range b.buffers {
		words := shot.buffers[i]
		strays = append(strays, explain.BrokenGuards(buf.array(), words[:buf.guard], words[buf.guard+buf.elements():])...)
		if !buf.isInput() {
			continue
		}
		shot.sample.fill(buf.values, buf)
		if got, want := words[buf.guard:][:buf.elements()], buf.laidOut(buf.values); !bytes.Equal(bytesOf(got), bytesOf(want)) {
			faults = append(faults, explain.ChangedInput(buf.array(), got, want)...)
		}
		if err := b.device.Write(buf.clean, bytesOf(buf.values)); err != nil {
			return fmt.Errorf("writing %s for the reference: %w", buf.spec.Name, err)
		}
	}
	if len(strays) > 0 {
		return &report.Rejection{Verdict: report.RuntimeError, Findings: strays}
	}

	if err := b.runFreshReference(); err != nil {
		return ours("computing the reference", err)
	}
	for i, buf := range b.buffers {
		if buf.isInput() {
			continue
		}
		output := explain.Output{
			Array: buf.array(), Got: shot.buffers[i][buf.guard:][:buf.elements()],
			Want: buf.wanted, Scale: buf.hostScale, Tolerance: b.problem.Tolerance, Epsilon: challenge.F32Epsilon,
		}
		if err := errors.Join(b.device.Read(bytesOf(output.Want), buf.want), b.device.Read(bytesOf(output.Scale), buf.scale)); err != nil {
			return fmt.Errorf("reading the reference: %w", err)
		}
		faults = append(faults, output.Findings()...)
	}
	if len(faults) > 0 {
		return &report.Rejection{Verdict: report.WrongAnswer, Findings: faults}
	}
	return nil
}

func (b *bench) runFreshReference() error {
	module, err := b.device.Load(device.Image{PTX: b.challenge.ReferencePTX})
	if err != nil {
		return err
	}
	return errors.Join(module.Run(b.referencePlan()), module.Close())
}
