package judge

import (
	"errors"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/report"
)

// prepareOnHost blanks the entry's outputs, and gives it and the reference the sample's inputs. It leaves guards alone.
func (b *bench) prepareOnHost(s sample) (err error) {
	for _, buf := range b.buffers {
		if buf.isInput() {
			values := s.values(buf)
			if err = b.device.Write(buf.data(), buf.laidOut(values).Bytes); err == nil && buf.clean != buf.data() {
				err = b.device.Write(buf.clean, values.Bytes)
			}
		} else {
			err = buf.fill(b.device, 0, buf.elements(), buf.blank())
		}
		if err != nil {
			return fmt.Errorf("preparing %s: %w", buf.spec.Name, err)
		}
	}
	return nil
}

func (b *bench) computeReference() error {
	reference, err := b.device.Load(device.Image{PTX: b.challenge.ReferencePTX})
	if err == nil {
		err = errors.Join(reference.Run(b.referencePlan()), reference.Close())
	}
	return ours("computing the reference", err)
}

// checkOnHost finds what is wrong with the outputs of a launch on the CPU device. Right ones are copied in pieces.
func (b *bench) checkOnHost(s sample) (explain.Diagnosis, error) {
	if err := b.computeReference(); err != nil {
		return explain.Diagnosis{}, err
	}
	if right, err := b.rightInPieces(); right || err != nil {
		return explain.Diagnosis{}, err
	}
	left, err := b.collect()
	if err != nil {
		return explain.Diagnosis{}, err
	}
	return b.diagnose(s, left)
}

func (b *bench) rightInPieces() (bool, error) {
	var a answer
	for _, buf := range b.buffers {
		if buf.isInput() {
			continue
		}
		// No piece of a column-major output is one of the answer.
		piece := min(1<<16, buf.elements())
		if buf.transposed {
			piece = buf.elements()
		}
		o, room := b.outputOf(buf), buf.spec.Type.Make(piece)
		for from := int64(0); from < buf.elements(); from += piece {
			count := min(piece, buf.elements()-from)
			got := room.Slice(0, count)
			err := errors.Join(b.device.Read(got.Bytes, buf.at(from)), a.read(b, buf, from, count))
			if o.Got, o.Want, o.Scale = buf.byRows(got), a.want, a.scale; err != nil || !o.Right() {
				return false, err
			}
		}
	}
	return true, nil
}

func (b *bench) outputOf(buf *buffer) explain.Output {
	return explain.Output{Array: buf.array(), Tolerance: b.problem.Tolerance, Spec: buf.spec, Layout: b.challenge.Layout, Launch: b.launch}
}

// remains are what a launch left in a buffer and its guards, and for an output the reference's answer.
type remains struct {
	guarded challenge.Values
	answer
}

// collect copies all that a diagnosis needs from the device. The CPU device lets no kernel change an input, so it skips those.
func (b *bench) collect() ([]remains, error) {
	all := make([]remains, len(b.buffers))
	for i, buf := range b.buffers {
		if buf.isInput() && !b.onGPU() {
			continue
		}
		left := &all[i]
		left.guarded = buf.spec.Type.Make(buf.guarded())
		err := b.device.Read(left.guarded.Bytes, buf.base)
		if err == nil && !buf.isInput() {
			err = left.read(b, buf, 0, buf.elements())
		}
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", buf.spec.Name, err)
		}
	}
	return all, nil
}

// diagnose compares the remains with inputs that it makes again, and with the answers, and leaves the device alone.
// The map is that of the first wrong output. A write outside a buffer is a *report.Rejection.
func (b *bench) diagnose(s sample, left []remains) (all explain.Diagnosis, err error) {
	var strays, changes []report.Finding
	var inputs []explain.Input
	got := make([]challenge.Values, len(b.buffers))
	for i, buf := range b.buffers {
		if all, end := left[i].guarded, buf.guard+buf.elements(); all.Bytes != nil {
			got[i] = all.Slice(buf.guard, end)
			strays = append(strays, explain.BrokenGuards(buf.array(), all.Slice(0, buf.guard), all.Slice(end, buf.guarded()))...)
		}
	}
	if len(strays) > 0 {
		return all, &report.Rejection{Verdict: report.RuntimeError, Findings: strays}
	}
	for i, buf := range b.buffers {
		if !buf.isInput() {
			continue
		}
		values := s.values(buf)
		inputs = append(inputs, explain.Input{Spec: buf.spec, Shape: buf.shape, Values: values, Transposed: buf.transposed})
		if got[i].Bytes != nil {
			changes = append(changes, explain.ChangedInput(buf.array(), got[i], buf.laidOut(values))...)
		}
	}

	aside := glimpses{of: b.Judge}
	defer aside.close()
	for i, buf := range b.buffers {
		if buf.isInput() {
			continue
		}
		o := b.outputOf(buf)
		o.Got, o.Want, o.Scale = buf.byRows(got[i]), left[i].want, left[i].scale
		if o.Inputs, o.Spread = inputs, s.spread && b.spreads(); b.leeway[buf] == nil {
			o.Reference = aside.at(i)
		}
		if d := o.Diagnose(); all.Map == nil {
			all = d
		} else {
			all.Others = slices.Concat(all.Others, d.Launch, d.Others)
		}
	}
	all.Others = append(changes, all.Others...)
	return all, nil
}

// wrongAnswer returns the rejection for a diagnosis, or nil for none. What the device doubted
// is then the likely cause, unless a wrong launch shape is the cause of that.
func wrongAnswer(d explain.Diagnosis, doubts []report.Finding) error {
	if len(d.Launch)+len(d.Others) == 0 {
		return nil
	}
	findings := slices.Concat(d.Launch, explain.WithSeverity(doubts, report.Error), d.Others)
	return &report.Rejection{Verdict: report.WrongAnswer, Findings: findings, Map: d.Map, Cause: d.Cause}
}
