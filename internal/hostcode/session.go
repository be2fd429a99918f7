package hostcode

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// backend does what a session has found valid. A *refusal goes back to the code, and any other error ends the session.
type backend interface {
	// load describes one source file's device code.
	load(fatbin *call) (*Code, error)
	alloc(bytes int64) (plan.Address, error)
	free(plan.Address) error
	// room returns the bytes that alloc can still give.
	room() int64
	variable(code *Code, symbol string) (plan.Address, error)
	// do takes a launch with its kernel's code, and any other step with nil. stream is the caller's handle.
	do(code *Code, step plan.Step, stream uint64) error
	// upload takes an area's rows from the call's data.
	upload(to plan.Area, from *call, stream uint64) error
	download(from plan.Area, stream uint64) ([]byte, error)
	// refused hears of each call that returns an error.
	refused(*refusal)
}

// handler answers one kind of call.
type handler func(*call) (answer, error)

// session is the runtime's state for one process.
type session struct {
	backend  backend
	info     device.Info
	handlers map[string]handler
	// stack is that of the call being answered.
	stack     callStack
	lastError errorCode
	// release is the CUDART_VERSION that the process was built with.
	release int32
	// paused adds up the long pauses between an answer and the next call, until the backend clears it.
	paused time.Duration

	// modules, kernels and variables go by their addresses in the process.
	modules   map[uint64]*Code
	kernels   map[uint64]*kernel
	variables map[uint64]*variable
	// blocks are the device memory that the process knows, in order of address.
	blocks []*block
}

// newSession leaves the calls on streams and events, and any of its own, for the backend to add.
func newSession(info device.Info, backend backend) *session {
	s := &session{
		backend: backend, info: info,
		modules: map[uint64]*Code{}, kernels: map[uint64]*kernel{}, variables: map[uint64]*variable{},
	}
	s.handlers = map[string]handler{
		"fail": func(c *call) (answer, error) {
			return answer{}, refuse(errorCode(c.int32(0)), report.KindHost, "a call", "")
		},
		"error text":           errorText,
		"device attribute":     s.deviceAttribute,
		"device properties":    s.deviceProperties,
		"module":               s.addModule,
		"kernel":               s.addKernel,
		"variable":             s.addVariable,
		"parameters":           s.parameters,
		"launch":               s.launch,
		"kernel attributes":    s.kernelAttributes,
		"set kernel attribute": s.setKernelAttribute,
		"malloc":               s.malloc,
		"free":                 s.free,
		"memory left":          func(*call) (answer, error) { return words(backend.room(), info.MemoryBytes), nil },
		"symbol":               s.symbol,
		"symbol size":          s.symbolSize,
		"memset":               s.memset,
		"copy":                 s.copy,
		"upload":               s.upload,
		"download":             s.download,
	}
	return s
}

// longPause is the shortest that is taken for work of the host's.
const longPause = time.Millisecond

// serve answers calls until one ends the session or the process hangs up, and returns why.
func (s *session) serve(wire io.ReadWriter) error {
	wire = hangUps{wire}
	from, answered := bufio.NewReader(wire), time.Now()
	for {
		c, err := readCall(from)
		if err != nil {
			return err
		}
		if pause := time.Since(answered); pause >= longPause {
			s.paused += pause
		}
		s.stack = c.Stack
		code, a, err := s.answer(c)
		if err != nil {
			return err
		}
		if _, err := io.Copy(io.Discard, &c.data); err != nil {
			return err
		}
		// The process may go on before the write has returned, unless it has data to wait for.
		answered = time.Now()
		if err := writeReply(wire, code, a); err != nil {
			return err
		}
		if len(a.data) > 0 {
			answered = time.Now()
		}
	}
}

func (s *session) answer(c *call) (errorCode, answer, error) {
	if c.name == "last error" {
		last := s.lastError
		if forget := c.Words[0] != 0; forget {
			s.lastError = success
		}
		return last, answer{}, nil
	}
	handle := s.handlers[c.name]
	if handle == nil {
		return 0, answer{}, errGarbled
	}
	a, err := handle(c)
	r, refused := errors.AsType[*refusal](err)
	if !refused {
		return success, a, err
	}
	s.backend.refused(r)
	if !r.driver {
		s.lastError = r.code
	}
	return r.code, answer{news: a.news}, nil
}

func errorText(c *call) (answer, error) {
	w := errorCode(c.int32(0)).wording()
	if wantsName := c.Words[1] != 0; wantsName {
		return answer{data: []byte(w.name)}, nil
	}
	return answer{data: []byte(w.text)}, nil
}

func (s *session) deviceAttribute(c *call) (answer, error) {
	attribute := c.count(0)
	if attribute < 1 || attribute >= int64(len(s.info.Attributes)) {
		return answer{}, refuse(invalidValue, report.KindHost, "cudaDeviceGetAttribute", "there is no attribute %d", c.int32(0))
	}
	return words(int64(s.info.Attributes[attribute])), nil
}

func (s *session) deviceProperties(*call) (answer, error) {
	const longestName = 255
	values := array(s.info.Attributes[:])
	a := words(s.info.MemoryBytes, int64(len(values)))
	a.data = slices.Concat(values, []byte(s.info.Name[:min(len(s.info.Name), longestName)]))
	return a, nil
}
