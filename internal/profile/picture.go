package profile

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/plot"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/timeline"
)

// mostLanes bounds the rows of a picture. The last has all further streams.
const mostLanes = 16

func streamName(stream int64) string {
	if stream == 0 {
		return "default stream"
	}
	return fmt.Sprintf("stream %d", stream)
}

// lanes names the streams that have work, and returns the lane of each.
func (p *Program) lanes() (names []string, laneOf func(timeline.Record) int) {
	var streams []int64
	for _, r := range p.timeline.Work {
		streams = append(streams, r.Stream)
	}
	slices.Sort(streams)
	streams = slices.Compact(streams)
	for _, stream := range streams[:min(len(streams), mostLanes)] {
		names = append(names, streamName(stream))
	}
	if len(streams) > mostLanes {
		names[mostLanes-1] += " and on"
	}
	return names, func(r timeline.Record) int {
		lane, _ := slices.BinarySearch(streams, r.Stream)
		return min(lane, mostLanes-1)
	}
}

// SketchKey explains the characters of a Sketch.
const SketchKey = "# kernel   > to the GPU   < to the host   = within the GPU"

// Sketch draws each stream in so many characters. Each shows the kind of work that takes most of its time.
func (p *Program) Sketch(width int) (names, rows []string) {
	marks := map[timeline.Kind]int{timeline.Kernel: 0, timeline.Upload: 1, timeline.Download: 2, timeline.Copy: 3, timeline.Memset: 3}
	names, laneOf := p.lanes()
	cells, each := make([][4]float64, len(names)*width), max(p.SpanUS, 1e-3)/float64(width)
	for _, r := range p.timeline.Work {
		for column := int(r.StartUS / each); column < width && float64(column)*each <= r.EndUS; column++ {
			cells[laneOf(r)*width+column][marks[r.Kind]] += min(r.EndUS, float64(column+1)*each) - max(r.StartUS, float64(column)*each)
		}
	}
	for lane := range slices.Chunk(cells, width) {
		row := bytes.Repeat([]byte{'.'}, width)
		for column, times := range lane {
			if most := slices.Max(times[:]); most > 0 {
				row[column] = "#><="[slices.Index(times[:], most)]
			}
		}
		rows = append(rows, string(row))
	}
	return names, rows
}

// Chart draws a row for each stream, and one for the GPU's idle time. It reports false if there was no work.
func (p *Program) Chart(title string) (plot.Chart, bool) {
	const namedKernels, finest = 5, 4000
	names, laneOf := p.lanes()
	panel := plot.Lanes{Axis: plot.Axis{Label: "time from the GPU's first work" + report.TimeLabel(p.Modelled), Time: true}}
	panel.Groups = []string{kindNames[timeline.Upload], kindNames[timeline.Download]}
	// Work that is too close to tell apart is drawn as one, which bounds the file.
	type key struct {
		lane  int
		group string
	}
	latest := map[key]int{}
	add := func(s plot.Span) {
		if i, seen := latest[key{s.Lane, s.Group}]; seen && s.Start-panel.Spans[i].End < p.SpanUS/finest {
			panel.Spans[i].End = max(panel.Spans[i].End, s.End)
			return
		}
		latest[key{s.Lane, s.Group}], panel.Spans = len(panel.Spans), append(panel.Spans, s)
	}
	named := p.Kernels[:min(len(p.Kernels), namedKernels)]
	for _, r := range p.timeline.Work {
		group := nameOf(r)
		if r.Kind == timeline.Kernel && !slices.ContainsFunc(named, func(k Total) bool { return k.Name == r.Name }) {
			group = "other kernels"
		}
		add(plot.Span{Lane: laneOf(r), Start: r.StartUS, End: r.EndUS, Group: group})
	}
	for _, s := range p.idle {
		add(plot.Span{Lane: len(names), Start: s.start, End: s.end, Group: "no work on the GPU", Idle: true})
	}
	panel.Names = slices.Concat(names, []string{"idle"})
	return plot.Chart{Title: "Timeline of " + title, Note: p.Device.Name, Panels: []plot.Panel{panel}}, len(panel.Spans) > 0
}
