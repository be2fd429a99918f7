package hostcode

import (
	"encoding/json"

	"github.com/warpcup/warpcup/internal/timeline"
)

// tracer writes a program's timeline. The zero value writes none.
type tracer struct {
	records *json.Encoder
	written int
	// order counts the work and the events that have been queued.
	order int64
}

// note leaves a record out where the disk is full, and after one more than are read.
func (r *tracer) note(record timeline.Record) {
	if r.written++; r.records != nil && r.written <= timeline.MaxRecords+1 {
		_ = r.records.Encode(record)
	}
}

// queue gives work its place on the modelled GPU.
func (e *executor) queue(s *stream, unit engine, us float64, work timeline.Record) {
	e.occupy(s, unit, us)
	e.tracer.order++
	work.Stream, work.StartUS, work.EndUS, work.Order = s.number, s.ready-us, s.ready, e.tracer.order
	e.tracer.note(work)
}

// passHostTime comes before a call, and counts the pauses since the last as time that passes: all of them for a timeline,
// and else those between two events, with which programs time their host's code too.
func (e *executor) passHostTime(c *call) {
	isEvent := c.name == "record event"
	if us := float64(e.session.paused.Microseconds()); us > 0 && (e.Timeline != nil || isEvent && e.afterEvent) {
		e.tracer.note(timeline.Record{Kind: timeline.Host, StartUS: e.host, EndUS: e.host + us})
		e.host += us
	}
	e.session.paused, e.afterEvent = 0, isEvent
}
