package hostcode

import (
	"fmt"
	"math"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/timeline"
)

// Flags of cudaStreamCreateWithFlags and cudaEventCreateWithFlags.
const (
	nonBlocking   = 1
	disableTiming = 2
)

// ModelledEvents is the line that labels the times which a program gets.
const ModelledEvents = "warpcup: this is the CPU device, so its events' times are modelled on an H100 and not measured"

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
