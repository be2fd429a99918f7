package cpu

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// maxRaces is how many lines that write are reported. They are gathered up to the next barrier, since one cure serves them all.
const maxRaces = 3

// race is an access that nothing orders with an earlier one to the same word.
type race struct {
	w               *watch
	region          *region
	offset          uint64
	earlier, access stamp
	// early says that the earlier access is a copy that has not been waited for.
	early bool
}

func (m *machine) noteRace(r race) {
	const maxSitePairs = 64
	same := func(other race) bool { return other.w == r.w && other.earlier.site() == r.earlier.site() }
	if len(m.races) < maxSitePairs && !slices.ContainsFunc(m.races, same) {
		m.races = append(m.races, r)
	}
}

func (m *machine) inOwnBlock(r race) bool { return m.distance(r.earlier, r.access) != otherBlock }

// reportRaces ends the gang if it has met a race. A fault that it has met since, such as a barrier passed by, comes first.
func (m *machine) reportRaces() {
	if len(m.races) == 0 {
		return
	}
	if m.module.device.lasting && m.ahead == nil {
		// A program goes on, as it would on a GPU. The first barrier's races are enough.
		if len(m.batch.races) == 0 {
			m.batch.races = m.describeRaces()
		}
		m.races = m.races[:0]
		return
	}
	rejection := &report.Rejection{Verdict: report.WrongAnswer}
	if m.ahead != nil {
		rejection = barrierFault(*m.ahead)
	}
	rejection = cmp.Or(m.batch.rejection, rejection)
	rejection.Findings = append(rejection.Findings, m.describeRaces()...)
	m.races, m.batch.rejection = m.races[:0], rejection
	m.retire(0)
}

func (m *machine) describeRaces() (findings []report.Finding) {
	var told []int
	for _, r := range m.races {
		writer := m.module.line(r.w.op.Origin)
		if r.w.op.Kind == lower.Load {
			writer = m.module.line(m.sites[r.earlier.site()].op.Origin)
		}
		if len(told) < maxRaces && !slices.Contains(told, writer) {
			told, findings = append(told, writer), append(findings, m.describeRace(r))
		}
	}
	return findings
}

// element names the element of an access in which a byte lies.
func (w *watch) element(r *region, offset uint64) string {
	size := uint64(w.op.Type.Bytes())
	return r.part(int64(offset-offset%size), int64(size))
}

func (m *machine) describeRace(r race) report.Finding {
	earlier := m.sites[r.earlier.site()].op
	who := fmt.Sprintf("thread %s", m.threadIndex(r.earlier.lane()))
	switch {
	case !m.inOwnBlock(r):
		block := m.firstBlock(int64(r.earlier.gang - 1))
		block[0] += int64(m.laneBlocks[r.earlier.lane()])
		who += fmt.Sprintf(" of block %s", block)
	case r.earlier.lane() == r.access.lane():
		who = "it"
	}
	verb, did := verbs[r.w.op.Kind], verbs[earlier.Kind]
	switch {
	case r.early:
		did = "is still copying"
	case r.w.op.Kind == lower.Store && earlier.Kind == lower.Store:
		did = "sets to another value"
	case r.w.op.Kind == lower.Store && earlier.Kind == lower.Load:
		verb, did = "overwrites", "may still be reading"
	}
	return report.Errorf(report.KindRace, m.module.line(r.w.op.Origin), "a race: %s %s %s, which %s %s%s; %s",
		m.who(r.access.lane()), verb, r.w.element(r.region, r.offset), who, did, m.onLine(earlier.Origin), m.cure(r, earlier))
}

// updates reports whether a line both reads and writes a region, as += does.
func (m *machine) updates(line int, r *region) bool {
	does := func(kind lower.Kind) bool {
		return slices.ContainsFunc(m.sites, func(w *watch) bool {
			return w.op.Kind == kind && w.region == r && m.module.line(w.op.Origin) == line
		})
	}
	return does(lower.Load) && does(lower.Store)
}

// cure says what the likeliest mistake is.
func (m *machine) cure(r race, earlier *lower.Op) string {
	op := r.w.op
	line, earlierLine := m.module.line(op.Origin), m.module.line(earlier.Origin)
	inBlock, stores := m.inOwnBlock(r), op.Kind == lower.Store && earlier.Kind == lower.Store
	updates := m.updates(line, r.region) && (r.w.op.Kind == lower.Store || earlier.Kind == lower.Store)
	barrier := "a __syncthreads()"
	if m.warpEnd[r.earlier.lane()] == m.warpEnd[r.access.lane()] {
		barrier += " (or a __syncwarp(), if one warp has the data to itself)"
	}
	switch {
	case r.early:
		return "wait for the copy first (cp.async.wait_group, __pipeline_wait_prior), and then call __syncthreads() before others use it"
	case r.region.space == ptx.Shared && r.region.size == uint64(op.Type.Bytes()) && op.Kind == lower.Store && (stores || updates):
		return "a __shared__ variable is one for the whole block, so let one thread set it between barriers, " +
			"use atomicAdd if all add to it, or make it a plain variable if each needs its own"
	case stores && earlierLine == line && !updates:
		return "check that the index gives each thread an element of its own, or use atomicAdd if they are to be summed"
	case updates && earlierLine == line && (!inBlock || stores):
		return "each reads it and writes it back, so use atomicAdd if they add to one element, or give each its own"
	case !inBlock && m.program.FencesGrid && (m.sites[r.earlier.site()].needsFence || r.w.needsFence):
		return "if this is a flag, make it volatile or atomic in both places; if it is data, the order must be: " +
			"the write, a __syncthreads() if another thread sets the flag, a __threadfence(), the flag, for which the reader waits"
	case m.listened && m.sites[r.earlier.site()].needsFence && (!inBlock || m.offered.reads > r.earlier.at):
		return "if a flag or a lock orders the two, put a __threadfence() between that write and the write of the flag"
	case !inBlock && m.program.Polls && op.Kind == lower.Load:
		return "blocks run in any order, so wait for a volatile or atomic flag that the other sets after a __threadfence()"
	case !inBlock:
		return "blocks run in any order and __syncthreads() does not reach across them, so give each its own elements, " +
			"or use atomics for every access, the first value included"
	case earlierLine == line && (op.Kind == lower.Store || earlier.Kind == lower.Store):
		return "use atomicAdd if they add to one element; otherwise read into a variable, call __syncthreads(), and then write"
	case earlierLine > line && line > 0 && earlierLine/fileLines == line/fileLines:
		return fmt.Sprintf("%s is missing after line %d, before the loop comes round to line %d", barrier, earlierLine%fileLines, line%fileLines)
	}
	return barrier + " is missing between the two"
}
