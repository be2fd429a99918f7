package lower

import (
	"slices"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
)

// routine is a function that is lowered once. A call saves the caller's live
// registers on the stack and jumps to it, and it returns by the call's number.
type routine struct {
	frame      *frame
	entry, end *Block
	endOrigin  Origin
	// arguments, results and caller carry values in and out, and are never live during another call.
	arguments, results []*parcel
	caller             Slot
	// returnTo is the routine's own copy of caller.
	returnTo Slot
	sites    []site
	// inside is set while its body is lowered, when a call of it is its own.
	inside bool
}

// site is a call of a routine. Until routines are linked, before jumps straight to after.
type site struct {
	before, after *Block
	origin        Origin
}

func (b *builder) callRoutine(n *node, arguments, results []*parcel) {
	first := n.routine == nil
	if first {
		n.routine = b.newRoutine(n)
	}
	r := n.routine
	b.copyAll(r.arguments, arguments)
	b.assign(r.caller, b.word(len(r.sites)))
	after := &Block{}
	r.sites = append(r.sites, site{b.block, after, b.origin})
	if first {
		// The body takes its place in the text here, so that threads leave it together before any goes on.
		b.finish(Jump, after, r.entry)
		b.routineBody(r)
		b.start(after)
	} else {
		if !r.inside {
			// A library's function has no lines, and no single call to stand for them any more.
			*r.frame.call = Origin{}
		}
		b.finish(Jump, after, after)
	}
	b.copyAll(results, r.results)
}

func (b *builder) newRoutine(n *node) *routine {
	r := &routine{frame: newFrame(n, new(b.origin)), entry: &Block{}, caller: b.temporary(isa.U32)}
	b.carriers = append(b.carriers, r.caller)
	carry := func(formals []*parcel) (carriers []*parcel) {
		for _, formal := range formals {
			p := b.newParcel(formal.spans())
			for _, piece := range p.pieces {
				b.carriers = append(b.carriers, piece.slot)
			}
			carriers = append(carriers, p)
		}
		return carriers
	}
	r.arguments, r.results = carry(b.formals(r.frame, n.function.Params)), carry(b.formals(r.frame, n.function.Results))
	b.routines = append(b.routines, r)
	return r
}

func (b *builder) routineBody(r *routine) {
	f := r.frame
	defer b.enter(f)()
	r.returnTo, r.inside = b.copyOf(r.caller), true
	pointer, frameBytes := b.stackPointer(), b.lateConstant(isa.U32)
	if f.recursive {
		f.base = b.copyOf(pointer)
		b.emitRow(isa.Lookup("add.u32"), pointer, pointer, frameBytes)
	}
	b.copyAll(b.formals(f, f.function.Params), r.arguments)
	b.function(f)
	b.copyAll(r.results, b.formals(f, f.function.Results))
	f.bytes = roundUp(f.bytes, StackAlignment)
	b.program.Registers[frameBytes].Value = uint64(f.bytes)
	r.returnTo, r.inside = b.copyOf(r.returnTo), false
	r.end, r.endOrigin = b.block, b.origin
	if body := f.function.Body; len(body) > 0 {
		r.endOrigin = Origin{f.function, len(body) - 1, f.call}
	}
	r.end.Exit = Return
}

// linkRoutines gives each call its saves and its jump, and each routine its returns.
func (b *builder) linkRoutines(kernel *Block) {
	if len(b.routines) == 0 {
		return
	}
	live := b.liveAfterCalls(kernel)
	for _, r := range b.routines {
		var ways []way
		var largest int64
		for i, s := range r.sites {
			if saved, reachable := live[s.after]; reachable {
				largest = max(largest, b.linkCall(r, s, saved))
				ways = append(ways, way{uint64(i), s.after})
			}
		}
		b.stackBytes += largest
		if b.block, b.origin = r.end, r.endOrigin; len(ways) > 0 {
			b.dispatch(r.returnTo, isa.U32, ways, nil)
		}
	}
}

// linkCall returns the bytes of stack that the call takes.
func (b *builder) linkCall(r *routine, s site, saved []Slot) int64 {
	// Every call takes some, so that a recursion with no end always runs out.
	bytes := int64(1)
	for _, slot := range saved {
		if bytes += 4; b.program.Registers[slot].Wide {
			bytes += 4
		}
	}
	bytes = roundUp(bytes, StackAlignment)
	pointer := b.stackPointer()
	b.block, b.origin = s.before, s.origin
	b.emit(Op{Kind: Runtime, Service: Save, Offset: bytes + r.frame.bytes, Src: append([]Slot{pointer, b.limit}, saved...)})
	b.emitRow(isa.Lookup("add.u32"), pointer, pointer, b.constant(uint64(bytes), isa.U32))
	s.before.Next = r.entry

	rest := s.after.Ops
	b.block, s.after.Ops = s.after, nil
	b.emitRow(isa.Lookup("add.u32"), pointer, pointer, b.constant(uint64(-bytes), isa.U32))
	b.emit(Op{Kind: Runtime, Service: Restore, Src: []Slot{pointer, b.limit}, Dst: slices.Clone(saved)})
	s.after.Ops = append(s.after.Ops, rest...)
	return bytes + r.frame.bytes
}

// liveAfterCalls returns the registers that are needed after each call that its own function can reach.
func (b *builder) liveAfterCalls(kernel *Block) map[*Block][]Slot {
	p := &Program{Registers: b.program.Registers, Blocks: order(kernel)}
	for _, r := range b.routines {
		p.Blocks = append(p.Blocks, order(r.entry)...)
	}
	for i, block := range p.Blocks {
		block.Index = i
	}
	live := map[*Block][]Slot{}
	for _, r := range b.routines {
		for _, s := range r.sites {
			if p.Blocks[s.before.Index] == s.before {
				live[s.after] = nil
			}
		}
	}
	lifetimes, starts := scanUses(p)
	if !spreadLiveness(p, lifetimes, starts) {
		b.unsupported("a kernel with so many registers and calls")
		return nil
	}
	for _, slot := range append(b.carriers, b.stackPointer()) {
		lifetimes[slot].live = nil
	}
	for _, l := range lifetimes {
		for _, index := range l.live {
			if saved, isCall := live[p.Blocks[index]]; isCall {
				live[p.Blocks[index]] = append(saved, l.slot)
			}
		}
	}
	return live
}
