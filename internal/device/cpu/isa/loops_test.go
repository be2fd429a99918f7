package isa

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/warpcup/warpcup/internal/device/cpu/simd"
)

// loopEdges returns bits at which loops go wrong: as integers, counts and floats of the type's width.
func loopEdges(ty Type) []uint64 {
	if ty == Pred {
		return []uint64{0, 1}
	}
	edges := []uint64{0, 1, 2, 16, 31, 32, 33, 64, 0x80, 0x8000, 0x7c00, 0x7f80, 0x3c00, 0x007fffff, 0x00800000, 0x7f800001, 0x7ff<<52 | 1}
	floats := []float64{1, 0.5, 1.5, 2.5, 127.5, 149.5, 65520, 1<<31 - 0.5, 1 << 31, 1 << 32, math.MaxFloat32, math.Inf(1), math.NaN()}
	for _, x := range floats {
		if edges = append(edges, uint64(math.Float32bits(float32(x)))); ty.Wide() {
			edges[len(edges)-1] = math.Float64bits(x)
		}
	}
	// The first times the least normal f32, and the second as an f32, round up to it only as subnormals.
	edges = append(edges, 0x3f7fffff, math.Float64bits(0x1.fffffep-127))
	for _, v := range slices.Clone(edges) {
		edges = append(edges, v^1<<(ty.Bits-1))
	}
	return append(edges, math.MaxUint64, 1<<(ty.Bits-1)-1)
}

// loopInputs returns every pair of edge values, and then random ones. Bits beyond a narrow type are left set.
func loopInputs(sources []Type) (inputs [3][]uint64) {
	const lanes = 8 * simd.MaxChunks * simd.Chunk
	random := rand.New(rand.NewPCG(1, 2))
	for i, ty := range sources {
		edges := loopEdges(ty)
		for lane := range lanes {
			v := edges[[]int{lane, lane / len(edges), random.Int()}[i]%len(edges)]
			if lane >= len(edges)*len(edges) && ty != Pred {
				moderate := random.NormFloat64() * 30
				v = []uint64{
					v, random.Uint64(), random.Uint64() >> random.IntN(64), math.Float64bits(moderate), uint64(math.Float32bits(float32(moderate))),
				}[random.IntN(5)]
			}
			if !ty.Wide() {
				v &= math.MaxUint32
			}
			inputs[i] = append(inputs[i], v)
		}
	}
	for i := len(sources); i < len(inputs); i++ {
		inputs[i] = make([]uint64, lanes)
	}
	return inputs
}

// runLoop runs a loop over values, through a table that reverses their chunks.
func runLoop(loop simd.Loop, row *Row, inputs [3][]uint64) []uint64 {
	lanes := len(inputs[0])
	o := simd.Operands{Wide: row.Result.Wide(), Chunks: lanes / simd.Chunk}
	var table []uint32
	for chunk := range o.Chunks {
		table = append(table, uint32(lanes-(chunk+1)*simd.Chunk))
	}
	for i, ty := range row.Sources {
		wide, narrow := make([]uint64, lanes), make([]uint32, lanes)
		for lane, v := range inputs[i] {
			at := int(table[lane/simd.Chunk]) + lane%simd.Chunk
			wide[at], narrow[at] = v, uint32(v)
		}
		source := simd.Source{Data: unsafe.Pointer(&narrow[0]), Table: &table[0], Wide: ty.Wide()}
		if ty.Wide() {
			source.Data = unsafe.Pointer(&wide[0])
		}
		*[]*simd.Source{&o.A, &o.B, &o.C}[i] = source
	}
	wide, narrow := make([]uint64, lanes), make([]uint32, lanes)
	if o.Dst = unsafe.Pointer(&narrow[0]); o.Wide {
		o.Dst = unsafe.Pointer(&wide[0])
	}
	loop(&o)
	for lane, v := range narrow {
		wide[lane] |= uint64(v)
	}
	return wide
}

func expectRowsBits(t *testing.T, name string, loop simd.Loop, row *Row, all [3][]uint64) {
	const most = simd.MaxChunks * simd.Chunk
	for first := 0; first < len(all[0]); first += most {
		a, b, c := all[0][first:][:most], all[1][first:][:most], all[2][first:][:most]
		for lane, got := range runLoop(loop, row, [3][]uint64{a, b, c}) {
			want := row.Eval(a[lane], b[lane], c[lane])
			if !row.Result.Wide() {
				want &= math.MaxUint32
			}
			if got != want {
				t.Errorf("%s %#x %#x %#x = %#x, want %#x", name, a[lane], b[lane], c[lane], got, want)
				return
			}
		}
	}
}

func rowsWithChains() map[string]*Row {
	all := maps.Clone(rows())
	for opcode, row := range rows() {
		all[opcode+" (second step)"], all[opcode+" (second result)"] = row.Then, row.Second
	}
	for c := range unpackingLoops {
		whole, part := Type{Kind: 'b', Bits: c.whole}, Type{Kind: 'b', Bits: c.part}
		all[fmt.Sprint("unpack", c)], all[fmt.Sprint("pack", c)] = Unpack(whole, part, c.below), Pack(whole, part, c.below)
	}
	maps.DeleteFunc(all, func(_ string, row *Row) bool { return row == nil || row.Chain.Op == simd.None })
	return all
}

func TestEveryChainGivesItsRowsBits(t *testing.T) {
	sets := map[string]*simd.Set{"best": simd.Best(), "portable": simd.Portable()}
	inputs := map[string][3][]uint64{}
	for opcode, row := range rowsWithChains() {
		types := fmt.Sprint(row.Sources)
		if _, made := inputs[types]; !made {
			inputs[types] = loopInputs(row.Sources)
			expectRowsBits(t, "mapped "+opcode, func(o *simd.Operands) { simd.Map(o, len(row.Sources), row.Eval) }, row, inputs[types])
		}
		for name, set := range sets {
			if loop := set.Loop(row.Chain); loop != nil {
				expectRowsBits(t, name+" "+opcode, loop, row, inputs[types])
			}
		}
	}
}

func TestEveryLoopHasARow(t *testing.T) {
	used := map[simd.Op]bool{}
	for _, row := range rowsWithChains() {
		used[row.Chain.Op] = true
	}
	for opcode, op := range loops {
		if !used[op] {
			t.Errorf("no row has the loop of %s", opcode)
		}
	}
}

// The table is a map, so any of the opcodes that share a row may be the last to give it a loop.
func TestOpcodesThatShareARowAgreeOnItsLoopAndEffort(t *testing.T) {
	opcodes := map[*Row][]string{}
	for opcode, row := range rows() {
		opcodes[row] = append(opcodes[row], opcode)
	}
	for row, names := range opcodes {
		for _, name := range names[1:] {
			if a, b := spell(names[0]), spell(name); a.chain(row) != b.chain(row) || a.effort(row) != b.effort(row) {
				t.Errorf("%s and %s share a row, and differ on it", names[0], name)
			}
		}
	}
}
