package cpu

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/device/cpu/model"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// sheet is one launch's part of a census. Unlike the model's counts, it looks at every warp's own addresses.
type sheet struct {
	census *Census
	// start is what the census had spent before, and started and ended count blocks.
	start, started, ended int64
	sites                 map[siteKey]*site
	lines                 map[int]*device.LineWork
	// order has the sites as they were first reached.
	order []*site
}

type siteKey struct {
	line   int
	kind   lower.Kind
	window uint64
}

type site struct {
	device.Traffic
	// worst is the waste of the request that gave the stride.
	worst int64
}

// requests is what an access by a crew comes to.
type requests struct{ count, taken, needed int64 }

// sameRequests is equal for accesses of one step that come to the same.
type sameRequests struct {
	site    *site
	pattern *pattern
	// inLine is the lowest address within its cache line.
	inLine uint64
}

var (
	spaces     = map[ptx.Space]report.Space{ptx.Global: report.Global, ptx.Shared: report.Shared, ptx.Local: report.Local}
	operations = map[lower.Kind]report.Operation{lower.Load: report.Load, lower.Store: report.Store, lower.Atomic: report.Atomic}
)

// bindSheet has the steps of a block counted before they run, which may overwrite their addresses.
func (m *machine) bindSheet(b *block) {
	for i := range b.steps {
		s := &b.steps[i]
		if m.sheet == nil || s.op.Origin.Function == nil {
			continue
		}
		line := m.module.line(s.op.Origin)
		if run := s.run; operations[s.op.Kind] != "" && s.op.Space != ptx.Parameter {
			known := map[sameRequests]requests{}
			s.run = func(m *machine, s *step) {
				m.countRequests(s, line, known)
				run(m, s)
			}
		}
		// An instruction may be lowered to several ops.
		if i == 0 || b.steps[i-1].op.Origin != s.op.Origin {
			s.run = m.sheet.counting(line, s.op.Origin.Instruction().Opcode, s.run)
		}
	}
}

func (sh *sheet) counting(line int, opcode string, run func(*machine, *step)) func(*machine, *step) {
	if sh.lines[line] == nil {
		sh.lines[line] = &device.LineWork{Line: line}
	}
	work := sh.lines[line]
	name, _, _ := strings.Cut(opcode, ".")
	var multiplyAdds, doubles int64
	if name == "fma" {
		multiplyAdds = 1
	}
	if strings.Contains(opcode, ".f64") && !slices.Contains([]string{"ld", "st", "mov", "selp"}, name) {
		doubles = 1
	}
	return func(m *machine, s *step) {
		sh.census.spent, m.noted = sh.census.spent+m.spent-m.noted, m.spent
		work.Instructions += m.warps
		work.Lanes += int64(m.count)
		work.MultiplyAdds += multiplyAdds * m.warps
		work.Doubles += doubles * m.warps
		run(m, s)
	}
}

func (m *machine) siteOf(s *step, line int) *site {
	r, start := m.locate(s.op.Space, s.address(m.firstActive()))
	if r == nil || spaces[r.space] == "" {
		return nil
	}
	key := siteKey{line, s.op.Kind, start}
	if m.sheet.sites[key] == nil {
		access := report.Access{Line: line, Space: spaces[r.space], Operation: operations[s.op.Kind], Target: r.name()}
		m.sheet.sites[key] = &site{Traffic: device.Traffic{Access: access, Region: r.about}}
		m.sheet.order = append(m.sheet.order, m.sheet.sites[key])
	}
	return m.sheet.sites[key]
}

func (m *machine) countRequests(s *step, line int, known map[sameRequests]requests) {
	const lineBytes, mostKnown = 128, 1024
	at := m.siteOf(s, line)
	if at == nil {
		return
	}
	bytes, same := s.bytes, sameRequests{site: at, pattern: s.a.pattern}
	if !s.a.dense() {
		lowest, differing := s.a.base+s.offset, uint64(0)
		if p := s.a.pattern; p != nil {
			lowest, differing = lowest+uint64(p.least), p.bits
		}
		if same.inLine = lowest % lineBytes; at.Space == report.Shared {
			if bytes = s.access.Joined(lowest, differing, bytes); bytes == 0 {
				return
			}
		}
	}
	repeats := !s.a.dense() && m.count == m.whole.count
	sum, seen := known[same]
	if !seen || !repeats {
		if sum = m.examine(s, at, bytes); repeats && len(known) < mostKnown {
			known[same] = sum
		}
	}
	at.Requests, at.Lanes, at.Bytes = at.Requests+sum.count, at.Lanes+int64(m.count), max(at.Bytes, int64(bytes))
	if at.Space == report.Shared {
		at.Wavefronts, at.BankConflicts = at.Wavefronts+sum.taken, at.BankConflicts+sum.taken-sum.needed
	} else {
		at.Sectors, at.IdealSectors = at.Sectors+sum.taken, at.IdealSectors+sum.needed
	}
}

// examine looks at the request of each warp that has an active lane.
func (m *machine) examine(s *step, at *site, bytes uint64) (sum requests) {
	if at.Space == report.Local {
		return requests{count: m.warps}
	}
	for first := 0; first < len(m.warpEnd); first = int(m.warpEnd[first]) {
		var w model.Warp
		for lane := first; lane < int(m.warpEnd[first]); lane++ {
			if m.active.has(lane) {
				w.Addresses[lane-first] = s.address(lane)
				w.Lanes |= 1 << (lane - first)
			}
		}
		if w.Lanes == 0 {
			continue
		}
		m.sheet.census.spent += examinedCharge
		var taken, needed int64
		if at.Space == report.Shared {
			taken, needed = w.Shared(bytes).Wavefronts/model.Unit, w.LeastWavefronts(bytes)
		} else {
			taken, needed = w.Global(bytes).Sectors/model.Unit, w.LeastSectors(bytes)
		}
		sum = requests{sum.count + 1, sum.taken + taken, sum.needed + needed}
		if taken-needed > at.worst {
			at.worst = taken - needed
			at.Stride, at.Even = strideOf(&w, int(m.Block[0]))
		}
	}
	return sum
}

// strideOf returns the bytes from a warp's first active lane to the next, and whether the rest of that row of the block keep to it.
func strideOf(w *model.Warp, width int) (stride int64, even bool) {
	first := bits.TrailingZeros32(w.Lanes)
	row := w.Addresses[first:][:bits.TrailingZeros32(^(w.Lanes >> first))]
	if width > 1 {
		row = row[:min(len(row), width)]
	}
	if len(row) < 2 {
		return 0, false
	}
	stride = int64(row[1] - row[0])
	for lane := range row[1:] {
		if int64(row[lane+1]-row[lane]) != stride {
			return stride, false
		}
	}
	return stride, true
}

// addTo adds the counts, so many times, to those of the kernel's other launches.
func (sh *sheet) addTo(work *device.Work, times float64) {
	add := func(sum *int64, count int64) { *sum += int64(math.Round(float64(count) * times)) }
	for _, s := range sh.order {
		i := slices.IndexFunc(work.Accesses, func(t device.Traffic) bool {
			return t.Line == s.Line && t.Space == s.Space && t.Operation == s.Operation && t.Target == s.Target
		})
		if i < 0 {
			blank := report.Access{Line: s.Line, Space: s.Space, Operation: s.Operation, Target: s.Target}
			i, work.Accesses = len(work.Accesses), append(work.Accesses, device.Traffic{Access: blank, Region: s.Region})
		}
		sum := &work.Accesses[i]
		if sum.Bytes = max(sum.Bytes, s.Bytes); s.worst > 0 {
			sum.Stride, sum.Even = s.Stride, s.Even
		}
		add(&sum.Requests, s.Requests)
		add(&sum.Lanes, s.Lanes)
		add(&sum.Sectors, s.Sectors)
		add(&sum.IdealSectors, s.IdealSectors)
		add(&sum.Wavefronts, s.Wavefronts)
		add(&sum.BankConflicts, s.BankConflicts)
	}
	slices.SortStableFunc(work.Accesses, func(a, b device.Traffic) int { return a.Line - b.Line })
	for line, counted := range sh.lines {
		i, found := slices.BinarySearchFunc(work.Lines, line, func(l device.LineWork, line int) int { return l.Line - line })
		if !found {
			work.Lines = slices.Insert(work.Lines, i, device.LineWork{Line: line})
		}
		sum := &work.Lines[i]
		add(&sum.Instructions, counted.Instructions)
		add(&sum.Lanes, counted.Lanes)
		add(&sum.MultiplyAdds, counted.MultiplyAdds)
		add(&sum.Doubles, counted.Doubles)
	}
}

// noteBlocks counts blocks that start or end. One that a census cuts short has not ended.
func (sh *sheet) noteBlocks(started, ended int64) {
	if sh != nil && !sh.census.exhausted() {
		sh.started, sh.ended = sh.started+started, sh.ended+ended
	}
}
