package lower

import (
	"strconv"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/ptx"
)

// way is where the threads go that hold a key.
type way struct {
	key uint64
	to  *Block
}

// dispatch ends the current block with a binary search of the ways, which are in order of their keys. A value that is
// none of them goes to otherwise; nil promises that there is no such value.
func (b *builder) dispatch(value Slot, t isa.Type, ways []way, otherwise *Block) {
	block := b.block
	block.Origin, block.Exit, block.Next = b.origin, Jump, otherwise
	compare := func(opcode string, key uint64) {
		block.Exit, block.Operand = Branch, b.apply(opcode+t.String(), value, b.constant(key, t))
	}
	search := func(ways []way) *Block {
		half := &Block{position: block.position}
		b.block = half
		b.dispatch(value, t, ways, otherwise)
		return half
	}
	switch middle := len(ways) / 2; {
	case middle > 0:
		compare("setp.ge.", ways[middle].key)
		block.Next, block.Taken = search(ways[:middle]), search(ways[middle:])
	case len(ways) == 0:
	case otherwise == nil:
		block.Next = ways[0].to
	default:
		compare("setp.eq.", ways[0].key)
		block.Taken = ways[0].to
	}
}

// dispatchChecked is dispatch that fails the threads with any other value, and leaves the builder in an unreachable block.
func (b *builder) dispatchChecked(value Slot, t isa.Type, ways []way, failure Service) {
	b.lowered += len(ways)
	bad := &Block{}
	b.dispatch(value, t, ways, bad)
	b.start(bad)
	b.abort(failure, value, b.word(len(ways)))
}

// labels returns the names that the instruction may branch to.
func (b *builder) labels() (labels []string) {
	switch o := b.in.Operands; len(o) {
	case 1:
		return []string{o[0].Name}
	case 2:
		for _, t := range b.in.BranchTargets(o[1].Name) {
			if b.lowered += 1 + int(t.Count); b.lowered > maxInstructions {
				b.unsupported("a kernel of more than %d instructions and branch targets", maxInstructions)
				return nil
			}
			if t.Count == 0 {
				labels = append(labels, t.Name)
			}
			for i := range t.Count {
				labels = append(labels, t.Name+strconv.FormatInt(i, 10))
			}
		}
	}
	return labels
}

// indexedBranch lowers brx.idx.
func (b *builder) indexedBranch(m modifiers) {
	m.take("uni")
	if indexed := m.take("idx") != ""; !b.understood(m, indexed) || !b.operands(2) {
		return
	}
	var ways []way
	for i, label := range b.labels() {
		index, ok := b.in.Label(label)
		if !ok {
			b.invalid("there is no label %.80q in this scope; check the spelling in .branchtargets", label)
		}
		ways = append(ways, way{uint64(i), b.frame.labelled[index]})
	}
	if list := b.in.Operands[1]; list.Kind != ptx.Symbol || len(ways) == 0 {
		b.invalid("%.80s needs a list of labels; declare one as in \"table: .branchtargets first, second;\"", b.in.Opcode)
	}
	if index := b.source(b.in.Operands[0], isa.U32); b.err == nil {
		b.dispatchChecked(index, isa.U32, ways, BadBranch)
	}
}
