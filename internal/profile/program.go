package profile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/timeline"
)

// Program is what a whole program's timeline comes to. Times are in microseconds from the GPU's first work.
type Program struct {
	Device     report.Device `json:"device"`
	Modelled   bool          `json:"modelled"`
	ExitStatus int           `json:"exit_status"`
	// SpanUS runs to the end of the GPU's last work.
	SpanUS float64 `json:"span_us"`
	// Kernels are in order of their time, longest first.
	Kernels   []Total `json:"kernels"`
	Uploads   Total   `json:"uploads"`
	Downloads Total   `json:"downloads"`
	IdleUS    float64 `json:"idle_us"`
	// Gaps are the longest stretches in which the GPU did nothing.
	Gaps []Gap `json:"gaps"`
	// OverlapUS is for how long a kernel ran during a transfer.
	OverlapUS float64  `json:"overlap_us"`
	Timings   []Timing `json:"event_timings"`
	Answers   []Answer `json:"answers"`
	// Incomplete says why records are missing; else it is empty.
	Incomplete string `json:"incomplete,omitempty"`

	timeline timeline.Timeline
	idle     []stretch
}

// Total is the launches of one kernel, or the transfers in one direction.
type Total struct {
	Name   string  `json:"name,omitempty"`
	Count  int     `json:"count"`
	TimeUS float64 `json:"time_us"`
	Bytes  int64   `json:"bytes,omitempty"`
	// Pageable counts the transfers whose memory on the host is not pinned.
	Pageable int `json:"pageable,omitempty"`
}

func (t *Total) add(r timeline.Record) {
	t.Count, t.TimeUS, t.Bytes = t.Count+1, t.TimeUS+r.US(), t.Bytes+r.Bytes
	if r.Pageable {
		t.Pageable++
	}
}

// Gap lies between two pieces of work. Host is the call that the host spent most of it in, or "" for its own code.
type Gap struct {
	StartUS float64 `json:"start_us"`
	TimeUS  float64 `json:"time_us"`
	After   string  `json:"after"`
	Before  string  `json:"before"`
	Host    string  `json:"host,omitempty"`
}

const mostGaps = 3

// stretch is a span of time. In a union, first and last are the work that starts and ends it.
type stretch struct {
	start, end  float64
	first, last timeline.Record
}

// union joins the work of some kinds, or of all, into stretches that do not touch.
func union(work []timeline.Record, kinds ...timeline.Kind) (joined []stretch) {
	for _, r := range work {
		switch last := len(joined) - 1; {
		case kinds != nil && !slices.Contains(kinds, r.Kind):
		// A modelled start is worked out from its end, and may be off by a rounding error.
		case last < 0 || r.StartUS > joined[last].end+1e-4:
			joined = append(joined, stretch{r.StartUS, r.EndUS, r, r})
		case r.EndUS > joined[last].end:
			joined[last].end, joined[last].last = r.EndUS, r
		}
	}
	return joined
}

func overlap(a, b []stretch) (us float64) {
	for len(a) > 0 && len(b) > 0 {
		if both := min(a[0].end, b[0].end) - max(a[0].start, b[0].start); both > 1e-4 {
			us += both
		}
		if a[0].end < b[0].end {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return us
}

// Analyse sums a timeline up.
func Analyse(t timeline.Timeline, on report.Device, exitStatus int) *Program {
	p := &Program{Device: on, Modelled: on.Modelled(), ExitStatus: exitStatus, Incomplete: t.Failure, timeline: t}
	kernels := map[string]*Total{}
	for _, r := range t.Work {
		switch p.SpanUS = max(p.SpanUS, r.EndUS); r.Kind {
		case timeline.Kernel:
			kernels[r.Name] = cmp.Or(kernels[r.Name], &Total{Name: r.Name})
			kernels[r.Name].add(r)
		case timeline.Upload:
			p.Uploads.add(r)
		case timeline.Download:
			p.Downloads.add(r)
		}
	}
	p.Kernels = []Total{}
	for _, name := range slices.Sorted(maps.Keys(kernels)) {
		p.Kernels = append(p.Kernels, *kernels[name])
	}
	slices.SortStableFunc(p.Kernels, func(a, b Total) int { return cmp.Compare(b.TimeUS, a.TimeUS) })
	p.OverlapUS = overlap(union(t.Work, timeline.Kernel), union(t.Work, timeline.Upload, timeline.Download))
	p.findGaps()
	p.matchTimings()
	p.Answers = p.answers()
	return p
}

func (p *Program) findGaps() {
	busy := union(p.timeline.Work)
	for i := 1; i < len(busy); i++ {
		p.idle = append(p.idle, stretch{busy[i-1].end, busy[i].start, busy[i-1].last, busy[i].first})
		p.IdleUS += busy[i].start - busy[i-1].end
	}
	longest := slices.SortedStableFunc(slices.Values(p.idle), func(a, b stretch) int { return cmp.Compare(b.end-b.start, a.end-a.start) })
	p.Gaps = []Gap{}
	for _, s := range longest[:min(len(longest), mostGaps)] {
		p.Gaps = append(p.Gaps, Gap{s.start, s.end - s.start, nameOf(s.first), nameOf(s.last), p.hostDuring(s)})
	}
}

// hostDuring returns the call that takes the largest part of a stretch, unless the time outside all calls is larger.
func (p *Program) hostDuring(s stretch) (call string) {
	parts := map[string]float64{"": s.end - s.start}
	for _, r := range p.timeline.Host {
		if within := min(r.EndUS, s.end) - max(r.StartUS, s.start); within > 0 && r.Name != "" {
			parts[r.Name] += within
			parts[""] -= within
		}
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(parts)), func(a, b string) int { return cmp.Compare(parts[a], parts[b]) })
}

var kindNames = map[timeline.Kind]string{
	timeline.Upload: "copy to the GPU", timeline.Download: "copy to the host", timeline.Copy: "copy within the GPU", timeline.Memset: "memset",
	timeline.Host: "the program's own code",
}

func nameOf(r timeline.Record) string { return cmp.Or(r.Name, kindNames[r.Kind]) }
