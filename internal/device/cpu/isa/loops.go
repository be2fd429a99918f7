package isa

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/device/cpu/simd"
)

// loops has the operations by their plainest opcode: without .ftz, .sat, .approx
// or a rounding, and on 32 bits where they serve fewer too. Type i is any integer.
var loops = map[string]simd.Op{
	"mov.i32": simd.Copy32, "mov.i64": simd.Copy64, "mov.f32": simd.Copy32, "mov.f64": simd.Copy64, "mov.pred": simd.Copy32,
	"selp.i32": simd.Select32, "selp.i64": simd.Select64, "selp.f32": simd.Select32, "selp.f64": simd.Select64,

	"and.i32": simd.And32, "and.i64": simd.And64, "and.pred": simd.And32,
	"or.i32": simd.Or32, "or.i64": simd.Or64, "or.pred": simd.Or32,
	"xor.i32": simd.Xor32, "xor.i64": simd.Xor64, "xor.pred": simd.Xor32,
	"not.i32": simd.Not32, "not.i64": simd.Not64, "not.pred": simd.NotPredicate,
	"shl.i32": simd.ShiftLeft32, "shl.i64": simd.ShiftLeft64,
	"shr.i32": simd.ShiftRightU32, "shr.i64": simd.ShiftRightU64, "shr.s32": simd.ShiftRightS32, "shr.s64": simd.ShiftRightS64,
	"shf.l.wrap.i32": simd.FunnelLeft, "shf.r.wrap.i32": simd.FunnelRight, "bfe.u32": simd.FieldU32, "bfe.s32": simd.FieldS32,
	"bfe.u64": simd.FieldU64, "bfi.i32": simd.Insert32, "bfi.i64": simd.Insert64,
	"prmt.i32": simd.PermuteBytes, "popc.i32": simd.CountOnes32, "clz.i32": simd.LeadingZeros32,

	"add.i32": simd.AddInt32, "add.i64": simd.AddInt64, "sub.i32": simd.SubInt32, "sub.i64": simd.SubInt64,
	"neg.i32": simd.NegInt32, "neg.i64": simd.NegInt64, "abs.s32": simd.AbsInt32,
	"mul.lo.i32": simd.MulInt32, "mul.lo.i64": simd.MulInt64, "mul.hi.u32": simd.MulHighU32, "mul.hi.s32": simd.MulHighS32,
	"mul.wide.u32": simd.MulWideU32, "mul.wide.s32": simd.MulWideS32,
	"div.u32": simd.DivU32, "div.s32": simd.DivS32, "rem.u32": simd.RemU32, "rem.s32": simd.RemS32,
	"min.u32": simd.MinU32, "min.s32": simd.MinS32, "min.u64": simd.MinU64, "min.s64": simd.MinS64,
	"max.u32": simd.MaxU32, "max.s32": simd.MaxS32, "max.u64": simd.MaxU64, "max.s64": simd.MaxS64,

	"setp.i32": simd.CompareU32, "setp.s32": simd.CompareS32, "setp.i64": simd.CompareU64, "setp.s64": simd.CompareS64,
	"setp.f32": simd.Compare32, "setp.f64": simd.Compare64,

	"abs.f32": simd.Abs32, "abs.f64": simd.Abs64, "neg.f32": simd.Neg32, "neg.f64": simd.Neg64, "copysign.f32": simd.CopySign32,
	"add.f32": simd.Add32, "add.f64": simd.Add64, "sub.f32": simd.Sub32, "sub.f64": simd.Sub64,
	"mul.f32": simd.Mul32, "mul.f64": simd.Mul64, "fma.f32": simd.FMA32, "fma.f64": simd.FMA64,
	"div.f32": simd.Div32, "div.f64": simd.Div64, "rcp.f32": simd.Reciprocal32, "rcp.f64": simd.Reciprocal64,
	"sqrt.f32": simd.Sqrt32, "sqrt.f64": simd.Sqrt64, "rsqrt.f32": simd.ReciprocalRoot32, "ex2.f32": simd.Exp2Of32,
	"min.f32": simd.Min32, "min.f64": simd.Min64, "max.f32": simd.Max32, "max.f64": simd.Max64,

	"cvt.i32.i32": simd.Copy32, "cvt.i64.i64": simd.Copy64, "cvt.i32.i64": simd.LowWord,
	"cvt.i64.i32": simd.ExtendU32, "cvt.i64.s32": simd.ExtendS32,
	"cvt.f32.f32": simd.Copy32, "cvt.rna.tf32.f32": simd.ToTensor,
	"cvt.f64.f32": simd.Widen, "cvt.f32.f64": simd.Narrow, "cvt.whole.f32.f32": simd.Round32, "cvt.whole.f64.f64": simd.Round64,
	"cvt.f32.s32": simd.S32To32, "cvt.f32.u32": simd.U32To32, "cvt.f64.s32": simd.S32To64, "cvt.f64.u32": simd.U32To64,
	"cvt.whole.s32.f32": simd.S32From32, "cvt.whole.u32.f32": simd.U32From32, "cvt.whole.s32.f64": simd.S32From64,
}

var laws = map[string]Law{"min": Extreme, "max": Extreme, "bfe": Extract, "bfi": Insert}

var (
	// directedLoops round and flush as they are told.
	directedLoops = map[simd.Op]simd.Op{
		simd.Add32: simd.AddDirected32, simd.Sub32: simd.SubDirected32, simd.Mul32: simd.MulDirected32, simd.FMA32: simd.FMADirected32,
		simd.Div32: simd.Div32, simd.Reciprocal32: simd.Reciprocal32, simd.Narrow: simd.Narrow,
	}
	roundingLiterals = map[string]uint32{"rn": simd.ToNearest, "rm": simd.Down, "rp": simd.Up, "rz": simd.ToZero}

	// roundedTwice give a 16-bit float the right result although they round it to an f32 first.
	roundedTwice = []simd.Op{
		simd.Copy32, simd.Abs32, simd.Neg32, simd.Min32, simd.Max32, simd.Add32, simd.Sub32, simd.Mul32, simd.FMAToOdd,
	}
	// entering has the steps that make 32 bits of a shorter type, and leaving those that make it again.
	entering = map[Type]simd.Op{
		{'u', 8}: simd.ExtendU8, {'s', 8}: simd.ExtendS8, {'u', 16}: simd.ExtendU16, {'b', 16}: simd.ExtendU16, {'s', 16}: simd.ExtendS16,
		F16: simd.FromHalf, BF16: simd.FromBrain,
	}
	leaving = map[Type]simd.Op{F16: simd.ToHalf, BF16: simd.ToBrain}
)

// spelling is an opcode taken apart.
type spelling struct {
	// stem is the name with the modifiers that choose the loop.
	stem                           string
	types                          []Type
	flushes, saturate, approximate bool
	rounding                       uint32
	// logic is what joins a comparison with a predicate.
	logic string
}

func spell(opcode string) spelling {
	var s spelling
	s.stem, opcode, _ = strings.Cut(opcode, ".")
	for word := range strings.SplitSeq(opcode, ".") {
		rounding, rounds := roundingLiterals[strings.TrimSuffix(word, "i")]
		switch ty, isType := TypeNamed(word); {
		case isType:
			s.types = append(s.types, ty)
		case word == "ftz":
			s.flushes = true
		case word == "sat":
			s.saturate = true
		case rounds && strings.HasSuffix(word, "i"):
			s.stem, s.rounding = s.stem+".whole", rounding
		case rounds:
			s.rounding = rounding
		case s.stem == "setp" && (word == "and" || word == "or" || word == "xor"):
			s.logic = word
		case (word == "approx" || word == "full") && strings.HasSuffix(opcode, ".f32"):
			s.approximate = true
		case s.stem == "setp":
		default:
			s.stem += "." + word
		}
	}
	return s
}

func (t table) assignLoops() {
	for opcode, row := range t {
		s := spell(opcode)
		if rest, multiplies := strings.CutPrefix(s.stem, "mad"); multiplies && row.Then == nil && row.Result.Float() {
			s.stem = "fma"
		} else if multiplies && row.Then != nil && !s.saturate {
			s.stem = "mul" + rest
			row.Then.Chain = spelling{stem: "add", types: []Type{row.Result}}.chain(row.Then)
		}
		for r := row; r != nil; r = r.Second {
			if r.Chain = s.chain(r); s.logic != "" {
				r.Then.Chain = simd.Chain{Op: loops[s.logic+".pred"]}
			}
		}
		row.Effort = s.effort(row)
		if law := laws[s.stem]; law != Lawless && isInteger(row.Result) && (law != Extract || !row.Result.Signed()) {
			row.obeys(law)
		}
	}
	for _, opcode := range []string{"div.approx.f32", "div.approx.ftz.f32"} {
		t[opcode].Chain.Before[1] = simd.Overflow32
	}
	for to, step := range leaving {
		t["cvt.rn."+to.pair().String()+".f32"].Chain = simd.Chain{Before: [3]simd.Op{step, step}, Op: simd.StackHalves}
	}
}

func (s spelling) effort(row *Row) int64 {
	to, from := row.Result, row.Sources[0]
	switch {
	case to == F64 && s.rounding != simd.ToNearest && !strings.HasPrefix(s.stem, "cvt") && s.stem != "add" && s.stem != "sub":
		return 127
	case to.Paired() && to.Float():
		return 15
	case to.Float() && to.Bits < 32, from.Float() && from.Bits < 32, s.rounding != simd.ToNearest, s.approximate:
		return 7
	case to.Float(), from.Float():
		return 1
	}
	return 0
}

func isInteger(t Type) bool { return t.Kind == 'b' || t.Kind == 'u' || t.Kind == 's' }

// find returns the loop for the stem and the types, preferring one for their own kind of integer.
func (s spelling) find(types []Type) simd.Op {
	if len(types) == 0 {
		return loops[s.stem]
	}
	ty, stem := types[0].Element(), s.stem
	switch {
	case isInteger(ty):
		ty.Bits = max(ty.Bits, 32)
	case ty == F16, ty == BF16:
		ty = F32
	}
	s.stem = stem + "." + ty.String()
	if op := s.find(types[1:]); op != simd.None || !isInteger(ty) {
		return op
	}
	s.stem = stem + ".i" + ty.String()[1:]
	return s.find(types[1:])
}

// serves reports whether an operation on 32 or 64 bits, with the steps around it, gives the row's results.
func (s spelling) serves(op simd.Op, row *Row) bool {
	to, from := row.Result.Element(), row.Sources[0].Element()
	switch {
	case op == simd.None, row.Result.Paired() != row.Sources[0].Paired(), s.flushes && to != F32 && from != F32:
		return false
	case to == F64 && leaving[from] != simd.None:
		return false
	case s.saturate && to != F32:
		return (op == simd.S32From32 || op == simd.S32From64) && to == S32 || op == simd.U32From32 && to == U32
	case isInteger(to) && to.Bits < 32:
		return s.stem != "mul.hi" && !from.Float()
	case leaving[to] != simd.None:
		return s.rounding == simd.ToNearest && slices.Contains(roundedTwice, op)
	}
	return s.rounding == simd.ToNearest || strings.HasPrefix(s.stem, "cvt") || directedLoops[op] != simd.None
}

func (s spelling) chain(row *Row) simd.Chain {
	c := simd.Chain{Op: s.find(s.types), Literal: s.rounding, Paired: row.Result.Paired()}
	to := row.Result.Element()
	switch {
	case s.stem == "mul.wide" && !to.Wide():
		c.Op = simd.MulInt32
	case c.Op == simd.FMA32 && to == F16:
		c.Op = simd.FMAToOdd
	}
	if !s.serves(c.Op, row) {
		return simd.Chain{}
	}
	if s.stem == "setp" {
		c.Literal = outcomes(row)
	}
	if directed := directedLoops[c.Op]; directed != simd.None && s.flushes {
		c.Op, c.Literal, s.flushes = directed, c.Literal|simd.Flushing, false
	} else if directed != simd.None && s.rounding != simd.ToNearest {
		c.Op = directed
	}
	for i, ty := range row.Sources {
		if c.Before[i] = entering[ty.Element()]; ty == F32 && s.flushes {
			c.Before[i] = simd.Flush32
		}
	}
	if c.After[0] = cmp.Or(leaving[to], entering[to]); to == F32 && s.flushes {
		c.After[0] = simd.Flush32
	}
	if to == F32 && s.saturate {
		c.After[1] = simd.Saturate32
	}
	return c
}

// outcomes asks a comparison for which of them it holds.
func outcomes(row *Row) uint32 {
	ty, one, nan := row.Sources[0], uint64(1), uint64(math.MaxUint64)
	if ty.Float() {
		one = ty.Encode(1)
	}
	holds := simd.Below*row.Eval(0, one, 0) + simd.Above*row.Eval(one, 0, 0) + simd.Equal*row.Eval(0, 0, 0)
	return uint32(holds + simd.Unordered*row.Eval(ty.Extend(nan), 0, 0))
}

// cut is a part of a vector: the widths of the whole and the part, and the bits below the part.
type cut struct{ whole, part, below uint8 }

// The loops of Pack and Unpack.
var (
	packingLoops   = map[cut]simd.Op{{64, 32, 32}: simd.JoinWords, {32, 16, 16}: simd.JoinHalves}
	unpackingLoops = map[cut]simd.Op{
		{64, 32, 0}: simd.LowWord, {64, 32, 32}: simd.HighWord, {32, 16, 0}: simd.ExtendU16, {32, 16, 16}: simd.HighHalf,
	}
)

func chainOfCut(ops map[cut]simd.Op, whole, part Type, below uint8) simd.Chain {
	return simd.Chain{Op: ops[cut{whole.Bits, part.Bits, below}]}
}
