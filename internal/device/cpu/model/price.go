package model

import (
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
)

// ptxas unrolls a counted loop of one small basic block about this often.
const (
	unrolling    = 4
	unrollingOps = 48
)

// prologue is the instructions that fetch a thread's indices and arguments.
const prologue = 5

// Kernel is what is known of a kernel's cost before it runs.
type Kernel struct {
	// Blocks has the price of each of the program's.
	Blocks []Price
	Needs
}

// Needs is the room that a kernel takes.
type Needs struct {
	// Registers is about how many a thread needs, and RegisterLimit how many it may have.
	Registers, RegisterLimit int64
	// Code is its length in instructions.
	Code int64
}

// Price is what a basic block costs one warp, whatever its addresses.
type Price struct {
	Pipes
	Chain
	// Settles says that no load from before the block is still under way in it.
	Settles bool
	// Accesses has an element for each op.
	Accesses []Access
}

// Access is what the code around a load, store or atomic says about it.
type Access struct {
	// Round has the bit of the loads that can be under way together with this one.
	Round uint64
	// Words is the registers that wait for it.
	Words int
	// Cover is the instructions that a warp issues before it needs the result.
	Cover int64
	// Before and After are the bytes next to it that the basic block accesses too, through the same register.
	Before, After uint64
	// Uncached says that it goes to L2 whatever L1 holds, and Awaited that the result of an atomic is used.
	Uncached, Awaited bool
	// Counts marks an atomic that adds a constant integer, and Sums one that adds floats.
	Counts, Sums bool
}

// instruction is an op as ptxas sees it.
type instruction struct {
	*lower.Op
	timing
	name string
}

// basicBlock is a block of the program with its instructions.
type basicBlock struct {
	*lower.Block
	*Price
	code     []instruction
	unrolled bool
}

// PriceKernel prices the program that a function was lowered to.
func PriceKernel(function *ptx.Function, program *lower.Program) *Kernel {
	k := &Kernel{Blocks: make([]Price, len(program.Blocks))}
	k.Registers, k.RegisterLimit = registersOf(program), registerLimit(function)
	blocks := make([]basicBlock, len(program.Blocks))
	for i, lowered := range program.Blocks {
		b := &blocks[i]
		b.Block, b.Price = lowered, &k.Blocks[i]
		b.Accesses = make([]Access, len(b.Ops))
		b.translate(program)
		b.unrolled = b.isUnrolled(program)
		b.fold(program)
		b.sum(program)
		b.findNeighbours(program)
		if i > 0 {
			blocks[i-1].predicate(b)
		}
	}
	blocks[0].Issue += prologue * Unit
	for _, b := range k.Blocks {
		k.Code += b.Issue / Unit
	}
	findPaths(blocks)
	findCover(blocks)
	return k
}

func isConstant(p *lower.Program, slot lower.Slot) bool {
	return p.Registers[slot].Role == lower.Constant
}

func (in *instruction) has(modifier string) bool {
	return strings.Contains(in.Origin.Instruction().Opcode+".", "."+modifier+".")
}

// translate gives an instruction's timing to the last of the ops that it was lowered to.
func (b *basicBlock) translate(p *lower.Program) {
	b.code = make([]instruction, len(b.Ops))
	for i := range b.Ops {
		op, in := &b.Ops[i], &b.code[i]
		in.Op = op
		if op.Origin.Function == nil {
			continue
		}
		in.name, _, _ = strings.Cut(op.Origin.Instruction().Opcode, ".")
		switch {
		case op.IsAccess():
			in.timing, b.Accesses[i] = in.access(p)
		case i+1 == len(b.Ops) || b.Ops[i+1].Origin != op.Origin:
			in.timing = timingOf(op.Origin.Instruction())
		}
	}
}

func (in *instruction) access(p *lower.Program) (timing, Access) {
	a := Access{Uncached: slices.ContainsFunc([]string{"cg", "cv", "volatile", "relaxed", "acquire"}, in.has)}
	if in.name != "cp" {
		a.Words = int(divideUp(int64(in.Type.Bytes()*in.Count), wordBytes))
	}
	if in.Kind == lower.Atomic && in.has("add") {
		a.Sums = in.Type.Kind != 'u' && in.Type.Kind != 's'
		a.Counts = !a.Sums && isConstant(p, in.Src[1])
	}
	switch {
	case in.Space == ptx.Parameter, in.Space == ptx.Const && isConstant(p, in.Src[0]), in.Kind == lower.Store && in.name == "cp":
		// Parameters and constants are operands of other instructions.
		return free, a
	case in.Space == ptx.Shared:
		return timing{Pipes{Issue: 1}, sharedLatency}, a
	}
	return timing{Pipes{Issue: 1}, l1Latency}, a
}

// steps reports whether the instruction adds a constant to an integer.
func (in *instruction) steps(p *lower.Program) bool {
	return (in.name == "add" || in.name == "sub") && len(in.Src) == 2 && isConstant(p, in.Src[1]) && !in.has("f32") && !in.has("f64")
}

// isUnrolled reports whether the block is a loop that ptxas unrolls: a small one, whose end a counter decides.
func (b *basicBlock) isUnrolled(p *lower.Program) bool {
	if b.Exit != lower.Branch || b.Taken != b.Block && b.Next != b.Block || len(b.Ops) == 0 || len(b.Ops) > unrollingOps {
		return false
	}
	if first := b.Ops[0].Origin; first.Function != nil && slices.Contains(first.Function.Rolled, first.Index) {
		return false
	}
	test := b.writer(b.Operand, len(b.code))
	return test >= 0 && slices.ContainsFunc(b.code[test].Src, func(slot lower.Slot) bool {
		counter := b.writer(slot, len(b.code))
		return counter >= 0 && b.code[counter].steps(p)
	})
}

// writer returns the last instruction before the given one that writes a slot, or -1.
func (b *basicBlock) writer(slot lower.Slot, before int) int {
	for before--; before >= 0 && !slices.Contains(b.code[before].Dst, slot); {
		before--
	}
	return before
}

func isLive(b *lower.Block, slot lower.Slot) bool {
	return b != nil && int(slot/64) < len(b.Live) && b.Live[slot/64]>>(slot%64)&1 != 0
}

// absorbers has, for an instruction, those that can do its work as well as their own.
var absorbers = map[string][]string{
	"mul": {"add", "sub"}, "shl": {"add"},
	"and": {"and", "or", "xor"}, "or": {"and", "or", "xor"}, "xor": {"and", "or", "xor"}, "not": {"and", "or", "xor"},
}

// fold frees the instructions that become part of their only reader, and notes which atomics have a reader.
func (b *basicBlock) fold(p *lower.Program) {
	readers := map[lower.Slot][]*instruction{}
	rewritten := map[lower.Slot]bool{}
	for i := len(b.code) - 1; i >= 0; i-- {
		in := &b.code[i]
		for _, slot := range in.Dst {
			outlives := !rewritten[slot] && (isLive(b.Next, slot) || isLive(b.Taken, slot))
			if in.Kind == lower.Atomic {
				b.Accesses[i].Awaited = outlives || len(readers[slot]) > 0
			} else if in.Kind == lower.Compute && !outlives && len(readers[slot]) == 1 && in.foldsInto(readers[slot][0], p) {
				in.timing = free
			}
			readers[slot], rewritten[slot] = nil, true
		}
		for _, slot := range in.Src {
			readers[slot] = append(readers[slot], in)
		}
	}
}

func (in *instruction) foldsInto(reader *instruction, p *lower.Program) bool {
	if in.steps(p) && reader.IsAccess() {
		return reader.Src[0] == in.Dst[0]
	}
	return reader.timing != free && slices.Contains(absorbers[in.name], reader.name) && !in.has("rn") && !in.has("hi")
}

// sum adds up the pipes. An unrolled loop keeps its counters, its test and its branch only once for several turns.
func (b *basicBlock) sum(p *lower.Program) {
	share := int64(Unit)
	if b.unrolled {
		share /= unrolling
	}
	for i := range b.code {
		if in := &b.code[i]; in.steps(p) || slices.Contains(in.Dst, b.Operand) && in.name == "setp" {
			b.Pipes.Add(&in.Pipes, share)
		} else {
			b.Pipes.Add(&in.Pipes, Unit)
		}
	}
	if b.Exit == lower.Barrier {
		b.Barriers = Unit
	}
	if b.Exit == lower.Barrier || b.Exit == lower.Branch || b.Exit == lower.Return {
		b.Issue += share
	}
}

// predicate charges a short block to the branch around it, which ptxas turns into a predicate: warps that skip it still issue it.
func (b *basicBlock) predicate(skipped *basicBlock) {
	const mostPredicated = 7 * Unit
	around := b.Taken == skipped.Block && b.Next == skipped.Next || b.Next == skipped.Block && b.Taken == skipped.Next
	if b.Exit == lower.Branch && skipped.Exit == lower.Jump && around && skipped.Issue <= mostPredicated {
		b.Issue += skipped.Issue - Unit
		skipped.Issue = 0
	}
}
