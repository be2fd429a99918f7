package profile

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/warpcup/warpcup/internal/timeline"
)

// traceEvent is one of the Trace Event Format's: a span if its phase is X, and a name for a row if it is M.
type traceEvent struct {
	Phase    string  `json:"ph"`
	Name     string  `json:"name"`
	Category string  `json:"cat,omitempty"`
	Process  int     `json:"pid"`
	Thread   int64   `json:"tid"`
	Start    float64 `json:"ts"`
	Duration float64 `json:"dur"`
	Args     struct {
		Name  string `json:"name,omitempty"`
		Bytes int64  `json:"bytes,omitempty"`
	} `json:"args"`
}

// WriteTrace writes the timeline as JSON that Perfetto opens.
func (p *Program) WriteTrace(w io.Writer) error {
	const gpu, host = 1, 2
	var events []traceEvent
	naming := func(what string, process int, thread int64, name string) {
		e := traceEvent{Phase: "M", Name: what, Process: process, Thread: thread}
		e.Args.Name = name
		events = append(events, e)
	}
	naming("process_name", gpu, 0, p.Device.Name)
	naming("process_name", host, 0, "host")
	// Perfetto drops what lies before zero, and what overlaps another span of its row without lying inside it.
	var origin float64
	if len(p.timeline.Host) > 0 {
		origin = min(p.timeline.Host[0].StartUS, 0)
	}
	type row struct {
		thread int64
		free   float64
	}
	rows, threads := map[string][]*row{}, int64(host)
	for _, r := range slices.Concat(p.timeline.Work, p.timeline.Host) {
		process, name := gpu, streamName(r.Stream)
		if r.Kind == timeline.Host {
			process, name = host, "calls"
		}
		i := slices.IndexFunc(rows[name], func(other *row) bool { return other.free <= r.StartUS+1e-4 })
		if i < 0 {
			threads++
			i, rows[name] = len(rows[name]), append(rows[name], &row{thread: threads})
			naming("thread_name", process, threads, name)
		}
		rows[name][i].free = r.EndUS
		// A nanosecond less keeps rounding from making neighbours overlap.
		e := traceEvent{Phase: "X", Name: nameOf(r), Category: string(r.Kind), Process: process, Thread: rows[name][i].thread}
		e.Start, e.Duration, e.Args.Bytes = r.StartUS-origin, max(r.US()-1e-3, 0), r.Bytes
		events = append(events, e)
	}
	return json.NewEncoder(w).Encode(struct {
		Events []traceEvent `json:"traceEvents"`
	}{events})
}
