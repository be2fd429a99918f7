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
	for _, buf := range b.buffers {
		if values, given := b.data.Inputs[buf.spec.Name]; given {
			s.given[buf.spec.Name] = values
		} else if buf.isInput() {
			s.given[buf.spec.Name] = s.values(buf)
		}
	}
	if b.challenge.Exact() && len(b.data.Inputs) > 0 {
		defer func(tolerance float64) { b.problem.Tolerance, b.leeway = tolerance, nil }(b.problem.Tolerance)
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
	return m, cmp.Or(err, wrongAnswer(d, timing.Suspicions()))
}

func (b *bench) timeGiven(module device.Module, call entry.Call, s sample) (m Measurement, last device.Timing, err error) {
	launch := func() {
		// On a GPU this poisons the guards.
		if err = module.Reset(); err == nil && b.onGPU() {
			err = b.prepareOnDevice(b.checkers, s)
		}
		if err == nil {
			err = b.prepareOnHost(s)
		}
		if err == nil {
			last, err = module.Time(call.Plan(b.pointers()))
		}
	}
	if launch(); err != nil || !b.onGPU() {
		return once(last), last, err
	}
	var samples series
	for start := time.Now(); !b.effort.met(&samples) && (len(samples.timings) < stats.MinSamples || time.Since(start) < givenTime); {
		if launch(); err != nil {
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
	for _, buf := range b.buffers {
		if !buf.isInput() {
			continue
		}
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
	for _, buf := range b.buffers {
		if buf.isInput() || buf.spec.Type == challenge.I32 {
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
