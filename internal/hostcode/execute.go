package hostcode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/timeline"
)

// A program is linked with ProgramLibrary, and with a stub for each call that it lacks. BLASHeader is for toolkits that have none.
const (
	ProgramLibrary = "program.cpp"
	BLASHeader     = "cublas_v2.h"
)

// Program is what executes a whole program's calls.
type Program struct {
	Device device.Program
	// Printed is where the device puts what kernels print. The program takes it from there when it waits for them.
	Printed *bytes.Buffer
	// Log gets the findings.
	Log io.Writer
	// Lines is called when a finding first needs a line of the host's code.
	Lines func() Lines
	// Timeline, unless nil, gets the records of package timeline.
	Timeline io.Writer
}

// maxPrinted is how much of the kernels' output may wait for the program, which is the size of a GPU's buffer for it.
const maxPrinted = 1 << 20

// errStopped ends a program that cannot go on, once it has been told why.
var errStopped = errors.New("the program was stopped")

// executor is the backend that does each call at once.
type executor struct {
	Program
	session  *session
	units    map[*Code]device.Unit
	storages map[plan.Address]device.Storage
	launches map[string]int
	schedule
	tracer tracer
	teller
	// fault is the error of the kernel that failed. Calls return it once one has waited for the device, which surfaced says.
	fault    errorCode
	surfaced bool
	// assertion is for the program's standard error.
	assertion string
	// stopped says that the program is to end, once it has written its output.
	stopped bool
}

// Serve answers a program's calls until it hangs up.
func (p Program) Serve(wire io.ReadWriter) error {
	e := &executor{
		Program: p, units: map[*Code]device.Unit{}, storages: map[plan.Address]device.Storage{}, launches: map[string]int{},
		schedule: newSchedule(), teller: teller{told: map[topic]bool{}},
	}
	e.session = newSession(p.Device.Info(), e)
	e.addHandlers()
	if p.Timeline != nil {
		e.tracer.records = json.NewEncoder(p.Timeline)
	}
	if err := e.session.serve(wire); !errors.Is(err, ErrHungUp) {
		return err
	}
	return nil
}

// Calls that wait for the device, and those that work with no context, so that a fault does not spoil them.
var (
	waiting     = []string{"synchronize device", "synchronize stream", "synchronize event", "download", "free", "free pinned"}
	contextFree = []string{"error text", "device attribute", "device properties", "module", "kernel", "variable"}
)

func (e *executor) addHandlers() {
	handlers := e.session.handlers
	handlers["malloc shared"], handlers["free pinned"], handlers["pointer"] = e.mallocShared, e.freePinned, e.pointer
	handlers["managed variable"], handlers["product"] = e.managedVariable, e.product
	e.addStreamHandlers(handlers)
	for name, handle := range handlers {
		if !slices.Contains(contextFree, name) {
			handlers[name] = e.inContext(handle, slices.Contains(waiting, name))
		}
	}
	handlers["news"], handlers["lacks"], handlers["reset"] = e.news, e.lacks, e.reset
	handlers["found errors"] = func(*call) (answer, error) { return words(int64(e.races)), nil }
}

// inContext gives a call what kernels leave behind: their output, and their fault.
func (e *executor) inContext(handle handler, alwaysWaits bool) handler {
	return func(c *call) (a answer, err error) {
		e.passHostTime(c)
		// A copy says whether it waits.
		waits := alwaysWaits || (c.name == "copy" || c.name == "upload") && c.Words[8] != 0
		if e.surfaced = e.surfaced || waits && e.fault != success; e.surfaced {
			err = &refusal{code: e.fault}
		} else {
			a, err = handle(c)
		}
		// The calls that only wait say for what.
		if waits && !strings.HasPrefix(c.name, "synchronize") {
			e.host = max(e.host, e.latest)
		}
		if errors.Is(err, errStopped) {
			e.stopped, err = true, nil
		}
		if e.stopped || e.Printed.Len() > maxPrinted || waits && (e.Printed.Len() > 0 || e.assertion != "") {
			a.news = 1
		}
		return a, err
	}
}

// news answers with what is for standard output and then for standard error, the length of the first, and whether to end.
func (e *executor) news(*call) (answer, error) {
	a := words(int64(e.Printed.Len()))
	if a.data = append(bytes.Clone(e.Printed.Bytes()), e.assertion...); e.stopped {
		a.words[1] = 1
	}
	e.Printed.Reset()
	e.assertion = ""
	return a, nil
}

func (e *executor) lacks(c *call) (answer, error) {
	name, err := c.read(maxNameBytes)
	e.tellHost(report.Errorf(report.KindUnsupported, 0, "the CPU device does not support %s; do without it, or use a GPU", name))
	e.stopped = true
	return answer{news: 1}, err
}

func (e *executor) load(c *call) (*Code, error) {
	fatbin, err := c.read(c.data.N)
	if err != nil {
		return nil, err
	}
	text, cubin, err := unpack(fatbin)
	if err != nil {
		return nil, err
	}
	code, err := Describe(text, cubin)
	if err == nil {
		e.units[code], err = e.Device.Load(text)
	}
	return code, err
}

func (e *executor) variable(code *Code, symbol string) (plan.Address, error) {
	return e.units[code].Variable(symbol)
}

func (e *executor) do(code *Code, step plan.Step, handle uint64) error {
	s, err := e.streamOf(handle)
	if err != nil || e.fault != success {
		return err
	}
	if l, ok := step.(plan.Launch); ok {
		return e.launch(code, l, s)
	}
	unit, work := computing, timeline.Record{Kind: timeline.Copy}
	switch c := step.(type) {
	case plan.Set:
		work = timeline.Record{Kind: timeline.Memset, Bytes: c.To.Width * c.To.Rows}
	case plan.Copy:
		if work.Bytes = c.To.Width * c.To.Rows; e.storageAt(c.From.Start) == device.Pinned {
			unit, work.Kind = uploading, timeline.Upload
		} else if e.storageAt(c.To.Start) == device.Pinned {
			unit, work.Kind = downloading, timeline.Download
			e.checkWritten(c.From)
		}
	}
	us, err := e.Device.Transfer(step)
	e.queue(s, unit, us, work)
	return err
}

func (e *executor) upload(to plan.Area, from *call, handle uint64) error {
	s, err := e.streamOf(handle)
	if err != nil {
		return err
	}
	us, err := e.Device.Upload(to, &from.data)
	e.queue(s, uploading, us, timeline.Record{Kind: timeline.Upload, Bytes: to.Width * to.Rows, Pageable: true})
	return err
}

func (e *executor) download(from plan.Area, handle uint64) ([]byte, error) {
	s, err := e.streamOf(handle)
	if err != nil {
		return nil, err
	}
	e.checkWritten(from)
	data, us, err := e.Device.Download(from)
	e.queue(s, downloading, us, timeline.Record{Kind: timeline.Download, Bytes: from.Width * from.Rows, Pageable: true})
	return data, err
}

func (e *executor) checkWritten(from plan.Area) {
	if e.Device.Unwritten(from) {
		e.tellHost(report.Warningf(report.KindUninitialized, 0, "this copies %d bytes of device memory that nothing has written; "+
			"check the copy's direction, and that a kernel ran and was given this pointer", from.Width*from.Rows))
	}
}

// faults are the errors with which a GPU reports each kind of finding. Any other that stops a launch is a launchFailure.
var faults = map[report.Kind]errorCode{
	report.KindOutOfBounds: illegalAddress, report.KindHeap: illegalAddress, report.KindStack: illegalAddress,
	report.KindMisaligned: misalignedAddress, report.KindTimeLimit: launchTimeout, report.KindDeadlock: launchTimeout,
}

func (e *executor) launch(code *Code, l plan.Launch, s *stream) error {
	if most := e.resident(code.Kernels[l.Kernel], l); l.Cooperative && l.Grid.Count() > most {
		return refuse(cooperativeTooLarge, report.KindLaunch, launchOf(l.Kernel),
			"its %d blocks must all be on the GPU at once, and %d fit; launch fewer, and let each loop over its share", l.Grid.Count(), most)
	}
	out, err := e.units[code].Launch(l)
	e.launches[l.Kernel]++
	e.queue(s, computing, out.US, timeline.Record{Kind: timeline.Kernel, Name: l.Kernel})
	for _, f := range out.Findings {
		f.Message += fmt.Sprintf(" (in launch %d of %s)", e.launches[l.Kernel], readable(l.Kernel))
		if f.File == "" {
			e.tellHost(f.Finding)
		} else {
			e.tell(f)
		}
	}
	switch {
	case err != nil || !out.Stopped:
		return err
	case out.Findings[0].Kind == report.KindUnsupported:
		return errStopped
	case out.Assertion != "":
		e.fault, e.assertion = failedAssert, out.Assertion
	case faults[out.Findings[0].Kind] != success:
		e.fault = faults[out.Findings[0].Kind]
	default:
		e.fault = launchFailure
	}
	return nil
}

// resident returns how many of a launch's blocks the GPU holds at once.
func (e *executor) resident(k Kernel, l plan.Launch) int64 {
	info := e.session.info
	return info.Occupancy(l.Block.Count(), k.Registers, k.Shared+l.Shared).Blocks * int64(info.SMs)
}

// reset is cudaDeviceReset.
func (e *executor) reset(*call) (answer, error) {
	var failures []error
	for start := range e.storages {
		failures = append(failures, e.free(start))
		e.session.dropBlock(start)
	}
	for _, unit := range e.units {
		failures = append(failures, unit.Reset())
	}
	now := max(e.host, e.all)
	e.schedule, e.fault, e.surfaced, e.session.lastError = newSchedule(), success, false, success
	e.host = now
	return answer{news: 1}, errors.Join(failures...)
}
