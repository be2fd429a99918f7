package cpu_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/plan"
)

// thread is the registers of testdata/random.ptx, by name.
type thread map[string]uint64

// statement is PTX with what it does to one thread by itself. run reports whether the thread goes on.
type statement struct {
	text string
	run  func(thread) bool
}

var randomOpcodes = strings.Fields(`
	mov.u32 mov.u64 add.s32 add.s64 sub.s32 sub.u64 mul.lo.s32 mul.lo.u64 mul.hi.u32 mul.wide.s32 mul.wide.u32 mad.lo.s32 mad.wide.s32
	div.s32 div.u32 div.u64 rem.s32 rem.u32 rem.s64 min.s32 max.u32 neg.s32 not.b32 shl.b32 shl.b64 shr.s32 shr.u32 shr.s64 shr.u64
	and.b32 and.b64 or.b32 or.b64 xor.b32 selp.b32 selp.b64 cvt.s64.s32 cvt.u64.u32 cvt.u64.s32 cvt.u32.u64 cvt.s32.s64 cvt.u32.s32
	setp.lt.s32 setp.ge.u32 setp.eq.s32 setp.gt.s64 setp.le.u64 setp.ne.b32 and.pred xor.pred not.pred
	min.u32 max.s32 min.s64 max.u64 bfe.u32 bfe.u64 bfi.b32 bfi.b64 popc.b32 xor.b64 cvt.s32.s8 cvt.s64.s16
	cvt.rn.f32.s32 cvt.rzi.s32.f32 cvt.f64.f32 add.f32 fma.rn.f32 fma.rn.ftz.f32 fma.rn.f64 abs.f32 max.ftz.f32 setp.ltu.f32`)

var edgeValues = []int64{0, 1, 2, 3, 4, 7, 31, 32, 33, 64, 1000, 0x5f00, -1, -5, 1<<31 - 9, -1 << 31, 1<<32 - 20, 1<<62 - 3, -1 << 63}

type generator struct {
	*rapid.T
	labels int
	// wait is the barrier that the program may use. Either kind is safe anywhere, but not both.
	wait string
}

func pick[T any](g *generator, choices ...T) T { return rapid.SampledFrom(choices).Draw(g.T, "choice") }

func (g *generator) register(t isa.Type) string {
	switch {
	case t == isa.Pred:
		return pick(g, "p0", "p1")
	case t.Wide():
		return pick(g, "d0", "d1")
	}
	return pick(g, "r0", "r1", "r2", "r3")
}

func (g *generator) source(t isa.Type) (string, func(thread) uint64) {
	if t == isa.Pred || t.Float() || pick(g, true, true, false) {
		name := g.register(t)
		return name, func(th thread) uint64 { return th[name] }
	}
	value := t.Extend(uint64(pick(g, edgeValues...)))
	return fmt.Sprint(int64(value)), func(thread) uint64 { return value }
}

func (g *generator) compute() statement {
	opcode := pick(g, randomOpcodes...)
	row := isa.Lookup(opcode)
	dst, types := g.register(row.Result), row.Sources
	if row.Then != nil {
		types = append(slices.Clone(types), row.Result)
	}
	if row.Join != nil {
		types = slices.Concat(types[:2], row.Join.Sources)
	}
	text := opcode + " " + dst
	var readers []func(thread) uint64
	for i, t := range types {
		name, read := g.source(t)
		if isField := strings.HasPrefix(opcode, "bf") && i >= len(types)-2; isField && pick(g, true, true, false) {
			bits := pick[uint64](g, 2, 0, 4, 5, 28, 40)
			name, read = fmt.Sprint(bits), func(thread) uint64 { return bits }
		}
		text, readers = text+", "+name, append(readers, read)
	}
	return statement{text + ";\n", func(th thread) bool {
		var v [4]uint64
		for i, read := range readers {
			v[i] = read(th)
		}
		if row.Join != nil {
			v[2] = row.Join.Eval(v[2], v[3], 0)
		}
		th[dst] = row.Eval(v[0], v[1], v[2])
		if row.Then != nil {
			th[dst] = row.Then.Eval(th[dst], v[2], 0)
		}
		if !row.Result.Wide() {
			th[dst] &= 1<<32 - 1
		}
		return true
	}}
}

func (g *generator) label() string {
	g.labels++
	return fmt.Sprint("L", g.labels)
}

func (g *generator) guarded(s statement) statement {
	p, negated := g.register(isa.Pred), pick(g, "", "!")
	return statement{"@" + negated + p + " " + s.text, func(th thread) bool { return (th[p] != 0) == (negated != "") || s.run(th) }}
}

func (g *generator) branch(depth int) statement {
	p, yes, no, taken, end := g.register(isa.Pred), g.sequence(depth), g.sequence(depth), g.label(), g.label()
	return statement{fmt.Sprintf("@%s bra %s;\n%sbra %s;\n%s:\n%s%s:\n", p, taken, no.text, end, taken, yes.text, end), func(th thread) bool {
		if th[p] != 0 {
			return yes.run(th)
		}
		return no.run(th)
	}}
}

// loop turns one to four times, as a register of each thread says.
func (g *generator) loop(depth int) statement {
	src, body, top := g.register(isa.U32), g.sequence(depth), g.label()
	text := fmt.Sprintf("and.b32 trips%[1]d, %[2]s, 3;\n%[3]s:\n%[4]ssub.s32 trips%[1]d, trips%[1]d, 1;\n"+
		"setp.ge.s32 more, trips%[1]d, 0;\n@more bra %[3]s;\n", depth, src, top, body.text)
	return statement{text, func(th thread) bool {
		for range th[src]%4 + 1 {
			if !body.run(th) {
				return false
			}
		}
		return true
	}}
}

func (g *generator) statement(depth int) statement {
	switch kind := rapid.IntRange(0, 19).Draw(g.T, "kind"); {
	case kind == 1, kind == 12:
		return g.lookup()
	case kind == 2, kind == 18:
		return g.roundTrip()
	case kind == 4:
		return g.guardedLookup()
	case kind == 3, kind == 13:
		return g.guarded(g.compute())
	case depth < 3 && (kind == 5 || kind == 14):
		return g.branch(depth + 1)
	case depth < 3 && (kind == 7 || kind == 15):
		return g.loop(depth + 1)
	case kind == 16:
		return statement{g.wait, func(thread) bool { return true }}
	case kind == 17 && depth > 0:
		return g.guarded(statement{"exit;\n", func(thread) bool { return false }})
	}
	return g.compute()
}

func (g *generator) sequence(depth int) statement {
	var text strings.Builder
	var parts []statement
	for range rapid.IntRange(1, 20>>depth).Draw(g.T, "length") {
		s := g.statement(depth)
		text.WriteString(s.text)
		parts = append(parts, s)
	}
	return statement{text.String(), func(th thread) bool { return !slices.ContainsFunc(parts, func(s statement) bool { return !s.run(th) }) }}
}

// alone returns what the thread with an index in the grid writes.
func (s statement) alone(index uint64, block plan.Dim3) []uint32 {
	x, y := uint64(block[0]), uint64(block[1])
	th := thread{"r0": index % x, "r1": index / x % y, "r2": index / (x * y), "r3": index, "d0": index}
	if th["r0"] < 3 {
		th["p0"] = 1
	}
	if index < 50 {
		th["p1"] = 1
	}
	if !s.run(th) {
		return make([]uint32, 8)
	}
	var words []uint32
	for _, v := range []uint64{th["r0"], th["r1"], th["r2"], th["r3"], th["d0"], th["d0"] >> 32, th["d1"], th["d1"] >> 32} {
		words = append(words, uint32(v))
	}
	return words
}

// The forms of registers, the laws, shared slots, gangs and divergence are all
// ways of running threads together. None may change what a thread computes.
func TestThreadsComputeTogetherWhatEachWouldAlone(t *testing.T) {
	frame := rig{t: t}.file("testdata/random.ptx")
	rapid.Check(t, func(t *rapid.T) {
		g := &generator{T: t}
		g.wait = pick(g, "", "bar.sync 0;\n", "bar.warp.sync -1;\n")
		program := g.sequence(0)
		shape := plan.Shape{
			Grid:  plan.Dim3{pick[int64](g, 3, 1, 6), 1, 1},
			Block: plan.Dim3{pick[int64](g, 16, 1, 5, 32, 50), pick[int64](g, 4, 1, 7), 1},
		}
		if shape.Block.Count() <= 32 && pick(g, false, false, true) {
			// Only a long grid has gangs of more than a warp.
			shape.Grid[0] = 131
		}
		threads := shape.Grid.Count() * shape.Block.Count()
		var want []uint32
		for index := range uint64(threads) {
			want = append(want, program.alone(index, shape.Block)...)
		}
		var times []float64
		for _, name := range slices.Sorted(maps.Keys(engines)) {
			r := rig{t, engines[name](cpu.Config{Budget: cpu.DefaultBudget})}
			a, c := r.buffer("A", table, tableWords), r.buffer("C", nil, threads, 8)
			module := r.load(device.Image{PTX: strings.Replace(frame, "// statements\n", program.text, 1)})
			launch := plan.Plan{plan.Launch{Kernel: "random", Shape: shape, Args: []plan.Arg{plan.Pointer(a), plan.Pointer(c)}}}
			timing, err := module.Time(launch)
			// A barrier in a branch is a finding, but with the checks off it changes no thread's values.
			if err != nil && strings.HasPrefix(g.wait, "bar.sync") && r.rejection(err).Findings[0].Kind == "barrier" {
				r.check(r.Fill(c, 0, 8*threads))
				err = module.Run(launch)
			}
			r.check(err)
			times = append(times, timing.US)
			for i, got := range r.words(c, len(want)) {
				if got != want[i] {
					t.Fatalf("%s: word %d of thread %d is %#x, want %#x, in blocks of %s after\n%s",
						name, i%8, i/8, got, want[i], shape.Block, program.text)
				}
			}
		}
		if len(slices.Compact(times)) != 1 {
			t.Fatalf("the time depends on the engine: %v", times)
		}
	})
}
