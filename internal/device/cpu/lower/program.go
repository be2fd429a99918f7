// Package lower turns one kernel's syntax tree into the program that the CPU
// device runs.
//
// Names become slots, guards become branches, and calls are inlined, so the
// engine knows one kind of operand and one kind of divergence. Basic blocks are
// ordered so that running the earliest first brings parted threads together
// again, and registers that are never live at once share a slot.
package lower

import (
	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/device/cpu/tensor"
	"github.com/warpcup/warpcup/internal/ptx"
)

// Program is a kernel that is ready to run. It starts at Blocks[0].
type Program struct {
	Blocks    []*Block
	Registers []Register
	// Variables counts the first of the Registers, which are those that ops write.
	Variables int
	// Barriers has a bit for each of a block's barriers that threads wait at.
	Barriers uint16
	// BarrierExits counts the blocks that end in one.
	BarrierExits int
	// NamedBarriers says that there is more to them than one at which the whole block waits.
	NamedBarriers bool
	// WarpOps says that the threads of a warp depend on one another.
	WarpOps bool
	// Polls says that the kernel has atomic or volatile accesses, through which threads may tell one another things.
	Polls bool
	// TakesTickets says that a loop depends on an atomic that counts.
	TakesTickets bool
	// FencesGrid says that it has a fence that reaches other blocks.
	FencesGrid bool
	// Waits says that a block may wait for another, or that what it does may depend on which came first.
	Waits bool
	// Unset has the registers whose first values can be read.
	Unset []UnsetRegister
}

func (p *Program) ops(yield func(*Op) bool) {
	for _, block := range p.Blocks {
		for i := range block.Ops {
			if !yield(&block.Ops[i]) {
				return
			}
		}
	}
}

// Slot is an index of Program.Registers.
type Slot int32

// Register describes a slot.
type Register struct {
	// Wide means 64 bits of storage and not 32.
	Wide bool
	Role Role
	// Value is a Constant's bits, or the axis of an index or an extent.
	Value uint64
}

// Role says where a slot's value comes from.
type Role uint8

// The roles. All but the first two are special registers.
const (
	Variable Role = iota
	Constant
	ThreadIndex
	BlockExtent
	BlockIndex
	GridExtent
	LaneIndex
	WarpIndex
	DynamicShared
	SharedBytes
	// LaneMask has the lanes that Value names: those below, at and above the thread's own are bits 0, 1 and 2.
	LaneMask
	// GridBarrier is the half, counted from the lower, of the address at which grid.sync() counts blocks.
	GridBarrier
)

// Origin is the instruction that an op or an exit comes from.
type Origin struct {
	Function *ptx.Function
	Index    int
	// Call is the call that the function was inlined for; nil in the kernel itself.
	Call *Origin
}

// Instruction returns the instruction itself.
func (o Origin) Instruction() *ptx.Instruction { return &o.Function.Body[o.Index] }

// Kind is the kind of an op.
type Kind uint8

// The kinds of op. The first source of Load, Store and Atomic is the address.
const (
	Compute Kind = iota
	Load
	Store
	Atomic
	Fence
	// Exchange gives a value and a predicate from those of a warp's lanes. It is first in the block after a Gather.
	Exchange
	// ActiveLanes gives the lanes of the warp that run together.
	ActiveLanes
	// Votes gives how many threads came to the barrier just passed with their predicate true.
	Votes
	// Commit closes a thread's group of asynchronous copies, and Await waits for all but the Count latest groups.
	Commit
	Await
	// Clock gives cycles.
	Clock
	// InSpace says whether a generic address is in the Space.
	InSpace
	// Print is vprintf.
	Print
	// Runtime asks the device for a Service.
	Runtime
	// Collective applies a function to the registers of all 32 lanes of each warp.
	Collective
)

// Generic is the space of an access that may reach any other.
const Generic ptx.Space = ""

// MayBeGlobal reports whether an access in a space can reach global memory.
func MayBeGlobal(space ptx.Space) bool { return space == ptx.Global || space == Generic }

// Op is a step that all active threads take. It reads all its sources before
// it writes, so a destination may share a source's slot.
type Op struct {
	Kind     Kind
	Dst, Src []Slot
	// Row is what a Compute computes.
	Row *isa.Row
	// Space, Type, Count and Offset describe an access to Count consecutive elements.
	Space  ptx.Space
	Type   isa.Type
	Count  int
	Offset int64
	// Whole says that the two elements are the halves of a .b128.
	Whole bool
	Ordering
	// Update gives an Atomic's new value from the old one and the operands, and UpdateShared the same in shared memory.
	// In an Exchange, Update combines two lanes' values.
	Update, UpdateShared isa.Eval
	// MBarrier, unless 0, is what an Atomic does in place of Update.
	MBarrier MBarrierStep
	Mode     ExchangeMode
	Service  Service
	Origin   Origin
	// Matrix is what a Collective computes.
	Matrix *tensor.Op
	// Trace is set if the op may meet a value that the thread never set.
	Trace *Trace
	// Hides says that a NaN which a Load or an Atomic finds could change the output without showing in it.
	Hides bool
}

// IsAccess reports whether the op reads or writes memory.
func (op *Op) IsAccess() bool { return op.Kind == Load || op.Kind == Store || op.Kind == Atomic }

// Ordering is how an access or a fence stands to other threads' accesses.
type Ordering struct {
	// Strong marks a volatile, relaxed or atomic access. Two of them never race.
	Strong bool
	// Peek marks a plain load that may be the first guess of an atomic update, and may then be stale.
	Peek bool
	// Hears marks a strong access whose result is used, and Polls one on whose result a loop may wait.
	Hears, Polls bool
	// Lockstep marks a volatile access in a kernel that has no flags. It races only with those of other warps.
	Lockstep bool
	// Overwrites marks an Atomic whose new value does not depend on the old.
	Overwrites bool
	// Async marks the store of a cp.async.
	Async bool
	// WholeGrid marks a Fence that reaches beyond the block.
	WholeGrid bool
	// Steers marks a strong access whose result reaches a branch through registers alone, as a flag's does.
	Steers bool
	// Counts marks an Atomic that adds, as one that takes a ticket does.
	Counts bool

	// bypasses marks a store that goes past L1.
	bypasses bool
	volatile bool
}

// Exit is how a basic block ends.
type Exit uint8

// The exits. Threads go on at Next unless said otherwise.
const (
	Jump Exit = iota
	// Branch goes to Taken where the Operand holds.
	Branch
	Return
	Trap
	// Barrier waits for the block, or the part of it that Meeting says, at the barrier that Operand numbers.
	Barrier
	// WarpBarrier waits for the lanes in the Operand to reach any WarpBarrier.
	WarpBarrier
	// Gather waits for the lanes in the Operand to reach this very exit.
	Gather
)

// Block is a basic block.
type Block struct {
	// Index is its place in Program.Blocks. An edge to the same or an earlier place closes a loop.
	Index        int
	Ops          []Op
	Exit         Exit
	Operand      Slot
	Meeting      *Meeting
	Next, Taken  *Block
	Predecessors []*Block
	// Pauses marks a Jump beside the write of a flag, where other blocks may get to see how far this one is.
	Pauses bool
	// MeetsLater says that it ends in a barrier or leads to one.
	MeetsLater bool
	Origin     Origin
	// Live has a bit for each slot whose value is needed from the block's start on.
	Live []uint64

	// position is its place in the text.
	position int
}

// Successors returns the blocks that its exit leads to.
func (b *Block) Successors() []*Block {
	switch b.Exit {
	case Return, Trap:
		return nil
	case Branch:
		return []*Block{b.Next, b.Taken}
	}
	return []*Block{b.Next}
}

// exitOperands returns where the exit keeps the slots that it reads.
func (b *Block) exitOperands() []*Slot {
	switch {
	case b.Exit == Barrier:
		return []*Slot{&b.Operand, &b.Meeting.Threads, &b.Meeting.Vote}
	case b.Exit == Branch, b.Exit > Barrier:
		return []*Slot{&b.Operand}
	}
	return nil
}

// Error is a kernel that is not valid PTX or, with Unsupported, that the CPU device cannot run.
type Error struct {
	Origin      Origin
	Unsupported bool
	Message     string
}

func (e *Error) Error() string { return e.Message }
