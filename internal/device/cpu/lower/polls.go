package lower

import (
	"slices"

	"github.com/warpcup/warpcup/internal/ptx"
)

// findPolls marks the strong accesses whose results are used, and among them those on which a loop's branches depend.
func findPolls(p *Program) {
	if !p.Polls {
		return
	}
	used := make([]bool, len(p.Registers))
	for _, block := range p.Blocks {
		for _, op := range block.Ops {
			for _, slot := range op.Src {
				used[slot] = true
			}
		}
		for _, slot := range block.exitOperands() {
			used[*slot] = true
		}
	}
	for op := range p.ops {
		op.Hears = op.Strong && op.MBarrier == 0 && slices.ContainsFunc(op.Dst, func(slot Slot) bool { return used[slot] })
		p.Waits = p.Waits || op.Hears && op.Kind == Atomic && MayBeGlobal(op.Space)
	}
	for _, loop := range outerLoops(p.Blocks) {
		for _, op := range decisive(loop, true) {
			op.Polls = op.Hears
			p.TakesTickets = p.TakesTickets || op.Polls && op.Counts
			p.Waits = p.Waits || op.Hears && MayBeGlobal(op.Space)
		}
	}
	for _, op := range decisive(p.Blocks, false) {
		op.Steers = op.Hears
	}
	flags := hasFlags(p)
	for op := range p.ops {
		op.Strong = op.Strong || op.bypasses && p.Waits
		if op.volatile && !flags {
			op.Ordering = Ordering{Lockstep: true}
		}
	}
}

// hasFlags reports whether threads may order their accesses through strong ones. If not, volatile is only there for a warp's sake.
func hasFlags(p *Program) bool {
	for op := range p.ops {
		if op.Strong && !op.volatile && op.Kind != Fence {
			return true
		}
	}
	return slices.ContainsFunc(decisive(p.Blocks, true), func(op *Op) bool { return op.Hears })
}

// outerLoops returns the runs of blocks that backward edges span.
func outerLoops(blocks []*Block) (loops [][]*Block) {
	first, last := len(blocks), -1
	for i := len(blocks) - 1; i >= 0; i-- {
		for _, s := range blocks[i].Successors() {
			if s.Index <= i {
				first, last = min(first, s.Index), max(last, i)
			}
		}
		if i == first {
			loops, last = append(loops, blocks[first:last+1]), -1
		}
	}
	return loops
}

// decisive returns the ops of a loop whose results can reach one of its
// branches: through registers and, if indirectly, through barriers' votes or memory that is not global.
func decisive(loop []*Block, indirectly bool) (ops []*Op) {
	writers := map[Slot][]*Op{}
	var wanted, stored []Slot
	for _, block := range loop {
		for i := range block.Ops {
			op := &block.Ops[i]
			for _, slot := range op.Dst {
				writers[slot] = append(writers[slot], op)
			}
			if (op.Kind == Store || op.Kind == Atomic) && op.Space != ptx.Global {
				stored = append(stored, op.Src[1:]...)
			}
		}
		if block.Exit == Branch {
			wanted = append(wanted, block.Operand)
		}
		if block.Exit == Barrier {
			stored = append(stored, block.Meeting.Vote)
		}
	}
	seen := map[*Op]bool{}
	for i := 0; i < len(wanted); i++ {
		for _, op := range writers[wanted[i]] {
			if seen[op] {
				continue
			}
			seen[op], ops, wanted = true, append(ops, op), append(wanted, op.Src...)
			if indirectly && (op.Kind == Votes || op.Kind == Load && op.Space != ptx.Global && op.Space != ptx.Parameter) {
				wanted, stored = append(wanted, stored...), nil
			}
		}
		delete(writers, wanted[i])
	}
	return ops
}
