package judge

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/stats"
)

// probeSamples is how many spoilt samples must all be right for a probe to pass. One is not enough:
// a sum of a million small integers fits 11 bits every other time.
const probeSamples = 24

var errProbePassed = errors.New("every spoilt sample was right")

// Spoil has Entry spoil each launch as the probe says, unless that is empty. The time of an entry that is accepted even so means nothing.
func (j *Judge) Spoil(probe challenge.Probe) { j.probe = probe }

// sampleSpoilt samples as for any entry, but until a sample is wrong or enough are right.
func (b *bench) sampleSpoilt(module device.Module, call entry.Call, hooks Hooks) (Measurement, error) {
	s, sample := &spoiler{Module: module, bench: b}, b.sampleOnCPU
	if b.onGPU() {
		sample, hooks.Long = b.sampleOnGPU, nil
	}
	for s.launches < probeSamples {
		if err := module.Reset(); err != nil {
			return Measurement{}, err
		}
		if _, err := sample(s, call, hooks); err != nil && !errors.Is(err, errProbePassed) {
			return Measurement{}, err
		}
	}
	return Measurement{Summary: stats.Summary{Median: s.lastUS, Count: 1}}, nil
}

// spoiler is a right entry made wrong from outside: its inputs are changed for the launch alone, and its outputs after it.
type spoiler struct {
	device.Module
	bench    *bench
	launches int
	lastUS   float64
}

func (s *spoiler) Time(p plan.Plan) (device.Timing, error) {
	// A GPU would go on until it had a median.
	if s.launches >= probeSamples && s.bench.onGPU() {
		return device.Timing{}, errProbePassed
	}
	s.launches++
	originals, err := s.spoilInputs()
	if err != nil {
		return device.Timing{}, ours("spoiling the inputs", err)
	}
	timing, err := s.Module.Time(p)
	if err != nil {
		return timing, err
	}
	s.lastUS = timing.US
	for _, original := range originals {
		err = errors.Join(err, s.write(original))
	}
	return timing, ours("spoiling the outputs", errors.Join(err, s.spoilOutputs()))
}

// spoilInputs returns the inputs that it has changed, as they were.
func (s *spoiler) spoilInputs() (originals []contents, err error) {
	var inputs []*buffer
	switch all := slices.Clone(s.bench.inputs); s.bench.probe {
	case challenge.MissedElement:
		inputs = all[:1]
	case challenge.NarrowMantissa:
		inputs = slices.DeleteFunc(all, func(buf *buffer) bool { return buf.spec.Type == challenge.I32 })
	}
	for _, buf := range inputs {
		c, err := s.read(buf)
		if err != nil {
			return nil, err
		}
		originals = append(originals, contents{buf, slices.Clone(c.bytes)})
		if s.bench.probe == challenge.MissedElement {
			c.set(c.largest(), 0)
		} else {
			c.narrow(s.bench.challenge.NarrowBits())
		}
		if err := s.write(c); err != nil {
			return nil, err
		}
	}
	return originals, nil
}

func (s *spoiler) spoilOutputs() (err error) {
	for _, buf := range s.bench.outputs {
		var c contents
		switch s.bench.probe {
		case challenge.Zeros:
			c = zeroed(buf)
		case challenge.CopyOfInput:
			c, err = s.read(s.bench.inputs[0])
			c = c.repeatedOver(buf)
		case challenge.NarrowMantissa:
			c, err = s.read(buf)
			c.narrow(s.bench.challenge.NarrowBits())
		default:
			return nil
		}
		if err = errors.Join(err, s.write(c)); err != nil {
			return err
		}
	}
	return nil
}

func (s *spoiler) read(buf *buffer) (contents, error) {
	c := zeroed(buf)
	return c, s.bench.device.Read(c.bytes, buf.data())
}

func (s *spoiler) write(c contents) error { return s.bench.device.Write(c.of.data(), c.bytes) }

// contents is the entry's copy of a buffer on the host, as bits.
type contents struct {
	of    *buffer
	bytes []byte
}

func zeroed(buf *buffer) contents {
	return contents{buf, make([]byte, buf.elements()*buf.width())}
}

func (c contents) repeatedOver(buf *buffer) contents {
	repeated := zeroed(buf)
	for rest := repeated.bytes; len(rest) > 0; {
		rest = rest[copy(rest, c.bytes):]
	}
	return repeated
}

// bitsOf returns an element's bits as a signed integer, which orders positive values of any type.
func bitsOf(element []byte) int64 {
	switch len(element) {
	case 2:
		return int64(int16(binary.LittleEndian.Uint16(element)))
	case 4:
		return int64(int32(binary.LittleEndian.Uint32(element)))
	}
	return int64(binary.LittleEndian.Uint64(element))
}

func (c contents) set(i, bits int64) {
	copy(c.bytes[i*c.of.width():], plan.Int(bits, int(c.of.width())))
}

// largest returns the index of the greatest element, since a small one may rightly go unmissed.
// It takes any of several, since some have no bearing on the answer, as the last has none on a scan.
func (c contents) largest() int64 {
	count, width := c.of.elements(), c.of.width()
	start := rand.Int64N(count)
	best, most := start, bitsOf(c.bytes[start*width:][:width])
	for _, stretch := range [][2]int64{{start, count}, {0, start}} {
		for i := stretch[0]; i < stretch[1]; i++ {
			if bits := bitsOf(c.bytes[i*width:][:width]); bits > most {
				best, most = i, bits
			}
		}
	}
	return best
}

// narrow rounds each significand to so many bits, or keeps as many of an integer.
func (c contents) narrow(bits int) {
	half, mask := int64(0), int64(1)<<bits-1
	if t := c.of.spec.Type; t != challenge.I32 {
		unit := int64(1) << max(t.Bits()-bits, 0)
		half, mask = unit/2, -unit
	}
	var rounded [8]byte
	for element := range slices.Chunk(c.bytes, int(c.of.width())) {
		binary.LittleEndian.PutUint64(rounded[:], uint64((bitsOf(element)+half)&mask))
		copy(element, rounded[:])
	}
}
