package cpu

import (
	"cmp"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// firstTwin returns the first active lane in which a register depends on something unset, with its twin, or nil.
func (m *machine) firstTwin(slot lower.Slot) (int, *twin) {
	set := &m.twinSets[slot]
	lanes := set.lanes
	lanes.keep(&m.active)
	if lanes.keep(&m.followed); lanes.empty() {
		return 0, nil
	}
	lane := lanes.next(0)
	return lane, &set.twins[lane]
}

// checkLeaving looks at the sources of an op that takes them out of a thread's registers.
func (m *machine) checkLeaving(s *step) {
	op := s.op
	// Calls save every register that may be needed.
	if op.Kind == lower.Runtime {
		return
	}
	for _, i := range op.Trace.Sources {
		switch lane, t := m.firstTwin(op.Src[i]); {
		case t == nil:
		case t.computed || op.Trace.Computes || op.Kind == lower.Atomic && !op.Overwrites || op.IsAccess() && i == 0:
			m.doubtUnset(s, lane, t)
			return
		case op.IsAccess() && op.Space != ptx.Local && !m.clued[s]:
			// It may be padding, or a part of a tile that is never read.
			m.clued[s] = true
			m.clue(m.unsetFinding(s, lane, t, "stores"))
		}
	}
}

func (m *machine) checkBranch(s *step) {
	if lane, t := m.firstTwin(s.op.Trace.Branch.Operand); t != nil {
		m.doubtUnset(s, lane, t)
	}
}

// doubtUnset also ends the gang's tracing, as one cause tends to have many effects.
func (m *machine) doubtUnset(s *step, lane int, t *twin) {
	m.doubt(m.unsetFinding(s, lane, t, "computes with"))
	m.tracing = false
}

func (m *machine) unsetFinding(s *step, lane int, t *twin, verb string) report.Finding {
	what := verb + " a variable that it has not set; variables do not start as zero, so give it a first value, as in float sum = 0"
	switch {
	case t.local:
		what = "reads an element of a local array that it has not written; local arrays do not start as zero and each thread " +
			"has its own, so fill it first, or declare it __shared__ if the block's threads fill it together"
	case m.module.source == "":
		what = verb + " a register that it has not written; registers do not start as zero, so write it first on every path"
	}
	return report.Warningf(report.KindUninitialized, m.module.line(cmp.Or(t.cause, s.op).Origin), "%s %s", m.who(lane), what)
}

// noteUnwritten tells of a read of a word that nothing has written. It finds a NaN, so a right
// answer shows that the value was discarded, unless the kernel can hide one.
func (m *machine) noteUnwritten(w *watch, offset uint64, lane int) {
	advice := "it does not start as zero, so write it first, or sum in a variable and store that"
	if w.shared {
		advice = "shared memory starts with any contents, so check that the block's threads fill every element that they use"
	}
	tell := m.clue
	if w.op.Hides {
		tell = m.doubt
	}
	if w.op.Hides && w.op.Kind == lower.Load {
		advice += " (the read is harmless if its value is discarded)"
	}
	tell(report.Warningf(report.KindUninitialized, m.module.line(w.op.Origin), "%s %s %s, which nothing has written; %s",
		m.who(lane), verbs[w.op.Kind], w.element(w.region, offset), advice))
}
