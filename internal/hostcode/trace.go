package hostcode

import (
	"encoding/json"
	"io"
	"time"

	"github.com/warpcup/warpcup/internal/timeline"
)

// tracer is the wire of a program whose timeline is written. The zero value writes none.
type tracer struct {
	io.ReadWriter
	records *json.Encoder
	written int
	// order counts the work and the events that have been queued.
	order int64
	// answered is when the program last got an answer.
	answered time.Time
}

func (r *tracer) Write(reply []byte) (int, error) {
	defer func() { r.answered = time.Now() }()
	return r.ReadWriter.Write(reply)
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

// noteHostWork comes before each call. With a timeline, every long pause since the last call is time that passes.
func (e *executor) noteHostWork() {
	if pause := time.Since(e.tracer.answered); e.tracer.records != nil && pause >= hostWork {
		end := e.host + float64(pause.Microseconds())
		e.tracer.note(timeline.Record{Kind: timeline.Host, StartUS: e.host, EndUS: end})
		e.host, e.recorded = end, time.Time{}
	}
}
