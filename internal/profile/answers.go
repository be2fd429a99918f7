package profile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/timeline"
)

// Answer is plain text, and may quote the names of the program's kernels.
type Answer struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

func (p *Program) answers() []Answer {
	return []Answer{
		{"Which kernel takes the most GPU time?", p.longestKernel()},
		{"How long do transfers take, each way?", "To the GPU, " + p.transfers(p.Uploads) + ".\nTo the host, " + p.transfers(p.Downloads) + "."},
		{"Where is the GPU idle?", p.idleness()},
		{"Do copies and kernels overlap?", p.overlapping()},
	}
}

func (p *Program) time(us float64) string { return report.FormatTime(us, p.Modelled) }

func percent(part, whole float64) string { return fmt.Sprintf("%.1f %%", 100*part/max(whole, 1e-9)) }

// brief keeps the name of a library's kernel from filling a line.
func brief(name string) string {
	const longest = 48
	if runes := []rune(name); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return name
}

func launches(count int) string { return english.Plural(count, "launch", "launches") }

func (p *Program) kernelsUS() (us float64) {
	for _, k := range p.Kernels {
		us += k.TimeUS
	}
	return us
}

func (p *Program) longestKernel() string {
	if len(p.Kernels) == 0 {
		return "None: the program ran no kernel."
	}
	k := p.Kernels[0]
	answer := fmt.Sprintf("%s, with %s in %s", brief(k.Name), p.time(k.TimeUS), launches(k.Count))
	if len(p.Kernels) == 1 {
		return answer + ". It is the only kernel."
	}
	return fmt.Sprintf("%s: %s of the time of all %d kernels.", answer, percent(k.TimeUS, p.kernelsUS()), len(p.Kernels))
}

func (p *Program) transfers(t Total) string {
	if t.Count == 0 {
		return "there are none"
	}
	answer := fmt.Sprintf("%s for %s in %s, at %s", p.time(t.TimeUS), humanize.IBytes(uint64(t.Bytes)),
		english.Plural(t.Count, "copy", "copies"), report.FormatRate(0, float64(t.Bytes)/max(t.TimeUS, 1e-3)/1e3, false))
	if t.Pageable > 0 {
		answer += fmt.Sprintf("; %d with pageable memory", t.Pageable)
	}
	return answer
}

func (p *Program) idleness() string {
	switch {
	case len(p.timeline.Work) == 0:
		return "All the time: the program gave it no work."
	case len(p.Gaps) == 0:
		return fmt.Sprintf("Nowhere in the %s from its first work to its last.", p.time(p.SpanUS))
	}
	lines := []string{fmt.Sprintf("For %s, or %s of the %s from its first work to its last, in %s. The longest:",
		p.time(p.IdleUS), percent(p.IdleUS, p.SpanUS), report.FormatTime(p.SpanUS, false), english.Plural(len(p.idle), "gap", ""))}
	for _, g := range p.Gaps {
		host := "runs its own code or a library's"
		if g.Host != "" {
			host = "is in " + g.Host
		}
		lines = append(lines, fmt.Sprintf("%s at %s, between %s and %s, while the host %s.",
			report.FormatTime(g.TimeUS, false), report.FormatTime(g.StartUS, false), brief(g.After), brief(g.Before), host))
	}
	return strings.Join(lines, "\n")
}

func (p *Program) overlapping() string {
	work := p.timeline.Work
	var beside string
	if slices.ContainsFunc(work, func(r timeline.Record) bool { return r.Stream != work[0].Stream }) {
		beside = ", apart from some in the default stream, which runs alone"
	}
	transfers := union(work, timeline.Upload, timeline.Download)
	switch {
	case len(p.Kernels) == 0 || p.Uploads.Count+p.Downloads.Count == 0:
		return "No: that takes both a kernel and a transfer."
	case p.OverlapUS > 0:
		return fmt.Sprintf("Yes, for %s: a kernel runs during %s of the time in which a transfer does.",
			p.time(p.OverlapUS), percent(p.OverlapUS, overlap(transfers, transfers)))
	case !slices.ContainsFunc(work, func(r timeline.Record) bool { return r.Stream > 1 }):
		return "No: all the work is in one stream" + beside + ".\n" +
			"Cut the work into pieces, give each a stream, and use cudaMemcpyAsync with memory from cudaMallocHost."
	case p.Uploads.Pageable+p.Downloads.Pageable > 0:
		return "No: a copy with pageable memory holds the host up. Use cudaMemcpyAsync with memory from cudaMallocHost."
	}
	return "No, though there are several streams. Look for a wait between the calls, or for work in the default stream, which runs alone."
}

// The headings of the two tables of a program.
var (
	KernelColumns = []string{"Kernel", "Launches", "Time", "Each", "Share"}
	TimingColumns = []string{"Between the events", "Calls", "Events say", "Kernels take", "Copies take"}
)

// KernelCells words one of the kernels as a row.
func (p *Program) KernelCells(k Total) []string {
	return []string{
		brief(k.Name), strconv.Itoa(k.Count), p.time(k.TimeUS),
		report.FormatTime(k.TimeUS/float64(k.Count), false), percent(k.TimeUS, p.kernelsUS()),
	}
}

// TimingCells words one of the timings as a row.
func (p *Program) TimingCells(t Timing) []string {
	some := func(us float64) string {
		if us == 0 {
			return ""
		}
		return report.FormatTime(us, false)
	}
	return []string{t.Work, strconv.Itoa(t.Count), p.time(t.EventsUS), some(t.KernelsUS), some(t.CopiesUS)}
}
