package judge

import (
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/report"
)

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

func (b *bench) outputOf(buf *buffer) explain.Output {
	return explain.Output{Array: buf.array(), Tolerance: b.problem.Tolerance, Spec: buf.spec, Layout: b.challenge.Layout, Launch: b.launch}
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

// onSpread words the wrong answer to a spread sample from an entry that got a plain one right.
func onSpread(d explain.Diagnosis) explain.Diagnosis {
	if !slices.ContainsFunc(d.Others, func(f report.Finding) bool { return f.Kind == report.KindMismatch }) {
		return d
	}
	note := []report.Finding{report.Warningf(report.KindPrecision, 0,
		"another sample was right, and this one has rows and columns scaled by powers of two; "+
			"lower precision, such as fixed point or a type with less range, loses those, "+
			"an exponential overflows or vanishes unless the true maximum is subtracted first, and a race also comes and goes")}
	if d.Cause != nil || !d.NaN {
		d.Others = append(d.Others, note...)
		return d
	}
	// The usual advice on a NaN would mislead.
	d.Cause, d.Others = note, slices.Concat(note, d.Others)
	return d
}
