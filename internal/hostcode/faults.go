package hostcode

import (
	"fmt"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/report"
)

const belongsInKernels = "a host function only launches, and never sees device memory, so that work belongs in a kernel"

// Overdue is the rejection of a function that does not return.
func Overdue(function string, line int, limit time.Duration) error {
	return report.Rejectf(report.TimeLimit, report.KindHost, line,
		"%s ran on the host for longer than the limit of %s (WARPCUP_MAX_HOST_TIME); look for a loop that never ends, "+
			"or one that waits for a kernel: none runs before %[1]s returns", function, limit)
}

// Spawned is the rejection of a function that forks.
func Spawned(function string, line int) error {
	return report.Rejectf(report.RuntimeError, report.KindHost, line,
		"%s starts a process or a thread, which a host function may not; launch all kernels from the function itself", function)
}

// vendorCall matches the start of a vendor library's functions.
var vendorCall = regexp.MustCompile(`^(?:cu(blas|dnn|fft|sparse|solver|rand|tensor))[A-Z]`)

var cudaCall = regexp.MustCompile(`^(?:__)?cu(?:da)?[A-Z]`)

// Lacks is the rejection of a call that the library does not have, or nil if it is not CUDA's or a vendor library's.
func Lacks(name string, line int) error {
	name = fmt.Sprintf("%.80s", name)
	if library := vendorCall.FindStringSubmatch(name); library != nil {
		return report.Rejectf(report.InvalidEntry, report.KindLibrary, line,
			"the entry calls cu%s (%s), and the work must be done by its own kernels; the vendor's time is shown beside yours",
			strings.ToUpper(library[1]), name)
	}
	if name == "__cudaRegisterManagedVar" {
		return report.Rejectf(report.InvalidEntry, report.KindUnsupported, line,
			"a host function cannot have a __managed__ variable, since it never sees device memory; make it __device__")
	}
	if !cudaCall.MatchString(name) {
		return nil
	}
	return report.Rejectf(report.InvalidEntry, report.KindUnsupported, line,
		"a host function cannot call %s; it can allocate, set and copy memory, ask about the device, and launch kernels", name)
}

var crashes = map[syscall.Signal]string{
	syscall.SIGSEGV: "a segmentation fault; look for a bad pointer, an index past a host array, or recursion with no end",
	syscall.SIGBUS:  "a bus error; look for a bad pointer",
	syscall.SIGFPE:  "a division by zero; check what it divides by at the smallest sizes",
	syscall.SIGILL:  "an illegal instruction; look for a function that lacks its return",
	syscall.SIGTRAP: "a trap",
	syscall.SIGABRT: "an abort, as after a failed assert, an exception that nothing caught, " +
		"or too much memory (WARPCUP_MAX_HOST_BYTES); its output says which",
}

// Crashed is the rejection of a function that a signal ended, or nil if the signal is none that code brings on itself.
func Crashed(function string, line int, signal syscall.Signal) error {
	if crashes[signal] == "" {
		return nil
	}
	return report.Rejectf(report.RuntimeError, report.KindHost, line, "%s crashed on the host with %s", function, crashes[signal])
}

// Exited is the rejection of a function that ends its process, as macros that check for errors do.
func Exited(function string, status int, failures []report.Finding) error {
	exit := report.Errorf(report.KindHost, 0,
		"%s ended its process with status %d, and did not return; its output may say why", function, status)
	return &report.Rejection{Verdict: report.RuntimeError, Findings: append(explain.WithSeverity(failures, report.Error), exit)}
}

// signal takes the signal, whether it is for an address that no process has, and the registers, one of which holds that address.
func (r *recorder) signal(c *call) (answer, error) {
	const mostRegisterBytes = 8 << 10
	registers, err := c.read(mostRegisterBytes)
	if err != nil {
		return answer{}, err
	}
	signal, noSuchAddress := syscall.Signal(c.int32(0)), c.Words[1] != 0
	if signal == syscall.SIGALRM {
		return answer{}, Overdue(r.Name, r.line(), r.limits.HostTime)
	}
	held := false
	r.EachStandIn(registers, func([]byte, int, int64) { held = true })
	if held && noSuchAddress {
		return answer{}, r.reject(report.InvalidEntry, report.KindHost, "reads or writes device memory on the host; %s", belongsInKernels)
	}
	if err := Crashed(r.Name, r.line(), signal); err != nil {
		return answer{}, err
	}
	return answer{}, errGarbled
}
