package cpu

import (
	"fmt"
	"strings"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// fail ends the lane's block and the later ones of the gang. The earlier ones go on, and a fault of theirs replaces this one.
func (m *machine) fail(lane int, rejection *report.Rejection) {
	m.batch.rejection = rejection
	m.retire(lane - lane%m.threads)
}

// failLane is fail with a runtime error that says what the lane does.
func (m *machine) failLane(lane int, kind report.Kind, at lower.Origin, format string, args ...any) {
	m.fail(lane, report.Rejectf(report.RuntimeError, kind, m.module.line(at), "%s %s", m.who(lane), fmt.Sprintf(format, args...)))
}

// failFirst fails the first active lane, for what all of them do.
func (m *machine) failFirst(kind report.Kind, at lower.Origin, format string, args ...any) {
	m.failLane(m.active.next(0), kind, at, format, args...)
}

func (m *machine) blockOf(lane int) plan.Dim3 {
	block := m.corner
	block[0] += int64(lane / m.threads)
	return block
}

func (m *machine) who(lane int) string {
	return fmt.Sprintf("thread %s of block %s", m.threadIndex(lane), m.blockOf(lane))
}

// first returns a register's value in the first active lane.
func (m *machine) first(r *register) uint64 { return r.lane(m.firstActive()) }

func (m *machine) trap(b *block) {
	m.failFirst(report.KindTrap, b.Origin, "ran a trap; check the condition that leads here")
}

// assertFailed also prints what a GPU prints, for the one thread.
func (m *machine) assertFailed(s *step) {
	lane := m.active.next(0)
	text := func(r *register) string { return m.text(m.first(r), lane) }
	expression := text(s.a)
	block, thread := m.blockOf(lane), m.threadIndex(lane)
	printed := fmt.Sprintf("%s:%d: %s: block: [%d,%d,%d], thread: [%d,%d,%d] Assertion `%s` failed.\n",
		text(s.b), m.first(s.c), text(s.srcs[3]), block[0], block[1], block[2], thread[0], thread[1], thread[2], expression)
	m.failFirst(report.KindTrap, s.op.Origin, "fails assert(%.200s); check the values that it tests", strings.ToValidUTF8(expression, "?"))
	if d := m.module.device; d.lasting {
		// A program has a standard error for it.
		m.batch.rejection.Log = printed
	} else if d.config.Output != nil {
		m.batch.output = append(m.batch.output, printed...)
	}
}

func (m *machine) badCall(s *step) {
	pointer := m.first(s.a)
	what := fmt.Sprintf("the pointer %#x, which is not the address of a function", pointer)
	if pointer == 0 {
		what = "a null pointer"
	}
	for _, f := range m.module.syntax.Pointed {
		if lower.FunctionAddress(f) == pointer {
			what = fmt.Sprintf("a pointer to %s, whose parameters or result do not suit this call", functionName(f))
		}
	}
	m.failFirst(report.KindTrap, s.op.Origin, "calls %s; check the index into a table of functions, and that the pointer or "+
		"the object with virtual functions was made on the device", what)
}

func (m *machine) badBranch(s *step) {
	m.failFirst(report.KindOutOfBounds, s.op.Origin,
		"branches to entry %d of a list of %d targets; check the index first, as brx.idx does not", m.first(s.a), s.b.base)
}
