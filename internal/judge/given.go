package judge

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/stats"
)

// givenTime ends the sampling of data that takes long to copy, once there are enough samples for an interval.
const givenTime = 2 * time.Second

// Give has the next entries run on a user's data, and not on fresh inputs. It may be nil.
func (j *Judge) Give(data *challenge.Data) { j.data = data }

// sampleGiven launches on the same data each time, and checks the last launch. It delivers the buffers whether or not they are right.
func (b *bench) sampleGiven(module device.Module, call entry.Call, hooks Hooks) (Measurement, error) {
	s := newSample(false)
	s.given = map[string]challenge.Values{}
	for _, buf := range b.inputs {
		if values, given := b.data.Inputs[buf.spec.Name]; given {
			s.given[buf.spec.Name] = values
		} else {
			s.given[buf.spec.Name] = s.values(buf)
		}
	}
	defer func(tolerance float64) { b.problem.Tolerance, b.leeway = tolerance, nil }(b.problem.Tolerance)
	if b.challenge.Exact() && len(b.data.Inputs) > 0 {
		if err := b.allowRounding(s); err != nil {
			return Measurement{}, err
		}
	}
	m, timing, err := b.timeGiven(module, call, s)
	if err == nil {
		err = b.deliver(hooks)
	}
	if err != nil {
		return Measurement{}, err
	}
	hooks.Progress(report.Progress{Stage: report.Checking})
	if err := b.computeReference(); err != nil {
		return Measurement{}, err
	}
	left, err := b.collect()
	if err != nil {
		return Measurement{}, err
	}
	d, err := b.diagnose(s, left)
	wrong := cmp.Or(err, wrongAnswer(d, timing.Suspicions()))
	if worst := b.worstRounding(); err == nil && wrong != nil && worst > b.problem.Tolerance {
		b.problem.Tolerance = worst
		if loosely, err := b.diagnose(s, left); err == nil && wrongAnswer(loosely, nil) == nil {
			m.Doubts, wrong = append(m.Doubts, report.Warningf(report.KindPrecision, 0,
				"the output is further from the reference than the challenge allows, but no further than rounding can take its sums "+
					"on data such as one repeated value; judge it without --input for a strict check")), nil
		}
	}
	return m, wrong
}

// worstRounding is the tolerance of a sum in which every term rounds the same way, as it never does on the challenge's own inputs.
func (b *bench) worstRounding() float64 {
	// mostShare of its scale is too much for any output.
	const mostShare = 0.01
	var terms, epsilon float64
	for _, buf := range b.buffers {
		if !buf.isInput() {
			terms, epsilon = max(terms, b.problem.Operations/2/float64(buf.elements())), max(epsilon, buf.spec.Type.Epsilon())
		} else if buf.spec.Distribution == challenge.SmallIntegers {
			terms = max(terms, float64(buf.elements()))
		}
	}
	if len(b.data.Inputs) == 0 || epsilon == 0 {
		return 0
	}
	// The sums of a narrower type are floats.
	return min(b.problem.Tolerance+terms*min(1, challenge.F32.Epsilon()/epsilon), mostShare/epsilon)
}

func (b *bench) timeGiven(module device.Module, call entry.Call, s sample) (m Measurement, last device.Timing, err error) {
	if last, err = b.timeOn(s, module, call); err != nil || !b.onGPU() {
		return once(last), last, err
	}
	var samples series
	for start := time.Now(); !b.effort.met(&samples) && (len(samples.timings) < stats.MinSamples || time.Since(start) < givenTime); {
		if last, err = b.timeOn(s, module, call); err != nil {
			return m, last, err
		}
		samples.add(last)
	}
	return samples.brief(), last, nil
}

func (b *bench) deliver(hooks Hooks) error {
	for _, buf := range b.buffers {
		if slices.Contains(b.data.Wanted, buf.spec.Name) {
			values := buf.spec.Type.Make(buf.elements())
			if err := b.device.Read(values.Bytes, buf.data()); err != nil {
				return err
			}
			hooks.Deliver(buf.spec.Name, buf.byRows(values))
		}
	}
	return nil
}

// allowRounding gives an exact challenge a tolerance, since only its own inputs keep every sum exact.
// An element's scale is what the reference makes of the inputs' magnitudes.
func (b *bench) allowRounding(s sample) error {
	b.problem.Tolerance = 2
	for _, buf := range b.inputs {
		// Such inputs are for sums of many terms.
		if buf.spec.Distribution == challenge.SmallIntegers {
			b.problem.Tolerance = max(b.problem.Tolerance, 64+3*math.Sqrt(float64(buf.elements())))
		}
		values, magnitudes := s.values(buf), buf.spec.Type.Make(buf.elements())
		for i := range values.Len() {
			magnitudes.Store(i, math.Abs(values.At(i)))
		}
		if err := b.device.Write(buf.clean, magnitudes.Bytes); err != nil {
			return err
		}
	}
	if err := b.computeReference(); err != nil {
		return err
	}
	b.leeway = map[*buffer][]float64{}
	for _, buf := range b.outputs {
		if buf.spec.Type == challenge.I32 {
			continue
		}
		var a answer
		if err := a.read(b, buf, 0, buf.elements()); err != nil {
			return err
		}
		for i, want := range a.want {
			a.want[i] = math.Abs(want)
		}
		b.leeway[buf] = a.want
	}
	return nil
}
