package cpu

import (
	"math"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/device/cpu/model"
	"github.com/warpcup/warpcup/internal/device/cpu/simd"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/ptx"
)

// poison is what shared memory holds when a block starts: NaN as a float, -1 as an integer.
var poison = []byte{0xff}

// machine runs one launch's gangs on one core.
type machine struct {
	*launch
	ledger *ledger
	loops  *simd.Set
	// lanes is a gang's threads, rounded up to whole chunks.
	lanes     int
	registers []register
	blocks    []block
	// regions has this machine's own region for each near window, and private those to poison.
	regions, private []*region
	patterns         patternStore
	// uniform is the pattern of no offsets.
	uniform *pattern
	// blockIndex has the registers of %ctaid that the kernel reads.
	blockIndex [3]*register
	whole      crew

	batch  *batch
	corner plan.Dim3
	crew
	scheduler
	meetings
	barriers
	vigil
	watcher
	tracer
	// olds has room for what an atomic finds in memory.
	olds [][]uint64
	meter
	counted model.Counts
	loading
	workspace
	stacks
	tensorCore
}

// block is a basic block, bound to a machine.
type block struct {
	*lower.Block
	steps       []step
	operand     *register
	next, taken *block
	// price is what it costs one warp of the modelled GPU, whatever its addresses.
	price model.Price
	// works is 1 if a loop that runs the block is not merely waiting.
	works int64
	// flow is made when threads first pass the block's barrier by.
	flow    *flow
	doubted bool
}

func newMachine(l *launch, book *ledger) *machine {
	m := &machine{launch: l, ledger: book, loops: l.module.device.loops}
	m.lanes = roundUp(len(l.warpEnd), simd.Chunk)
	all := firstLanes(len(l.warpEnd))
	m.whole = l.newCrew(&all)
	m.makeWorkspace()
	m.kept = make([]uint64, len(l.program.Blocks[0].Live))
	m.patterns = newPatternStore()
	m.uniform = newPattern(make([]int64, m.lanes))
	m.bindRegions()
	m.makeWatcher()
	m.bindRegisters()
	m.bindBlocks()
	return m
}

func (m *machine) bindRegions() {
	m.regions = make([]*region, len(m.near))
	for window, r := range m.near {
		if r == nil || r.space == ptx.Const {
			m.regions[window] = r
			continue
		}
		own := *r
		own.size = m.sizeOf(r)
		bytes := int(own.size)
		switch r.space {
		case ptx.Local:
			bytes = roundUp(bytes, wordBytes) * m.lanes
		case ptx.Shared:
			bytes += m.copyOffset(m.lanes)
		default:
		}
		own.data = alignedBytes(uint64(bytes))
		if r.space != ptx.Parameter {
			m.private = append(m.private, &own)
		}
		m.regions[window] = &own
	}
	for i := range m.function.Params {
		if r := m.placed[&m.function.Params[i]]; r != nil {
			copy(m.regions[nearWindows.of(r.start)].data, m.args[i])
		}
	}
}

func (m *machine) bindBlocks() {
	m.blocks = make([]block, len(m.program.Blocks))
	for i, lowered := range m.program.Blocks {
		b := &m.blocks[i]
		*b = block{Block: lowered, operand: &m.registers[lowered.Operand], works: works(lowered), steps: make([]step, len(lowered.Ops))}
		if lowered.Next != nil {
			b.next = &m.blocks[lowered.Next.Index]
		}
		if lowered.Taken != nil {
			b.taken = &m.blocks[lowered.Taken.Index]
		}
		for j := range lowered.Ops {
			m.bindStep(&b.steps[j], &lowered.Ops[j])
		}
		m.bindSheet(b)
	}
	m.markLoopsAhead()
	m.priceBlocks()
}

func (m *machine) runBatch(b *batch) {
	first := b.index * m.batchLength
	for gang := first; gang < min(first+m.batchLength, m.gangs); gang++ {
		m.startGang(b, gang)
		m.runFrom(&m.blocks[0])
		m.endGang()
		if b.rejection != nil || m.budget > 0 && b.spent > m.budget || !m.ledger.needs(b) {
			return
		}
	}
}

// startGang wipes what the last gang left.
func (m *machine) startGang(b *batch, gang int64) {
	m.batch = b
	m.corner = m.firstBlock(gang)
	for axis, r := range m.blockIndex {
		if r != nil {
			r.base = uint64(m.corner[axis])
		}
	}
	m.meter = meter{spent: gangCharge}
	for _, r := range m.private {
		fill(r.data, r.initial())
		m.spent += int64(len(r.data) / clearedBytes)
	}
	m.counted = model.Counts{}
	m.groups, m.rejoin, m.barred = m.groups[:0], math.MaxInt, false
	m.answered, m.named, m.admitted, m.leaving = mask{}, [lower.BarrierCount]namedBarrier{}, 0, mask{}
	m.vigil, m.ahead = vigil{}, nil
	m.startWatch(gang)
	m.startUnset(gang)
	m.forgetPatterns()
	m.sheet.noteBlocks(m.presentBlocks(), 0)
	m.crew = m.whole
	if blocks := m.presentBlocks(); blocks < int64(m.gangBlocks) {
		m.retire(int(blocks) * m.threads)
	}
}

// presentBlocks returns the blocks of the current gang, which are fewer at the end of a row.
func (m *machine) presentBlocks() int64 { return min(int64(m.gangBlocks), m.Grid[0]-m.corner[0]) }

// runFrom runs the gang until it ends, or stalls with groups left.
func (m *machine) runFrom(b *block) {
	for ; b != nil; b = m.leave(b) {
		if m.barred {
			m.checkPassing(b)
		}
		m.spent += int64(len(b.steps)+1) * m.charge
		m.worked += b.works
		m.countBlock(b)
		for i := 0; i < len(b.steps) && m.count > 0; i++ {
			s := &b.steps[i]
			s.run(m, s)
		}
	}
}

func (m *machine) endGang() {
	m.reportRaces()
	b := m.batch
	b.blocks += m.presentBlocks()
	b.spent += m.spent
	m.sheet.noteBlocks(0, m.presentBlocks())
	m.counted.Busiest = m.counted.Issue / m.presentBlocks()
	b.counted.Add(&m.counted)
	if m.lastLoop != nil {
		b.lastLoop = m.lastLoop.Origin
	}
}
