package lower

import (
	"github.com/ianlancetaylor/demangle"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/ptx"
)

// Service is what a Runtime op asks of the device.
type Service uint8

// The services, each with its sources.
const (
	// EmptyStack gives the stack pointer that a thread starts with.
	EmptyStack Service = iota
	// Save (stack pointer, limit, values) pushes values, and checks that Offset bytes are left above them.
	Save
	// Restore (stack pointer, limit) gives the values that Save pushed there.
	Restore
	// Alloca (stack pointer, limit, bytes) gives a place that is aligned to Offset, and the new stack pointer.
	Alloca
	// Malloc (bytes, and perhaps an alignment) and Free (pointer) use the heap.
	Malloc
	Free
	// Assert (expression, file, line, function), BadCall (pointer) and BadBranch (index, number of targets) fail the thread.
	Assert
	BadCall
	BadBranch
)

// libraryFunction is a function that a GPU's driver provides.
type libraryFunction struct {
	kind               Kind
	service            Service
	arguments, results []int64
}

// library gives the bytes of each argument and result.
var library = map[string]libraryFunction{
	"vprintf":                       {kind: Print, arguments: []int64{8, 8}, results: []int64{4}},
	"malloc":                        {Runtime, Malloc, []int64{8}, []int64{8}},
	"__cuda_syscall_aligned_malloc": {Runtime, Malloc, []int64{8, 8}, []int64{8}},
	"free":                          {Runtime, Free, []int64{8}, nil},
	"__assertfail":                  {Runtime, Assert, []int64{8, 8, 4, 8, 8}, nil},
}

func (b *builder) callLibrary(f *ptx.Function, arguments, results []*parcel) {
	provided, ok := library[f.Name]
	if !ok || len(arguments) != len(provided.arguments) || len(results) != len(provided.results) {
		b.unsupported("a call of %.80s, which has no body in the file", demangle.Filter(f.Name[:min(len(f.Name), 256)], demangle.MaxLength(8)))
		return
	}
	op := Op{Kind: provided.kind, Service: provided.service}
	for i, bytes := range provided.arguments {
		op.Src = append(op.Src, b.read(arguments[i], span{0, bytes}))
	}
	if provided.service == Assert {
		b.abort(Assert, op.Src...)
		return
	}
	var given []*parcel
	for _, bytes := range provided.results {
		p := b.newParcel([]span{{0, bytes}})
		given, op.Dst = append(given, p), append(op.Dst, p.pieces[0].slot)
	}
	b.emit(op)
	b.copyAll(results, given)
}

// abort ends the block with a service that fails every thread.
func (b *builder) abort(service Service, sources ...Slot) {
	b.emit(Op{Kind: Runtime, Service: service, Src: sources})
	b.finish(Trap, nil, &Block{})
}

// assign copies a slot to another of its width. It costs the modelled GPU nothing, as ptxas would choose one register for both.
func (b *builder) assign(dst, src Slot) {
	t := isa.B32
	if b.program.Registers[dst].Wide {
		t = isa.B64
	}
	b.emitRow(isa.Lookup("mov."+t.String()), dst, src)
}

func (b *builder) copyOf(src Slot) Slot {
	dst := b.newSlot(Register{Wide: b.program.Registers[src].Wide})
	b.assign(dst, src)
	return dst
}
