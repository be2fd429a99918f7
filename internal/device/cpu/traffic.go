package cpu

import (
	"math/bits"
	"slices"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/device/cpu/model"
)

// toll is what the model knows of a step that accesses memory.
type toll struct {
	access   *model.Access
	exposure int64
	// buffer is the place in Counts.Uses of the allocation at bufferStart.
	buffer      int
	bufferStart uint64
}

// loading is the state of the loads from global memory. The gang's first block stands for all.
type loading struct {
	arguments []*region
	l1        model.Cache
	// underWay counts the words loaded since all had arrived, and missed has the rounds among them that wait for L2.
	underWay int
	missed   uint64
}

// cost is what is known of a pattern as addresses: a warp's average cost in each memory for words, pairs and vectors.
type cost struct {
	of   [len(memories)][3]model.Cost
	runs []model.Run
}

const (
	inShared = iota
	inGlobal
	inConstant
)

var memories = [...]func(*model.Warp, uint64) model.Cost{
	inShared: (*model.Warp).Shared, inGlobal: (*model.Warp).Global, inConstant: (*model.Warp).Constant,
}

func (m *machine) patternCost(p *pattern, memory int, bytes uint64) *model.Cost {
	c := &p.cost.of[memory][min(bytes, vectorBytes)/(2*wordBytes)]
	if c.Wavefronts == 0 {
		*c = m.averageCost(p, memory, bytes)
	}
	return c
}

// averageCost averages over the warps of the gang's first block, taking the lowest address to start a cache line.
func (m *machine) averageCost(p *pattern, memory int, bytes uint64) (sum model.Cost) {
	var w model.Warp
	for offsets := range slices.Chunk(p.offsets[:m.threads], warpLanes) {
		for lane, offset := range offsets {
			w.Addresses[lane] = uint64(offset - p.least)
		}
		w.Lanes = uint32(uint64(1)<<len(offsets) - 1)
		c := memories[memory](&w, bytes)
		sum.Wavefronts += c.Wavefronts
		sum.Add(c.Traffic, 1)
	}
	warps := int64(divideUp(m.threads, warpLanes))
	return model.Cost{Wavefronts: sum.Wavefronts / warps, Traffic: model.Traffic{Sectors: sum.Sectors / warps, Lines: sum.Lines / warps}}
}

// countPattern counts an access from an offset of its region on, whose addresses are not dense.
func (m *machine) countPattern(s *step, offset uint64) {
	p := s.a.pattern
	if p == nil {
		p = m.uniform
	}
	switch {
	case s.shared:
		if bytes := s.access.Joined(offset, p.bits, s.bytes); bytes > 0 {
			m.countWavefronts(m.patternCost(p, inShared, bytes))
		} else {
			m.counted.Issue -= model.Unit * m.warps
		}
	case s.global:
		c := m.patternCost(p, inGlobal, s.bytes)
		if m.countWavefronts(c); s.op.Kind == lower.Store {
			m.countStore(s, c)
		} else {
			m.countRuns(s, p, offset)
		}
	case p != m.uniform:
		m.counted.Wavefronts += m.patternCost(p, inConstant, s.bytes).Wavefronts * m.warps
	}
}

// overCrew sums a warp's cost over the crew. However its pattern lies, an access costs no more than one for each active lane.
func (m *machine) overCrew(each int64) int64 { return min(each*m.warps, int64(m.count)*model.Unit) }

func (m *machine) countWavefronts(c *model.Cost) { m.counted.Wavefronts += m.overCrew(c.Wavefronts) }

func (m *machine) countStore(s *step, c *model.Cost) {
	sectors := m.overCrew(c.Sectors)
	m.counted.Writes.Add(model.Traffic{Sectors: sectors, Lines: m.overCrew(c.Lines)}, 1)
	m.useOf(s).Written += sectors
}

func (m *machine) useOf(s *step) *model.Use {
	if s.bufferStart != s.start {
		s.bufferStart = s.start
		if s.buffer = slices.IndexFunc(m.arguments, func(r *region) bool { return r.start == s.start }); s.buffer < 0 {
			s.buffer = model.Buffers - 1
		}
	}
	return &m.counted.Uses[s.buffer]
}

// cachedAs returns where the step's allocation starts for L1: at a place that does not depend on where it was put.
func (m *machine) cachedAs(s *step) uint64 {
	const apart = 1 << 40
	m.useOf(s)
	return uint64(s.buffer+1) * apart
}

func (m *machine) countRuns(s *step, p *pattern, offset uint64) {
	if p.cost.runs == nil {
		addresses := make([]uint64, m.threads)
		for lane := range addresses {
			addresses[lane] = uint64(p.offsets[lane] - p.least)
		}
		p.cost.runs = model.Runs(addresses)
	}
	var missed model.Miss
	if base := m.cachedAs(s) + offset; s.access.Uncached || !m.l1.Holds(base, p.cost.runs) {
		for _, run := range p.cost.runs {
			m.l1.Fetch(&missed, base, run, s.access.Uncached)
		}
	}
	m.countLoad(s, &missed, int64(m.threads))
}

// countLoad counts a load from global memory, given what so many of its lanes missed.
func (m *machine) countLoad(s *step, missed *model.Miss, lanes int64) {
	if m.underWay += s.access.Words; m.underWay > model.WordsUnderWay {
		m.underWay, m.missed = s.access.Words, 0
	}
	if missed.Lines == 0 {
		return
	}
	times := int64(m.count) * model.Unit / lanes
	m.counted.Reads.Add(missed.Traffic, times)
	m.useOf(s).Fetched += missed.Bursts * times
	m.counted.Awaited += missed.Sectors * times * s.exposure / model.Unit
	m.countStall(s)
}

func (m *machine) countStall(s *step) {
	if m.missed&s.access.Round == 0 {
		m.missed |= s.access.Round
		m.counted.Stalls += s.exposure * m.activeBlocks()
	}
}

// firstWarp returns the accesses of the first active warp, which stands for all, as offsets in the step's region.
func (m *machine) firstWarp(s *step, addresses []uint64) (w model.Warp) {
	first := int(m.places[0].lane)
	end := int(m.warpEnd[first])
	first -= first % m.threads % warpLanes
	for _, p := range m.places {
		if int(p.lane) >= end {
			break
		}
		w.Addresses[int(p.lane)-first] = addresses[p.lane] - s.start
		w.Lanes |= 1 << (int(p.lane) - first)
	}
	return w
}

// countLanes counts an access at any addresses.
func (m *machine) countLanes(s *step, addresses []uint64) {
	if len(m.places) == 0 {
		return
	}
	w := m.firstWarp(s, addresses)
	lanes := int64(bits.OnesCount32(w.Lanes))
	m.spent += lanes / visitedLanes
	var c model.Cost
	switch {
	case s.local:
		m.countLocalCost(s, w.Local(s.bytes))
		return
	case s.op.Kind == lower.Atomic:
		m.countCollisions(s, &w)
		return
	case s.shared:
		c = w.Shared(s.bytes)
	case !s.global:
		m.counted.Wavefronts += w.Constant(s.bytes).Wavefronts * m.warps
	case s.op.Kind == lower.Store:
		c = w.FromLowest().Global(s.bytes)
		m.countStore(s, &c)
	default:
		c = w.Global(s.bytes)
		missed := m.l1.FetchLanes(m.cachedAs(s), &w, s.access.Uncached)
		m.countLoad(s, &missed, lanes)
	}
	m.countWavefronts(&c)
}

func (m *machine) countLocal(s *step) { m.countLocalCost(s, model.LocalRow(s.bytes)) }

func (m *machine) countLocalCost(s *step, c model.Cost) {
	m.counted.Wavefronts += c.Wavefronts * m.warps
	if s.op.Kind == lower.Store {
		m.counted.Writes.Add(c.Traffic, m.warps)
	} else {
		m.counted.LocalReads.Add(c.Traffic, m.warps)
	}
}
