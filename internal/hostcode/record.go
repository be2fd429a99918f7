package hostcode

import (
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/ianlancetaylor/demangle"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// Limits bound one call of a host function. Each tag names the limit's setting.
type Limits struct {
	HostTime time.Duration `env:"WARPCUP_MAX_HOST_TIME"`
	// Steps bounds the launches, memsets and copies together, and also the allocations and tensor maps.
	Steps int `env:"WARPCUP_MAX_STEPS"`
	// DeviceBytes bounds all allocations together, freed or not, since they are made ahead.
	DeviceBytes int64 `env:"WARPCUP_MAX_DEVICE_BYTES"`
	// UploadBytes bounds the copies from the host and the kernels' arguments together.
	UploadBytes int64 `env:"WARPCUP_MAX_UPLOAD_BYTES"`
}

// Function is a host function that is built, and the problem that it is called for.
type Function struct {
	entry.HostFunction
	Code      *Code
	Lines     Lines
	Challenge *challenge.Challenge
	Problem   challenge.Problem
}

// Record is what a call of a host function came to.
type Record struct {
	plan.Recording
	// Failures are the calls that returned an error, as warnings. They may be why a wrong answer is wrong.
	Failures []report.Finding
	// Started says that the process got as far as its first call.
	Started bool
}

// maxFailures is how many failed calls are told.
const maxFailures = 3

var errReturned = errors.New("the host function returned")

// recorder is the backend that executes nothing.
type recorder struct {
	Function
	Record
	limits  Limits
	session *session
	freed   map[int]bool
	// deviceBytes and uploadBytes are what has been spent of those limits.
	deviceBytes, uploadBytes int64
}

// Call answers a host function's process until the function returns. A fault of the function's is a *report.Rejection, or
// ErrHungUp, with which the Record still has the failures. The caller ends the process, at the latest soon after the time limit.
func (f Function) Call(wire io.ReadWriter, info device.Info, limits Limits) (Record, error) {
	r := &recorder{Function: f, limits: limits, freed: map[int]bool{}}
	r.session = newSession(info, r)
	for i, b := range f.Challenge.Buffers {
		place := plan.Place{Name: b.Name, Bytes: b.Type.Bytes() * challenge.Elements(f.Problem.Shapes[i])}
		r.Places = append(r.Places, place)
		r.session.addBlock(&block{name: b.Name, start: plan.StandIn(i), bytes: place.Bytes})
	}
	r.addHandlers()

	err := r.session.serve(wire)
	rejection, rejected := errors.AsType[*report.Rejection](err)
	switch {
	case errors.Is(err, errReturned):
		return r.Record, r.checkLaunched()
	case rejected:
		rejection.Findings = append(rejection.Findings, r.Failures...)
	case errors.Is(err, errGarbled):
		err = report.Rejectf(report.RuntimeError, report.KindHost, 0,
			"%s sent warpcup something that is no CUDA call; leave file descriptor 3 alone, and look for a write past a host array", f.Name)
	}
	return r.Record, err
}

func (r *recorder) addHandlers() {
	handlers := r.session.handlers
	handlers["time limit"] = func(*call) (answer, error) {
		r.Started = true
		return words(r.limits.HostTime.Microseconds()), nil
	}
	handlers["arguments"] = r.arguments
	handlers["tensor map"] = r.tensorMap
	handlers["signal"] = r.signal
	handlers["fork"] = func(*call) (answer, error) { return answer{}, Spawned(r.Name, r.line()) }
	handlers["returned"] = func(*call) (answer, error) { return answer{}, errReturned }
	handlers["lacks"] = func(c *call) (answer, error) {
		name, err := c.read(maxNameBytes)
		if err == nil {
			err = Lacks(string(name), r.line())
		}
		return answer{}, err
	}
	// The plan runs in order on one stream, which meets whatever these ask for. No time passes between events.
	for _, name := range []string{
		"synchronize device", "destroy stream", "synchronize stream", "wait for event",
		"destroy event", "record event", "synchronize event", "between events",
	} {
		handlers[name] = func(*call) (answer, error) { return answer{}, nil }
	}
	var given handles
	create := func(*call) (answer, error) { return words(given.take()), nil }
	handlers["create stream"], handlers["create event"] = create, create
}

func (r *recorder) line() int { return r.Lines.find(r.session.stack).Line }

func (r *recorder) reject(verdict report.Verdict, kind report.Kind, format string, args ...any) error {
	return report.Rejectf(verdict, kind, r.line(), r.Name+" "+format, args...)
}

func (r *recorder) arguments(c *call) (answer, error) {
	data, err := c.read(maxNameBytes)
	if err != nil {
		return answer{}, err
	}
	var types []string
	for mangled := range strings.FieldsFuncSeq(string(data), func(r rune) bool { return r == 0 }) {
		types = append(types, strings.TrimPrefix(demangle.Filter("_ZTS"+mangled, demangle.MaxLength(7)), "typeinfo name for "))
	}
	sizes, err := r.Sizes(types, r.Challenge, r.Problem.Size)
	var values []int64
	for i := range r.Challenge.Buffers {
		values = append(values, int64(plan.StandIn(i)))
	}
	return answer{data: array(append(values, sizes...))}, err
}

func (r *recorder) checkLaunched() error {
	if len(r.Plan.Launches()) > 0 {
		return nil
	}
	if len(r.Failures) > 0 {
		return &report.Rejection{Verdict: report.InvalidEntry, Findings: explain.WithSeverity(r.Failures, report.Error)}
	}
	if len(r.Plan) > 0 {
		return nil
	}
	return report.Rejectf(report.WrongAnswer, report.KindUnwritten, 0,
		"%s launches no kernel, so nothing is written; launch one on the buffers, as in kernel<<<blocks, threads>>>(...)", r.Name)
}

func (r *recorder) refused(failed *refusal) {
	f := report.Warningf(failed.kind, r.line(), "%s", failed)
	if len(r.Failures) < maxFailures && !slices.ContainsFunc(r.Failures, func(other report.Finding) bool { return other.Line == f.Line }) {
		r.Failures = append(r.Failures, f)
	}
}

func (r *recorder) load(*call) (*Code, error) { return r.Code, nil }

func (r *recorder) addPlace(p plan.Place) (plan.Address, error) {
	if most := min(r.limits.Steps, plan.MaxPlaces-len(r.Challenge.Buffers)); len(r.Places)-len(r.Challenge.Buffers) >= most {
		return 0, r.reject(report.InvalidEntry, report.KindHost,
			"uses more than %d allocations, variables and tensor maps (WARPCUP_MAX_STEPS); allocate once, and share the memory out", most)
	}
	r.Places = append(r.Places, p)
	return plan.StandIn(len(r.Places) - 1), nil
}

func (r *recorder) room() int64 { return r.limits.DeviceBytes - r.deviceBytes }

func (r *recorder) alloc(bytes int64) (plan.Address, error) {
	if bytes > r.room() {
		return 0, r.reject(report.InvalidEntry, report.KindHost,
			"allocates %s and the limit is %s (WARPCUP_MAX_DEVICE_BYTES), freed or not; check the size, and use the same memory again",
			humanize.IBytes(uint64(r.deviceBytes+bytes)), humanize.IBytes(uint64(r.limits.DeviceBytes)))
	}
	r.deviceBytes += bytes
	return r.addPlace(plan.Place{Name: "scratch", Bytes: bytes, Scratch: true})
}

func (r *recorder) free(start plan.Address) error {
	place, _, _ := r.Locate(start)
	r.freed[place] = true
	return nil
}

func (r *recorder) variable(code *Code, symbol string) (plan.Address, error) {
	return r.addPlace(plan.Place{Name: readable(symbol), Bytes: code.Variables[symbol], Variable: symbol})
}

func (r *recorder) do(_ *Code, step plan.Step, _ uint64) error {
	if len(r.Plan) >= r.limits.Steps {
		return r.reject(report.InvalidEntry, report.KindLaunch,
			"makes more than %d launches, memsets and copies (WARPCUP_MAX_STEPS); move the loop into the kernel, or give each launch more blocks",
			r.limits.Steps)
	}
	var err error
	switch s := step.(type) {
	case plan.Launch:
		err = r.checkArguments(s)
	case plan.Set:
		err = r.checkWritable(s.To)
	case plan.Copy:
		err = r.checkWritable(s.To)
	case plan.Upload:
		err = r.checkWritable(s.To)
	}
	r.Plan = append(r.Plan, step)
	return err
}

func (r *recorder) checkArguments(l plan.Launch) (err error) {
	for _, arg := range l.Args {
		if err := r.spend(int64(len(arg))); err != nil {
			return err
		}
		r.EachStandIn(arg, func(_ []byte, place int, _ int64) {
			// A struct may carry a stale pointer that the kernel never follows.
			if r.freed[place] && len(arg) == len(plan.Pointer(0)) {
				err = r.reject(report.RuntimeError, report.KindOutOfBounds, "gives %s memory that it has freed; call cudaFree after the last launch",
					readable(l.Kernel))
			}
		})
	}
	return err
}

func (r *recorder) checkWritable(a plan.Area) error {
	if place, _, _ := r.Locate(a.Start); place < len(r.Challenge.Buffers) && r.Challenge.Buffers[place].Role == challenge.Input {
		return r.reject(report.WrongAnswer, report.KindInputModified,
			"writes to the input %s, which must stay as it is; work on a copy in memory from cudaMalloc", r.Challenge.Buffers[place].Name)
	}
	return nil
}

func (r *recorder) spend(bytes int64) error {
	if r.uploadBytes += bytes; r.uploadBytes > r.limits.UploadBytes {
		return r.reject(report.InvalidEntry, report.KindHost,
			"sends more than %s to the device (WARPCUP_MAX_UPLOAD_BYTES); have a kernel or cudaMemset make that data",
			humanize.IBytes(uint64(r.limits.UploadBytes)))
	}
	return nil
}

func (r *recorder) upload(to plan.Area, from *call, stream uint64) error {
	if err := r.spend(from.data.N); err != nil {
		return err
	}
	data, err := from.read(from.data.N)
	if err != nil {
		return err
	}
	return r.do(nil, plan.Upload{To: to, Data: data}, stream)
}

func (r *recorder) download(from plan.Area, _ uint64) ([]byte, error) {
	place, _, _ := r.Locate(from.Start)
	return nil, r.reject(report.InvalidEntry, report.KindHost, "copies %s to the host; %s", r.Places[place].Name, belongsInKernels)
}
