package judge

import (
	"errors"
	"fmt"
	"math"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
)

// VetReference runs a challenge's reference on the CPU device. A fault of its launch, or an answer that
// no entry could meet or that any could, is a *report.Rejection.
func VetReference(d device.Device, c *challenge.Challenge, problem challenge.Problem) error {
	b, err := (&Judge{device: d, challenge: c, problem: problem}).newBench(nil)
	if err != nil {
		return err
	}
	defer b.free()
	err = b.prepareOnHost(newSample(false))
	for _, buf := range b.outputs {
		err = errors.Join(err, b.markNotComputed(buf.want, buf.elements()))
		if !c.Exact() {
			err = errors.Join(err, b.markNotComputed(buf.scale, buf.elements()))
		}
	}
	if err != nil {
		return err
	}
	reference, err := d.Load(device.Image{PTX: c.ReferencePTX, Source: entry.CompiledName, Text: c.ReferenceSource})
	if err != nil {
		return err
	}
	defer reference.Close()
	if _, err := reference.Time(b.referencePlan()); err != nil {
		return err
	}
	for _, buf := range b.outputs {
		var a answer
		if err := a.read(b, buf, 0, buf.elements()); err != nil {
			return err
		}
		if flaw := a.flaw(buf.spec); flaw != "" {
			return report.Rejectf(report.WrongAnswer, report.KindMismatch, 0, "%s", flaw)
		}
	}
	return nil
}

// flaw words what is wrong with the first element that has something wrong.
func (a answer) flaw(spec challenge.Buffer) string {
	isUnwritten := func(x float64) bool { return math.Float64bits(x) == math.MaxUint64 }
	rounded := spec.Type.Make(1)
	for i, want := range a.want {
		var scale float64
		if a.scale != nil {
			scale = a.scale[i]
		}
		var flaw string
		switch rounded.Store(0, want); {
		case isUnwritten(want):
			flaw = "is never written; check the grid under [reference], and the guards"
		case math.IsNaN(want) || math.IsInf(rounded.At(0), 0):
			flaw = fmt.Sprintf("is %g, which no %s can match", want, spec.Type.C())
		case isUnwritten(scale):
			flaw = "gets no scale; write one for every element"
		case math.IsNaN(scale) || math.IsInf(scale, 0) || scale < 0:
			flaw = fmt.Sprintf("has the scale %g; a scale is a finite magnitude", scale)
		case scale == 0 && rounded.At(0) != want:
			flaw = fmt.Sprintf("must be matched exactly, and no %s is %.17g; round it to that type, or give it a scale and a tolerance",
				spec.Type.C(), want)
		default:
			continue
		}
		return fmt.Sprintf("element %d of %s %s", i, spec.Name, flaw)
	}
	return ""
}
