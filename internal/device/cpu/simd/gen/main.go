// Command gen writes the AVX2 loops of package simd. It is a module of its own
// so that avo is no dependency of warpcup.
package main

import (
	"log"
	"os"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	chunkLanes  = 8
	vectorBytes = 32
)

// kind says what surrounds an operation: nothing, one NaN for all, or that and flushing.
type kind int

const (
	bits kind = iota
	float
	flushed
	// widened is float, with sources that are converted from float32.
	widened
)

// loop is one operation. Its body leaves the result in the last of the sources.
type loop struct {
	name      string
	laneBytes int
	arity     int
	kind      kind
	body      func(v []reg.VecVirtual)
}

func binary(instruction func(...Op)) func([]reg.VecVirtual) {
	return func(v []reg.VecVirtual) { instruction(v[1], v[0], v[1]) }
}

func logic(instruction func(x, y, result Op)) func([]reg.VecVirtual) {
	return func(v []reg.VecVirtual) { instruction(v[1], v[0], v[1]) }
}

func fused(instruction func(...Op)) func([]reg.VecVirtual) {
	return func(v []reg.VecVirtual) { instruction(v[0], v[1], v[2]) }
}

func clearSign(left, right func(...Op)) func([]reg.VecVirtual) {
	return func(v []reg.VecVirtual) {
		left(U8(1), v[0], v[0])
		right(U8(1), v[0], v[0])
	}
}

var loops = []loop{
	{"Copy32", 4, 1, bits, func([]reg.VecVirtual) {}},
	{"Copy64", 8, 1, bits, func([]reg.VecVirtual) {}},
	{"AddInt32", 4, 2, bits, binary(VPADDD)},
	{"AddInt64", 8, 2, bits, binary(VPADDQ)},
	{"SubInt32", 4, 2, bits, binary(VPSUBD)},
	{"SubInt64", 8, 2, bits, binary(VPSUBQ)},
	{"MulInt32", 4, 2, bits, binary(VPMULLD)},
	{"And32", 4, 2, bits, logic(VPAND)},
	{"Or32", 4, 2, bits, logic(VPOR)},
	{"Xor32", 4, 2, bits, logic(VPXOR)},
	{"Abs32", 4, 1, float, clearSign(VPSLLD, VPSRLD)},
	{"Abs64", 8, 1, float, clearSign(VPSLLQ, VPSRLQ)},
	{"Add32", 4, 2, float, binary(VADDPS)},
	{"Add64", 8, 2, float, binary(VADDPD)},
	{"Sub32", 4, 2, float, binary(VSUBPS)},
	{"Sub64", 8, 2, float, binary(VSUBPD)},
	{"Mul32", 4, 2, float, binary(VMULPS)},
	{"Mul64", 8, 2, float, binary(VMULPD)},
	{"FMA32", 4, 3, float, fused(VFMADD231PS)},
	{"FMA64", 8, 3, float, fused(VFMADD231PD)},
	{"AddFTZ", 4, 2, flushed, binary(VADDPS)},
	{"SubFTZ", 4, 2, flushed, binary(VSUBPS)},
	{"MulFTZ", 4, 2, flushed, binary(VMULPS)},
	{"FMAFTZ", 4, 3, flushed, fused(VFMADD231PS)},
	{"Widen", 8, 1, widened, func([]reg.VecVirtual) {}},
}

func main() {
	// The declarations are read from package simd, and the output lands beside them.
	if err := os.Chdir(".."); err != nil {
		log.Fatal(err)
	}
	Package(".")
	for _, l := range loops {
		l.emit()
	}
	fetch("Same32", 4, func(from Mem, _ int, to reg.VecVirtual) { VBROADCASTSS(from, to) })
	fetch("Same64", 8, func(from Mem, _ int, to reg.VecVirtual) { VBROADCASTSD(from, to) })
	consecutive := func(from Mem, offset int, to reg.VecVirtual) { VMOVDQU(from.Offset(offset), to) }
	fetch("Consecutive32", 4, consecutive)
	fetch("Consecutive64", 8, consecutive)
	Generate()
}

// pointer loads an unsafe.Pointer, for which Load knows no instruction.
func pointer(c gotypes.Component) reg.Register {
	place, err := c.Resolve()
	if err != nil {
		log.Fatal(err)
	}
	r := GP64()
	MOVQ(place.Addr, r)
	return r
}

// eachChunk emits the loop around body, which writes one chunk at dst.
func eachChunk(dst, chunks reg.Register, laneBytes int, body func(index reg.Register)) {
	index := GP64()
	XORQ(index, index)
	Label("chunk")
	body(index)
	ADDQ(U8(chunkLanes*laneBytes), dst)
	INCQ(index)
	CMPQ(index, chunks)
	JLT(LabelRef("chunk"))
	VZEROUPPER()
	RET()
}

func (l loop) emit() {
	Implement("avx" + l.name)
	operands := Dereference(Param("o"))
	dst := pointer(operands.Field("Dst"))
	chunks := Load(operands.Field("Chunks"), GP64())
	var data, tables []reg.Register
	for _, source := range []string{"A", "B", "C"}[:l.arity] {
		data = append(data, pointer(operands.Field(source).Field("Data")))
		tables = append(tables, Load(operands.Field(source).Field("Table"), GP64()))
	}
	compute := l.wrapped()
	sourceBytes, load := l.laneBytes, func(from Mem, to reg.VecVirtual) { VMOVDQU(from, to) }
	if l.kind == widened {
		sourceBytes, load = 4, func(from Mem, to reg.VecVirtual) { VCVTPS2PD(from, to) }
	}
	eachChunk(dst, chunks, l.laneBytes, func(index reg.Register) {
		var sources []Mem
		for i, table := range tables {
			lane := GP64()
			MOVL(Mem{Base: table, Index: index, Scale: 4}, lane.As32())
			sources = append(sources, Mem{Base: data[i], Index: lane, Scale: uint8(sourceBytes)})
		}
		for offset := 0; offset < chunkLanes*l.laneBytes; offset += vectorBytes {
			var v []reg.VecVirtual
			for i, source := range sources {
				v = append(v, YMM())
				load(source.Offset(offset*sourceBytes/l.laneBytes), v[i])
			}
			compute(v)
			VMOVDQU(v[l.arity-1], Mem{Base: dst, Disp: offset})
		}
	})
}

// wrapped emits the constants that the loop's kind needs, and returns its body with the kind's steps around it.
func (l loop) wrapped() func([]reg.VecVirtual) {
	if l.kind == bits {
		return l.body
	}
	nan := YMM()
	VPCMPEQD(nan, nan, nan)
	compare, blend := VCMPPS, VBLENDVPS
	if l.laneBytes == 4 {
		VPSRLD(U8(1), nan, nan)
	} else {
		VPSLLQ(U8(51), nan, nan)
		compare, blend = VCMPPD, VBLENDVPD
	}
	flush := func(...reg.VecVirtual) {}
	if l.kind == flushed {
		flush = flusher(nan)
	}
	return func(v []reg.VecVirtual) {
		const unordered = 3
		result, isNaN := v[l.arity-1], YMM()
		flush(v...)
		l.body(v)
		flush(result)
		compare(U8(unordered), result, result, isNaN)
		blend(isNaN, nan, result, result)
	}
}

// flusher returns a step that turns subnormal float32s into zeros of their sign.
func flusher(allButSign reg.VecVirtual) func(...reg.VecVirtual) {
	smallestNormal := YMM()
	VPSRLD(U8(30), allButSign, smallestNormal)
	VPSLLD(U8(23), smallestNormal, smallestNormal)
	return func(values ...reg.VecVirtual) {
		for _, v := range values {
			magnitude, tiny := YMM(), YMM()
			VPAND(allButSign, v, magnitude)
			VPCMPGTD(magnitude, smallestNormal, tiny)
			VPAND(tiny, magnitude, magnitude)
			VPXOR(magnitude, v, v)
		}
	}
}

func fetch(name string, laneBytes int, load func(from Mem, offset int, to reg.VecVirtual)) {
	Implement("avx" + name)
	dst := pointer(Param("dst"))
	src := pointer(Param("src"))
	offsets := Load(Param("offsets"), GP64())
	chunks := Load(Param("chunks"), GP64())
	eachChunk(dst, chunks, laneBytes, func(index reg.Register) {
		start := GP64()
		MOVLQSX(Mem{Base: offsets, Index: index, Scale: 4}, start)
		for offset := 0; offset < chunkLanes*laneBytes; offset += vectorBytes {
			v := YMM()
			load(Mem{Base: src, Index: start, Scale: 1}, offset, v)
			VMOVDQU(v, Mem{Base: dst, Disp: offset})
		}
	})
}
