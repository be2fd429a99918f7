package judge

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// scratchGuard is the least that is poisoned around each piece of scratch on a GPU, and its alignment.
const scratchGuard = 4 << 10

// recorded is a host function's module as one routine, which takes the buffers and replays the recording on them.
type recorded struct {
	device.Module
	allocations
	recording *plan.Recording
	// pieces has an allocation for each place of scratch. Or they are offsets into one arena, which moves like a buffer.
	pieces     map[int]plan.Address
	arena      plan.Address
	arenaBytes int64
	// guarded says that the guards have been checked, which is done once: all of the arena is poisoned every time.
	guarded bool
}

// withScratch returns the module on which to time the call's Plan, and what frees the scratch that it needs.
// Each piece of that has an allocation of its own, unless they are to share an arena.
func withScratch(d device.Device, module device.Module, call entry.Call, inArena bool) (_ device.Module, free func(), err error) {
	if call.Recording == nil {
		return module, func() {}, nil
	}
	r := &recorded{
		Module: module, allocations: allocations{on: d}, recording: call.Recording, pieces: map[int]plan.Address{}, arenaBytes: scratchGuard,
	}
	for i, place := range r.recording.Places {
		switch {
		case !place.Scratch:
		case inArena:
			r.pieces[i] = plan.Address(r.arenaBytes)
			r.arenaBytes += (place.Bytes+scratchGuard-1)/scratchGuard*scratchGuard + scratchGuard
		case err == nil:
			r.pieces[i], err = r.alloc(regionOf(place))
		}
	}
	if r.arenaBytes > scratchGuard {
		r.arena, err = r.alloc(device.Region{Name: "scratch", Shape: []int64{r.arenaBytes + roomBytes}, ElementBytes: 1})
	}
	if err != nil && d.Info().Kind == report.CPU {
		err = report.Rejectf(report.InvalidEntry, report.KindHost, 0, "the CPU device has no room for %s of scratch beside the buffers; "+
			"allocate less, or judge it at a smaller size", humanize.IBytes(uint64(r.recording.ScratchBytes())))
	}
	return r, r.free, err
}

func regionOf(scratch plan.Place) device.Region {
	width := scratch.ElementBytes
	if width == 0 || scratch.Bytes%width != 0 {
		width = 1
	}
	return device.Region{Name: scratch.Name, Shape: []int64{scratch.Bytes / width}, ElementBytes: width, Blank: true, Scratch: true}
}

func (r *recorded) Time(routine plan.Plan) (device.Timing, error) {
	starts := make([]plan.Address, len(r.recording.Places))
	for i, buffer := range routine.Launches()[0].Args {
		starts[i] = plan.Address(buffer.Uint())
	}
	if err := r.poisonScratch(starts); err != nil {
		return device.Timing{}, fmt.Errorf("poisoning scratch: %w", err)
	}
	for i, place := range r.recording.Places {
		var err error
		if place.Variable != "" {
			if starts[i], err = r.Variable(place.Variable); err != nil {
				return device.Timing{}, err
			}
		}
	}
	p, err := r.recording.Relocate(starts, r.on.Encode)
	if err != nil {
		return device.Timing{}, err
	}
	timing, err := r.Module.Time(p)
	if err == nil && r.arena != 0 && !r.guarded {
		r.guarded, err = true, r.checkGuards(starts)
	}
	return timing, err
}

// poisonScratch also gives each piece its start.
func (r *recorded) poisonScratch(starts []plan.Address) (err error) {
	var base plan.Address
	if r.arena != 0 {
		base = somewhereIn(r.arena)
		err = r.on.Fill(base, explain.Poison, r.arenaBytes/wordBytes)
	}
	for place, piece := range r.pieces {
		if starts[place] = base + piece; r.on.Info().Kind == report.CPU {
			err = errors.Join(err, r.on.Fill(piece, explain.Poison, r.recording.Places[place].Bytes/wordBytes))
		}
	}
	return err
}

func (r *recorded) checkGuards(starts []plan.Address) error {
	poison := bytes.Repeat(binary.LittleEndian.AppendUint32(nil, explain.Poison), scratchGuard/wordBytes)
	found := make([]byte, scratchGuard/2)
	for i, place := range r.recording.Places {
		if !place.Scratch {
			continue
		}
		for _, offset := range []int64{place.Bytes, -int64(len(found))} {
			start := starts[i] + plan.Address(offset)
			if err := r.on.Read(found, start); err != nil {
				return fmt.Errorf("reading the guards of scratch: %w", err)
			}
			if !bytes.HasPrefix(poison[start%wordBytes:], found) {
				return report.Rejectf(report.RuntimeError, report.KindOutOfBounds, 0, "a kernel writes outside %s, which has %d bytes; "+
					"check its index, and that cudaMalloc is given bytes and not elements", place.Name, place.Bytes)
			}
		}
	}
	return nil
}
