package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

func accelerate(set *Set) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return
	}
	set.Loops = [opCount]Loop{
		Copy32:   avxCopy32,
		Copy64:   avxCopy64,
		AddInt32: avxAddInt32,
		AddInt64: avxAddInt64,
		SubInt32: avxSubInt32,
		SubInt64: avxSubInt64,
		MulInt32: avxMulInt32,
		And32:    avxAnd32,
		Or32:     avxOr32,
		Xor32:    avxXor32,
		Abs32:    avxAbs32,
		Abs64:    avxAbs64,
		Add32:    avxAdd32,
		Add64:    avxAdd64,
		Sub32:    avxSub32,
		Sub64:    avxSub64,
		Mul32:    avxMul32,
		Mul64:    avxMul64,
		FMA32:    avxFMA32,
		FMA64:    avxFMA64,
		AddFTZ:   avxAddFTZ,
		SubFTZ:   avxSubFTZ,
		MulFTZ:   avxMulFTZ,
		FMAFTZ:   avxFMAFTZ,
		Widen:    avxWiden,
	}
	set.Narrow[Same], set.Narrow[Consecutive] = avxSame32, avxConsecutive32
	set.Wide[Same], set.Wide[Consecutive] = avxSame64, avxConsecutive64
}

func avxCopy32(o *Operands)
func avxCopy64(o *Operands)
func avxAddInt32(o *Operands)
func avxAddInt64(o *Operands)
func avxSubInt32(o *Operands)
func avxSubInt64(o *Operands)
func avxMulInt32(o *Operands)
func avxAnd32(o *Operands)
func avxOr32(o *Operands)
func avxXor32(o *Operands)
func avxAbs32(o *Operands)
func avxAbs64(o *Operands)
func avxAdd32(o *Operands)
func avxAdd64(o *Operands)
func avxSub32(o *Operands)
func avxSub64(o *Operands)
func avxMul32(o *Operands)
func avxMul64(o *Operands)
func avxFMA32(o *Operands)
func avxFMA64(o *Operands)
func avxAddFTZ(o *Operands)
func avxSubFTZ(o *Operands)
func avxMulFTZ(o *Operands)
func avxFMAFTZ(o *Operands)
func avxWiden(o *Operands)

func avxSame32(dst, src unsafe.Pointer, offsets *int32, chunks int)
func avxSame64(dst, src unsafe.Pointer, offsets *int32, chunks int)
func avxConsecutive32(dst, src unsafe.Pointer, offsets *int32, chunks int)
func avxConsecutive64(dst, src unsafe.Pointer, offsets *int32, chunks int)
