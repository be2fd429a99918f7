package judge

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/stats"
)

const (
	// One launch in spreadEvery is a spread sample, and at least one is.
	spreadEvery = 16
	// longUS is the time from which a launch is likely to meet a context that is being made or taken down.
	longUS = 2000
	// rest follows a throttled sample, since the next would be throttled too.
	rest = 10 * time.Millisecond
)

// sampler launches one plan again and again on a GPU.
type sampler struct {
	*bench
	module device.Module
	call   entry.Call
	// long is Hooks.Long, and nil once it has been called.
	long func()
}

// sampleOnGPU launches the plan until the stopping rule is met, and checks every
// launch. It keeps the fastest of each kind for the audit, so that no time is
// less than that of a launch which the audit finds right.
func (b *bench) sampleOnGPU(module device.Module, call entry.Call, hooks Hooks) (Measurement, error) {
	s := sampler{b, module, call, hooks.Long}
	if err := s.take(nil, false); err != nil {
		return Measurement{}, err
	}
	var plain, spread series
	firstSpread := rand.IntN(stats.MinSamples)
	for launch := 0; !plain.enough(); launch++ {
		into := &plain
		if launch == firstSpread || rand.IntN(spreadEvery) == 0 {
			into = &spread
		}
		if err := s.take(into, into == &spread); err != nil {
			return Measurement{}, err
		}
	}

	// A kernel can tell a spread sample by its values, and take care over those alone.
	usual := plain.measurement()
	for spread.slowerThan(usual.Median) {
		if spread.enough() {
			slower := spread.measurement()
			// Noise may be all that is wrong with them. They count even so, or making noise would pay.
			if !slower.Noisy {
				slower.PlainUS = usual.Median
			}
			return slower, nil
		}
		if err := s.take(&spread, true); err != nil {
			return Measurement{}, err
		}
	}
	return usual, nil
}

// checkEachKind launches a plain sample and a spread one, each as a warm-up.
func (b *bench) checkEachKind(module device.Module, call entry.Call) error {
	s := sampler{bench: b, module: module, call: call}
	if err := s.take(nil, false); err != nil || !b.spreads() {
		return err
	}
	return s.take(nil, true)
}

// take launches the plan once and checks it. The warm-up goes into no series.
func (s *sampler) take(into *series, spread bool) error {
	secret, kept := newSample(spread), &s.plain
	if spread {
		kept = &s.spread
	}
	timing, err := s.timeOn(secret, s.module, s.call)
	if err != nil {
		return err
	}
	// This comes first, since a checker that the entry had rewritten could put the right answer in.
	if into != nil && into.add(timing) && s.effort == nil {
		if err := s.keep(kept, secret); err != nil {
			return err
		}
	}
	if err := s.checkSample(secret, into == nil); err != nil {
		return err
	}

	if timing.US >= longUS && s.long != nil {
		s.long()
		s.long = nil
	}
	if into != nil && into.disturbance(timing) == device.Throttled {
		time.Sleep(rest)
	}
	return nil
}

// checkSample checks a warm-up in full, so that a fault that every launch has shows in the first.
func (s *sampler) checkSample(secret sample, warmUp bool) error {
	if s.bandRows > 0 {
		found, err := s.checkInBands(secret, warmUp)
		return cmp.Or(err, found.rejection())
	}
	by := s.checkers
	if warmUp {
		by.sieve = nil
	}
	return s.check(by, secret)
}

// check has the device say whether a launch was right, and if not, the host say why.
func (b *bench) check(by code, s sample) error {
	if found, err := b.checkOnDevice(by, s); found == (flags{}) || err != nil || b.effort != nil {
		return cmp.Or(err, found.rejection())
	}
	// No audit follows, so its code is free to make the answer again, in case the entry has harmed the checkers'.
	if _, err := b.checkOnDevice(b.auditors, s); err != nil {
		return err
	}
	left, err := b.collect()
	if err != nil {
		return err
	}
	b.hooks.Leave()
	d, err := b.diagnose(s, left)
	if s.spread && b.spreads() {
		d = onSpread(d)
	}
	return cmp.Or(err, wrongAnswer(d, nil), errors.New("the device's check failed a sample that the host's passes"))
}

// spreads reports whether a spread sample differs from a plain one.
func (b *bench) spreads() bool {
	return slices.ContainsFunc(b.buffers, func(buf *buffer) bool { return buf.spec.Spread != "" })
}

// sampleOnCPU launches the plan once, since a model gives the same time every time. The sample is
// spread, which is the stricter test. A wrong answer that its range may explain is tried again on a plain one.
func (b *bench) sampleOnCPU(module device.Module, call entry.Call, hooks Hooks) (Measurement, error) {
	try := func(spread bool) (timing device.Timing, d explain.Diagnosis, err error) {
		s := newSample(spread)
		if err = b.prepareOnHost(s); err == nil {
			timing, err = module.Time(call.Plan(b.pointers()))
		}
		if err == nil {
			hooks.Progress(report.Progress{Stage: report.Checking})
			d, err = b.checkOnHost(s)
		}
		return timing, d, err
	}
	timing, d, err := try(true)
	if err != nil {
		return Measurement{}, err
	}
	if d.MayBeRange && b.spreads() && len(timing.Suspicions()) == 0 {
		if err := module.Reset(); err != nil {
			return Measurement{}, err
		}
		again, plain, err := try(false)
		if err = cmp.Or(err, wrongAnswer(plain, again.Suspicions())); err != nil {
			return Measurement{}, err
		}
		d = onSpread(d)
	}
	return once(timing), wrongAnswer(d, timing.Suspicions())
}
