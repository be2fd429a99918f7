package cpu

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/device/cpu/model"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	// maxResidentBytes bounds the machines of the gangs that wait.
	maxResidentBytes = 1 << 30
	// unfinishedShares is how many blocks' shares the gangs that take turns may spend with none of them finishing.
	unfinishedShares = 2
	// A gang that resumes its work costs turnCharge for each other that has pushed it out of the host's caches, up to coldGangs.
	turnCharge, coldGangs = 16, 256
	// After 1/suspiciousShare of a share in which all gangs were idle, they seem to be in a deadlock.
	suspiciousShare = 8
)

// If each block ended before the next began, none would ever find a flag unset. So each of the first gangs gives way once,
// at another of its writes of flags, and while few are stalled they then have a turn after every few starts.
const (
	pausingGangs           = 256
	pauseStep, pausePlaces = 5, 11
	startsPerTurn          = 3
	fewStalled             = 16
)

// residents runs a launch whose blocks may wait for one another. As many may have started as a GPU
// holds at once. They take turns on one core, so that what each finds is the same in every run.
type residents struct {
	*launch
	book *ledger
	// stalled has the machines whose gangs wait, the next first, and spare those with no gang.
	stalled, spare []*machine
	// idle is what gangs have spent in waiting since any did something else, and unfinished what they have spent since one ended.
	idle, unfinished int64
	// owed is how many stalled gangs have a turn before another starts.
	owed int
	// pausing says that some gang has come to a pause.
	pausing bool
}

// residentBlocks returns the most blocks that the modelled GPU can hold at once, whatever their registers.
func (l *launch) residentBlocks() int64 {
	byShared := model.ResidentShared / (l.staticShared + l.Shared + model.ReservedShared)
	return model.Multiprocessors * max(min(model.ResidentBlocks, model.ResidentWarps/divideUp(int64(l.threads), warpLanes), byShared), 1)
}

// machineBytes estimates a machine's memory.
func (l *launch) machineBytes() int64 {
	const laneBytes, watchedShared = 256, 12
	bytes := int64(unsafe.Sizeof(machine{})) + (l.staticShared+l.Shared)*watchedShared*int64(l.gangBlocks)
	for _, b := range l.program.Blocks {
		bytes += int64(unsafe.Sizeof(block{})) + int64(len(b.Ops))*int64(unsafe.Sizeof(step{})+unsafe.Sizeof(lower.Op{}))
	}
	return bytes + int64(len(l.warpEnd))*(laneBytes+8*int64(l.program.Variables)+l.localBytes)
}

// cooperate readies a launch whose kernel calls grid.sync().
func (l *launch) cooperate() error {
	if !slices.ContainsFunc(l.program.Registers, func(r lower.Register) bool { return r.Role == lower.GridBarrier }) {
		return nil
	}
	if l.Grid.Count() > l.residentBlocks() {
		return report.Rejectf(report.InvalidEntry, report.KindLaunch, 0,
			"a kernel that calls grid.sync() needs all of its blocks on the GPU at once, and grid %s of block %s does not fit; "+
				"launch at most %d blocks, and let each loop over its share", l.Grid, l.Block, l.residentBlocks())
	}
	const words = 2
	d := l.module.device
	if d.gridBarrier == 0 {
		address, err := d.Alloc(device.Region{Name: "the grid's barrier", Shape: []int64{words}, ElementBytes: wordBytes})
		if err != nil {
			return err
		}
		d.gridBarrier = address
	}
	l.gridBarrier = uint64(d.gridBarrier)
	return d.Fill(d.gridBarrier, 0, words)
}

func (l *launch) runInTurns(book *ledger) {
	r := residents{launch: l, book: book}
	l.relay.batons = map[uint64]baton{}
	onGPU := divideUp(l.residentBlocks(), int64(l.gangBlocks))
	room := min(onGPU, max(maxResidentBytes/l.machineBytes(), 1))
	for book.err == nil && !l.search.overdue() {
		var b *batch
		if r.owed = min(r.owed, len(r.stalled)); r.owed == 0 && int64(len(r.stalled)) < room {
			b = book.take()
		}
		switch {
		case b != nil:
			r.start(b)
		case len(r.stalled) == 0:
			return
		case l.share() > 0 && r.idle > l.share()/suspiciousShare, l.expired.Load() && r.idle > grace:
			r.makeSure(room < onGPU)
		default:
			m := r.stalled[0]
			r.stalled, r.owed = r.stalled[1:], max(r.owed-1, 0)
			r.turn(m, m.pick)
		}
	}
}

func (r *residents) start(b *batch) {
	if len(r.spare) == 0 {
		r.spare = append(r.spare, newMachine(r.launch, r.book))
	}
	m := r.spare[len(r.spare)-1]
	r.spare = r.spare[:len(r.spare)-1]
	m.startGang(b, b.index)
	if b.index < pausingGangs {
		m.pausesLeft = int(b.index * pauseStep % pausePlaces)
	}
	if r.pausing && b.index < 2*pausingGangs && b.index%startsPerTurn == 0 && len(r.stalled) <= fewStalled {
		r.owed = len(r.stalled) + 1
	}
	r.turn(m, func() *block { return &m.blocks[0] })
}

// turn runs a gang until it ends or stalls.
func (r *residents) turn(m *machine, next func() *block) {
	spent, rounds, idleRounds, pausesLeft := m.spent, m.rounds, m.idleRounds, m.pausesLeft
	m.runFrom(next())
	r.pausing = r.pausing || m.pausesLeft != pausesLeft
	if r.idle += m.spent - spent; m.idleRounds-idleRounds != m.rounds-rounds {
		r.idle = 0
		if rounds > 0 {
			r.unfinished += int64(min(len(r.stalled), coldGangs)) * turnCharge
		}
	}
	r.unfinished += m.spent - spent
	switch share := r.share(); {
	case len(m.groups) == 0 || m.poller == nil || m.batch.rejection != nil:
	case r.expired.Load() && r.idle == 0 && r.unfinished > grace:
		m.batch.rejection = r.overtime(m.poller.op.Origin, "blocks still take turns here, so check that the loop around this line ends")
	case share > 0 && r.unfinished > unfinishedShares*share:
		m.batch.rejection = report.Rejectf(report.TimeLimit, report.KindTimeLimit, r.module.line(m.poller.op.Origin),
			"blocks that take turns here have run %d warp instructions%s, and none has ended; check that the loop around this line ends",
			unfinishedShares*share, r.partOfBudget(fmt.Sprintf("%d/%d", unfinishedShares, blockShares)))
	}
	if m.reportRaces(); len(m.groups) > 0 && m.batch.rejection == nil {
		r.stalled = append(r.stalled, m)
		return
	}
	r.end(m)
}

func (r *residents) end(m *machine) {
	m.endGang()
	r.idle, r.unfinished, r.spare = 0, 0, append(r.spare, m)
	r.book.enterNow(m.batch)
}

// makeSure runs the lowest of the gangs that all seem to wait in vain, until it gets on or comes to its limit.
func (r *residents) makeSure(shortOfMemory bool) {
	m := slices.MinFunc(r.stalled, func(a, b *machine) int { return cmp.Compare(a.batch.index, b.batch.index) })
	r.stalled = slices.DeleteFunc(r.stalled, func(other *machine) bool { return other == m })
	m.alone, m.crowded = true, ""
	switch {
	case r.book.taken == r.book.batches:
	case shortOfMemory:
		m.batch.rejection = r.module.lacks(r.module.line(m.poller.op.Origin), "so many blocks that wait at once")
		r.end(m)
		return
	default:
		m.crowded = fmt.Sprintf("; if it waits for a later block, that cannot start, as a GPU holds at most %d of these %d blocks at once",
			r.residentBlocks(), r.Grid.Count())
	}
	r.turn(m, m.pick)
}
