package hostcode

import "github.com/warpcup/warpcup/internal/report"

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
	joined  float64
	busy    [engines]float64
	legacy  *stream
	streams map[uint64]*stream
	events  map[uint64]*event
	handles handles
	// afterEvent says that the last call recorded an event.
	afterEvent bool
}

func newSchedule() schedule {
	legacy := &stream{}
	return schedule{
		legacy: legacy, streams: map[uint64]*stream{0: legacy, legacyStream: legacy, perThreadStream: {number: perThreadStream}},
		events: map[uint64]*event{},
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

func (t *schedule) record(s *stream, ev *event) {
	ev.at, ev.recorded = t.next(s), true
	t.reach(s, ev.at)
}
