package hostcode

import (
	"fmt"
	"math"
	"time"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/timeline"
)

// engine is a part of the GPU that does one thing at a time.
type engine int

const (
	computing engine = iota
	uploading
	downloading
	engines
)

// The handles of the streams that always exist, and the first that is given out.
const (
	legacyStream    = 1
	perThreadStream = 2
	firstHandle     = 16
)

// handles is the last that was given to a stream or an event.
type handles uint64

func (h *handles) take() uint64 {
	*h += firstHandle
	return uint64(*h)
}

// Flags of cudaStreamCreateWithFlags and cudaEventCreateWithFlags.
const (
	nonBlocking   = 1
	disableTiming = 2
)

// hostWork is the shortest pause between two events, with no call between them, that counts as work of the host's.
const hostWork = time.Millisecond

type stream struct {
	// ready is when its work so far ends.
	ready float64
	// apart says that it and the default stream do not wait for one another.
	apart bool
	// number is its handle, or 0 for the default stream.
	number int64
}

type event struct {
	at                float64
	recorded, untimed bool
	// stream and order are its place in a timeline.
	stream, order int64
}

// schedule is when work would start and end on the modelled GPU, in microseconds. The host's calls take no time.
type schedule struct {
	host float64
	// latest is when the work queued last ends, and all when all of it does.
	latest, all float64
	// joined is when the streams that the default stream waits for are done.
	joined   float64
	busy     [engines]float64
	legacy   *stream
	streams  map[uint64]*stream
	events   map[uint64]*event
	handles  handles
	recorded time.Time
}

func newSchedule() schedule {
	legacy := &stream{}
	return schedule{
		legacy: legacy, streams: map[uint64]*stream{0: legacy, legacyStream: legacy, perThreadStream: {number: perThreadStream}},
		events: map[uint64]*event{},
	}
}

// noteCall keeps the host's clock if the call recorded an event.
func (t *schedule) noteCall(c *call) {
	if t.recorded = (time.Time{}); c.name == "record event" {
		t.recorded = time.Now()
	}
}

// next returns when a stream can start more work.
func (t *schedule) next(s *stream) float64 {
	switch {
	case s.apart:
		return max(t.host, s.ready)
	case s == t.legacy:
		return max(t.host, t.joined)
	}
	return max(t.host, s.ready, t.legacy.ready)
}

func (t *schedule) reach(s *stream, end float64) {
	if s.ready, t.latest, t.all = end, end, max(t.all, end); !s.apart {
		t.joined = max(t.joined, end)
	}
}

func (t *schedule) occupy(s *stream, unit engine, us float64) {
	t.busy[unit] = max(t.next(s), t.busy[unit]) + us
	t.reach(s, t.busy[unit])
}

func (t *schedule) streamOf(handle uint64) (*stream, error) {
	if s := t.streams[handle]; s != nil {
		return s, nil
	}
	return nil, refuse(invalidHandle, report.KindHost, "a call", "its stream is not one from cudaStreamCreate, or has been destroyed")
}

func (t *schedule) eventOf(handle uint64) (*event, error) {
	if ev := t.events[handle]; ev != nil {
		return ev, nil
	}
	return nil, refuse(invalidHandle, report.KindHost, "a call", "its event is not one from cudaEventCreate, or has been destroyed")
}

func (e *executor) addStreamHandlers(handlers map[string]handler) {
	// on makes a handler of what is done with the stream and the event whose handles are at these words. The default stream stands in for -1.
	on := func(streamWord, eventWord int, do func(*call, *stream, *event)) handler {
		return func(c *call) (_ answer, err error) {
			s, ev := e.legacy, (*event)(nil)
			if streamWord >= 0 {
				s, err = e.streamOf(c.Words[streamWord])
			}
			if eventWord >= 0 && err == nil {
				ev, err = e.eventOf(c.Words[eventWord])
			}
			if err == nil {
				do(c, s, ev)
			}
			return answer{}, err
		}
	}
	handlers["create stream"] = func(c *call) (answer, error) {
		handle := e.handles.take()
		e.streams[handle] = &stream{apart: c.Words[0]&nonBlocking != 0, number: int64(handle)}
		return words(handle), nil
	}
	handlers["create event"] = func(c *call) (answer, error) {
		handle := e.handles.take()
		e.events[handle] = &event{untimed: c.Words[0]&disableTiming != 0}
		return words(handle), nil
	}
	handlers["destroy stream"] = func(c *call) (answer, error) {
		if c.Words[0] < firstHandle {
			return answer{}, refuse(invalidHandle, report.KindHost, "cudaStreamDestroy", "the default stream cannot be destroyed")
		}
		_, err := e.streamOf(c.Words[0])
		delete(e.streams, c.Words[0])
		return answer{}, err
	}
	handlers["destroy event"] = on(-1, 0, func(c *call, _ *stream, _ *event) { delete(e.events, c.Words[0]) })
	handlers["synchronize device"] = on(-1, -1, func(*call, *stream, *event) { e.host = max(e.host, e.all) })
	handlers["synchronize stream"] = on(0, -1, func(_ *call, s *stream, _ *event) { e.host = e.next(s) })
	handlers["synchronize event"] = on(-1, 0, func(_ *call, _ *stream, ev *event) { e.host = max(e.host, ev.at) })
	handlers["wait for event"] = on(0, 1, func(_ *call, s *stream, ev *event) { e.reach(s, max(e.next(s), ev.at)) })
	handlers["record event"] = on(1, 0, func(_ *call, s *stream, ev *event) {
		e.tracer.order++
		ev.stream, ev.order = s.number, e.tracer.order
		e.record(s, ev)
	})
	handlers["between events"] = e.between
}

func (t *schedule) record(s *stream, ev *event) {
	// Programs time their host's code with events too.
	if pause := time.Since(t.recorded); !t.recorded.IsZero() && pause >= hostWork {
		t.host += float64(pause.Microseconds())
	}
	ev.at, ev.recorded = t.next(s), true
	t.reach(s, ev.at)
}

func (e *executor) between(c *call) (answer, error) {
	var ends [2]*event
	for i := range ends {
		ev, err := e.eventOf(c.Words[i])
		if err != nil {
			return answer{}, err
		}
		if ends[i] = ev; !ev.recorded || ev.untimed {
			return answer{}, refuse(invalidHandle, report.KindHost, "cudaEventElapsedTime",
				"both events must be recorded first, and made without cudaEventDisableTiming")
		}
	}
	if !e.labelled {
		e.labelled = true
		fmt.Fprintln(e.Log, ModelledEvents)
	}
	timing := timeline.Record{Kind: timeline.Timing, StartUS: ends[0].at, EndUS: ends[1].at, After: ends[0].order, Order: ends[1].order}
	if ends[0].stream == ends[1].stream {
		timing.Stream = ends[0].stream
	}
	e.tracer.note(timing)
	return words(int64(math.Round(timing.US() * 1e3))), nil
}

// ModelledEvents is the line that labels the times which a program gets.
const ModelledEvents = "warpcup: this is the CPU device, so its events' times are modelled on an H100 and not measured"
