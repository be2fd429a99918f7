package hostcode

import (
	"cmp"
	"slices"

	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// block is device memory that the process has been given.
type block struct {
	name  string
	start plan.Address
	bytes int64
	// allocated marks what cudaFree may release.
	allocated bool
}

// variable is a registered one. Its block is made when it is first asked for.
type variable struct {
	code   *Code
	symbol string
	block  *block
}

// search returns the index of the first block that starts after the address.
func (s *session) search(a plan.Address) int {
	i, _ := slices.BinarySearchFunc(s.blocks, a, func(b *block, a plan.Address) int { return cmp.Or(cmp.Compare(b.start, a), -1) })
	return i
}

func (s *session) addBlock(b *block) { s.blocks = slices.Insert(s.blocks, s.search(b.start), b) }

func (s *session) dropBlock(start plan.Address) {
	after := s.search(start)
	s.blocks = slices.Delete(s.blocks, after-1, after)
}

// blockAt returns the block that an address is in, or at whose end it is, or nil.
func (s *session) blockAt(a plan.Address) *block {
	if i := s.search(a) - 1; i >= 0 && uint64(a-s.blocks[i].start) <= uint64(s.blocks[i].bytes) {
		return s.blocks[i]
	}
	return nil
}

func (s *session) malloc(c *call) (answer, error) {
	bytes := c.count(0)
	if bytes == 0 {
		return answer{}, nil
	}
	start, err := s.backend.alloc(bytes)
	if err == nil {
		s.addBlock(&block{name: "its allocation", start: start, bytes: bytes, allocated: true})
	}
	return words(start), err
}

func (s *session) free(c *call) (answer, error) {
	start := c.address(0)
	switch b := s.blockAt(start); {
	case start == 0:
		return answer{}, nil
	case b == nil || b.start != start || !b.allocated:
		return answer{}, refuse(invalidValue, report.KindHost, "cudaFree", "its pointer is not one from cudaMalloc, or was freed before")
	}
	s.dropBlock(start)
	return answer{}, s.backend.free(start)
}

func (s *session) addVariable(c *call) (answer, error) {
	code, symbol, err := s.registration(c, len(s.variables))
	if err != nil {
		return answer{}, err
	}
	if _, ok := code.Variables[symbol]; ok {
		s.variables[c.Words[1]] = &variable{code: code, symbol: symbol}
	}
	return answer{}, nil
}

func (s *session) symbolOf(c *call) (*block, error) {
	v := s.variables[c.Words[0]]
	if v == nil {
		return nil, refuse(invalidSymbol, report.KindHost, "a call",
			"its symbol is no __device__ or __constant__ variable; pass the variable itself, with no & and no quotes")
	}
	if v.block == nil {
		start, err := s.backend.variable(v.code, v.symbol)
		if err != nil {
			return nil, err
		}
		v.block = &block{name: readable(v.symbol), start: start, bytes: v.code.Variables[v.symbol]}
		s.addBlock(v.block)
	}
	return v.block, nil
}

func (s *session) symbol(c *call) (answer, error) {
	b, err := s.symbolOf(c)
	if err != nil {
		return answer{}, err
	}
	return words(b.start), nil
}

func (s *session) symbolSize(c *call) (answer, error) {
	b, err := s.symbolOf(c)
	if err != nil {
		return answer{}, err
	}
	return words(b.bytes), nil
}

// area reads one from a call, whose words at first are its start and its pitch, and those at size its width and its rows.
func (c *call) area(first, size int) plan.Area {
	return plan.Area{Start: c.address(first), Pitch: c.count(first + 1), Width: c.count(size), Rows: c.count(size + 1)}
}

func isEmpty(a plan.Area) bool { return a.Width == 0 || a.Rows == 0 }

// checkArea refuses one that is not all inside one block. role is "destination" or "source".
func (s *session) checkArea(a plan.Area, what, role string) error {
	b := s.blockAt(a.Start)
	switch {
	case a.Pitch < a.Width:
		return refuse(invalidPitch, report.KindHost, what, "the %s's pitch of %d bytes is less than the width of %d", role, a.Pitch, a.Width)
	case b == nil:
		return refuse(invalidValue, report.KindOutOfBounds, what,
			"its %s is not in device memory, or has been freed; check the order of the arguments, and the direction", role)
	}
	left := b.bytes - int64(a.Start-b.start)
	if a.Width > left || a.Rows-1 > (left-a.Width)/a.Pitch {
		return refuse(invalidValue, report.KindOutOfBounds, what, "its %s spans %.0f bytes, and %s has %d from there on; sizes are in bytes",
			role, float64(a.Rows-1)*float64(a.Pitch)+float64(a.Width), b.name, left)
	}
	return nil
}

func (s *session) memset(c *call) (answer, error) {
	to := c.area(0, 3)
	if isEmpty(to) {
		return answer{}, nil
	}
	if err := s.checkArea(to, "a memset", "destination"); err != nil {
		return answer{}, err
	}
	return answer{}, s.backend.do(nil, plan.Set{To: to, Value: byte(c.Words[2])}, c.Words[5])
}

// The bits of a cudaMemcpyKind, and the kind that leaves the direction to the pointers.
const (
	kindToDevice   = 1
	kindFromDevice = 2
	kindDefault    = 4
)

// The values of Rest in runtime/memory.h.
const (
	restNothing uint64 = iota
	restWithinHost
	restUpload
	restDownload
)

// transfer is the words of a copy, an upload or a download.
type transfer struct {
	to, from             plan.Area
	toDevice, fromDevice bool
	stream               uint64
}

// transferOf goes by the pointers, as CUDA does. The kind only counts where it promises device memory.
func (s *session) transferOf(c *call) (t transfer, err error) {
	const what = "a copy"
	t = transfer{to: c.area(0, 4), from: c.area(2, 4), stream: c.Words[7]}
	kind := c.Words[6]
	if kind > kindDefault {
		return t, refuse(invalidMemcpyDirection, report.KindHost, what, "%d is no cudaMemcpyKind", c.int32(6))
	}
	if isEmpty(t.to) {
		return transfer{}, nil
	}
	if t.toDevice = kind&kindToDevice != 0 || s.blockAt(t.to.Start) != nil; t.toDevice {
		err = s.checkArea(t.to, what, "destination")
	}
	if t.fromDevice = kind&kindFromDevice != 0 || s.blockAt(t.from.Start) != nil; t.fromDevice {
		err = cmp.Or(err, s.checkArea(t.from, what, "source"))
	}
	if err == nil && (t.to.Start == 0 || t.from.Start == 0) {
		err = refuse(invalidValue, report.KindHost, what, "one of its pointers is null")
	}
	return t, err
}

func (s *session) copy(c *call) (answer, error) {
	switch t, err := s.transferOf(c); {
	case err != nil || isEmpty(t.to):
		return words(restNothing), err
	case t.toDevice && t.fromDevice:
		return words(restNothing), s.backend.do(nil, plan.Copy{To: t.to, From: t.from}, t.stream)
	case t.toDevice:
		return words(restUpload), nil
	case t.fromDevice:
		return words(restDownload), nil
	}
	return words(restWithinHost), nil
}

func (s *session) upload(c *call) (answer, error) {
	t, err := s.transferOf(c)
	if err != nil || !t.toDevice || c.data.N != t.to.Width*t.to.Rows {
		return answer{}, cmp.Or(err, errGarbled)
	}
	return answer{}, s.backend.upload(t.to, c, t.stream)
}

func (s *session) download(c *call) (answer, error) {
	t, err := s.transferOf(c)
	if err != nil || !t.fromDevice {
		return answer{}, cmp.Or(err, errGarbled)
	}
	data, err := s.backend.download(t.from, t.stream)
	return answer{data: data}, err
}
