package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/stats"
	"github.com/warpcup/warpcup/internal/timeline"
)

// Timing is the calls of cudaEventElapsedTime whose events had the same work between them. Its times are their medians.
type Timing struct {
	Count int    `json:"count"`
	Work  string `json:"work"`
	// EventsUS is what the program was told. The others sum the durations of the work.
	EventsUS  float64 `json:"events_us"`
	KernelsUS float64 `json:"kernels_us"`
	CopiesUS  float64 `json:"copies_us"`
}

const mostTimings = 12

// matchTimings takes the work that was queued between two events: in their stream, or in any if that is the default one.
func (p *Program) matchTimings() {
	// Timings may nest, and this bounds the work that is looked at in all.
	visitsLeft := 16 * timeline.MaxRecords
	queued := slices.SortedStableFunc(slices.Values(p.timeline.Work), func(a, b timeline.Record) int { return cmp.Compare(a.Order, b.Order) })
	place := func(order int64) int {
		i, _ := slices.BinarySearchFunc(queued, order, func(r timeline.Record, order int64) int { return cmp.Compare(r.Order, order) })
		return i
	}
	type calls struct {
		work                          string
		eventsUS, kernelsUS, copiesUS []float64
	}
	var alike []calls
	for _, t := range p.timeline.Timings {
		between := queued[place(t.After):max(place(t.After), place(t.Order))]
		if visitsLeft -= len(between); visitsLeft < 0 {
			break
		}
		work, kernelsUS, copiesUS := sumUp(between, t.Stream)
		i := slices.IndexFunc(alike, func(other calls) bool { return other.work == work })
		if i < 0 && len(alike) == mostTimings {
			continue
		} else if i < 0 {
			i, alike = len(alike), append(alike, calls{work: work})
		}
		c := &alike[i]
		c.eventsUS, c.kernelsUS, c.copiesUS = append(c.eventsUS, t.US()), append(c.kernelsUS, kernelsUS), append(c.copiesUS, copiesUS)
	}
	median := func(us []float64) float64 { return stats.Summarise(us).Median }
	p.Timings = []Timing{}
	for _, c := range alike {
		p.Timings = append(p.Timings, Timing{len(c.eventsUS), c.work, median(c.eventsUS), median(c.kernelsUS), median(c.copiesUS)})
	}
}

// sumUp words the work of a stream, or with 0 of all, and adds up its durations.
func sumUp(work []timeline.Record, stream int64) (words string, kernelsUS, copiesUS float64) {
	const listed = 4
	var names []string
	counts := map[string]int{}
	for _, r := range work {
		if stream != 0 && r.Stream != stream {
			continue
		}
		if counts[nameOf(r)]++; counts[nameOf(r)] == 1 {
			names = append(names, nameOf(r))
		}
		if r.Kind == timeline.Kernel {
			kernelsUS += r.US()
		} else {
			copiesUS += r.US()
		}
	}
	for i, name := range names {
		if names[i] = brief(name); counts[name] > 1 {
			names[i] = fmt.Sprintf("%d × %s", counts[name], names[i])
		}
	}
	switch {
	case names == nil:
		return "no work of the GPU's", 0, 0
	case len(names) > listed:
		names = append(names[:listed], fmt.Sprintf("%d more", len(names)-listed))
	}
	return strings.Join(names, ", "), kernelsUS, copiesUS
}
