package cpu

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/device/cpu/model"
	"github.com/warpcup/warpcup/internal/report"
)

// maxOutputBytes is how much of what a launch prints is kept, as on a GPU.
const maxOutputBytes = 1 << 20

const gridAdvice = "check that the grid counts blocks and not threads, and that each thread does only its own share of the work"

// batch is consecutive gangs that one core runs, and their outcome.
type batch struct {
	index int64
	// room is how much it may print.
	room int

	blocks    int64
	spent     int64
	counted   model.Counts
	output    []byte
	rejection *report.Rejection
	suspicions
	// lastLoop is the branch that last closed a loop.
	lastLoop lower.Origin
}

// ledger hands out a launch's batches and enters their outcomes in order, so
// the first failure in the grid is the one reported, whichever core met one first.
type ledger struct {
	launch  *launch
	batches int64
	// needed is the number of batches that can still matter. It falls when one fails.
	needed atomic.Int64
	// fences is the word through which cores order their accesses.
	fences atomic.Uint64
	// notices is where gangs say how much of their work they have made known to others.
	notices []notice

	mutex          sync.Mutex
	taken, entered int64
	early          map[int64]*batch
	// printed counts the output of the batches that have run, and written that of those entered.
	printed, written int
	blocks, spent    int64
	counted          model.Counts
	err              error
}

func newLedger(l *launch, batches int64) *ledger {
	book := &ledger{launch: l, batches: batches, early: map[int64]*batch{}}
	book.needed.Store(batches)
	if l.watched && l.program.Polls {
		book.notices = make([]notice, min(l.gangs, maxNotices))
	}
	return book
}

// take returns the next batch, or nil when no more are needed.
func (book *ledger) take() *batch {
	book.mutex.Lock()
	defer book.mutex.Unlock()
	if book.taken >= book.needed.Load() || book.launch.search.overdue() || book.launch.hasEnough() {
		return nil
	}
	book.taken++
	return &batch{index: book.taken - 1, room: maxOutputBytes - book.printed}
}

func (book *ledger) needs(b *batch) bool {
	return b.index < book.needed.Load() && !book.launch.search.overdue()
}

// settle takes back a batch that has run.
func (book *ledger) settle(b *batch) {
	book.mutex.Lock()
	defer book.mutex.Unlock()
	if b.index >= book.needed.Load() {
		return
	}
	if b.rejection != nil {
		book.needed.Store(b.index + 1)
	}
	book.printed += len(b.output)
	book.early[b.index] = b
	for book.err == nil && book.early[book.entered] != nil {
		next := book.early[book.entered]
		delete(book.early, book.entered)
		book.entered++
		if book.err = book.enter(next); book.err != nil {
			book.needed.Store(0)
		}
	}
}

// enterNow takes back a batch of a launch whose gangs take turns. Earlier ones may wait for it, and the order is the same in every run.
func (book *ledger) enterNow(b *batch) {
	book.printed += len(b.output)
	book.err = book.enter(b)
}

func (book *ledger) enter(b *batch) error {
	l := book.launch
	book.blocks += b.blocks
	book.spent += b.spent
	book.counted.Add(&b.counted)
	if l.timed {
		l.inquiry.add(b.suspicions)
		l.inquiry.spent += b.spent
	}
	if output := b.output[:min(len(b.output), maxOutputBytes-book.written)]; len(output) > 0 {
		book.written += len(output)
		if _, err := l.module.device.config.Output.Write(output); err != nil {
			return fmt.Errorf("writing the kernel's output: %w", err)
		}
	}
	if b.rejection != nil {
		return b.rejection
	}
	if l.budget > 0 && book.spent > l.budget {
		return report.Rejectf(report.TimeLimit, report.KindTimeLimit, l.module.line(b.lastLoop),
			"the launch passed the CPU device's limit of %d warp instructions (%s) after %d of its %d blocks; "+gridAdvice,
			l.budget, budgetSetting, book.blocks, l.Grid.Count())
	}
	if l.expired.Load() && book.blocks < l.Grid.Count() {
		return l.overtime(b.lastLoop, "%d of its %d blocks had ended, so "+gridAdvice, book.blocks, l.Grid.Count())
	}
	if l.timed {
		l.module.device.progress(book.blocks, l.Grid.Count())
	}
	return nil
}
