package hostcode

import (
	"fmt"

	"github.com/warpcup/warpcup/internal/report"
)

// errorCode is a cudaError_t.
type errorCode int32

// The errors that a session gives.
const (
	success                errorCode = 0
	invalidValue           errorCode = 1
	memoryAllocation       errorCode = 2
	invalidConfiguration   errorCode = 9
	invalidPitch           errorCode = 12
	invalidSymbol          errorCode = 13
	invalidMemcpyDirection errorCode = 21
	missingConfiguration   errorCode = 52
	invalidDeviceFunction  errorCode = 98
	invalidDevice          errorCode = 101
	invalidHandle          errorCode = 400
	illegalAddress         errorCode = 700
	outOfResources         errorCode = 701
	launchTimeout          errorCode = 702
	failedAssert           errorCode = 710
	misalignedAddress      errorCode = 716
	launchFailure          errorCode = 719
	cooperativeTooLarge    errorCode = 720
	invalidClusterSize     errorCode = 912
)

type wording struct{ name, text string }

// wordings are CUDA's own, since programs print and compare them.
var wordings = map[errorCode]wording{
	success:                {"cudaSuccess", "no error"},
	invalidValue:           {"cudaErrorInvalidValue", "invalid argument"},
	memoryAllocation:       {"cudaErrorMemoryAllocation", "out of memory"},
	invalidConfiguration:   {"cudaErrorInvalidConfiguration", "invalid configuration argument"},
	invalidPitch:           {"cudaErrorInvalidPitchValue", "invalid pitch argument"},
	invalidSymbol:          {"cudaErrorInvalidSymbol", "invalid device symbol"},
	invalidMemcpyDirection: {"cudaErrorInvalidMemcpyDirection", "invalid copy direction for memcpy"},
	missingConfiguration:   {"cudaErrorMissingConfiguration", "__global__ function call is not configured"},
	invalidDeviceFunction:  {"cudaErrorInvalidDeviceFunction", "invalid device function"},
	invalidDevice:          {"cudaErrorInvalidDevice", "invalid device ordinal"},
	invalidHandle:          {"cudaErrorInvalidResourceHandle", "invalid resource handle"},
	illegalAddress:         {"cudaErrorIllegalAddress", "an illegal memory access was encountered"},
	launchTimeout:          {"cudaErrorLaunchTimeout", "the launch timed out and was terminated"},
	failedAssert:           {"cudaErrorAssert", "device-side assert triggered"},
	misalignedAddress:      {"cudaErrorMisalignedAddress", "misaligned address"},
	launchFailure:          {"cudaErrorLaunchFailure", "unspecified launch failure"},
	cooperativeTooLarge:    {"cudaErrorCooperativeLaunchTooLarge", "too many blocks in cooperative launch"},
	outOfResources:         {"cudaErrorLaunchOutOfResources", "too many resources requested for launch"},
	invalidClusterSize:     {"cudaErrorInvalidClusterSize", "a kernel launch error has occurred due to cluster misconfiguration"},

	// A session gives none of these, but programs name them.
	3:   {"cudaErrorInitializationError", "initialization error"},
	17:  {"cudaErrorInvalidDevicePointer", "invalid device pointer"},
	35:  {"cudaErrorInsufficientDriver", "CUDA driver version is insufficient for CUDA runtime version"},
	100: {"cudaErrorNoDevice", "no CUDA-capable device is detected"},
	600: {"cudaErrorNotReady", "device not ready"},
	801: {"cudaErrorNotSupported", "operation not supported"},
	999: {"cudaErrorUnknown", "unknown error"},
}

func (e errorCode) wording() wording {
	if w, known := wordings[e]; known {
		return w
	}
	return wording{"unrecognized error code", "unrecognized error code"}
}

// refusal is a call that fails as it would under CUDA. The code gets the error, and may go on.
type refusal struct {
	code errorCode
	kind report.Kind
	// what is the call, as "the launch of scan", and why is the cause and its cure.
	what, why string
	// driver marks a call of the driver's, which leaves the runtime's last error alone.
	driver bool
}

func refuse(code errorCode, kind report.Kind, what, format string, args ...any) *refusal {
	return &refusal{code: code, kind: kind, what: what, why: fmt.Sprintf(format, args...)}
}

func (r *refusal) Error() string {
	message := fmt.Sprintf("%s failed with %s", r.what, r.code.wording().name)
	if r.why != "" {
		message += ": " + r.why
	}
	return message
}
