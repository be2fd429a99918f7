package cuda

import (
	"fmt"
	"reflect"
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
)

// The driver's handles.
type (
	ordinal  int32
	context  uintptr
	stream   uintptr
	event    uintptr
	handle   uintptr
	function uintptr
	linker   uintptr
)

// driver is the part of the driver API in use. Each field is bound to the symbol in its tag.
type driver struct {
	Init             func(flags uint32) status                                `c:"cuInit"`
	DriverVersion    func(version *int32) status                              `c:"cuDriverGetVersion"`
	ErrorName        func(s status, name **byte) status                       `c:"cuGetErrorName"`
	ErrorString      func(s status, text **byte) status                       `c:"cuGetErrorString"`
	DeviceCount      func(count *int32) status                                `c:"cuDeviceGetCount"`
	DeviceName       func(name []byte, length int32, d ordinal) status        `c:"cuDeviceGetName"`
	DeviceAttribute  func(value *int32, a device.Attribute, d ordinal) status `c:"cuDeviceGetAttribute"`
	DeviceMemory     func(bytes *int64, d ordinal) status                     `c:"cuDeviceTotalMem_v2"`
	DeviceUUID       func(uuid *[16]byte, d ordinal) status                   `c:"cuDeviceGetUuid"`
	DeviceBus        func(id []byte, length int32, d ordinal) status          `c:"cuDeviceGetPCIBusId"`
	RetainContext    func(c *context, d ordinal) status                       `c:"cuDevicePrimaryCtxRetain"`
	ResetContext     func(d ordinal) status                                   `c:"cuDevicePrimaryCtxReset_v2"`
	SetContext       func(c context) status                                   `c:"cuCtxSetCurrent"`
	Synchronize      func() status                                            `c:"cuCtxSynchronize"`
	StartProfiler    func() status                                            `c:"cuProfilerStart"`
	ResetPersistence func() status                                            `c:"cuCtxResetPersistingL2Cache"`

	Alloc         func(a *plan.Address, bytes int64) status                          `c:"cuMemAlloc_v2"`
	MemoryLeft    func(free, total *int64) status                                    `c:"cuMemGetInfo_v2"`
	Free          func(a plan.Address) status                                        `c:"cuMemFree_v2"`
	AllocHost     func(g **gate, bytes uintptr, flags uint32) status                 `c:"cuMemHostAlloc"`
	HostOnDevice  func(a *plan.Address, g *gate, flags uint32) status                `c:"cuMemHostGetDevicePointer_v2"`
	CopyToDevice  func(dst plan.Address, src []byte, bytes int, s stream) status     `c:"cuMemcpyHtoDAsync_v2"`
	CopyToHost    func(dst []byte, src plan.Address, bytes int, s stream) status     `c:"cuMemcpyDtoHAsync_v2"`
	Fill          func(dst plan.Address, value uint32, words int64, s stream) status `c:"cuMemsetD32Async"`
	CreateStream  func(s *stream, flags uint32) status                               `c:"cuStreamCreate"`
	CreateEvent   func(e *event, flags uint32) status                                `c:"cuEventCreate"`
	RecordEvent   func(e event, s stream) status                                     `c:"cuEventRecord"`
	QueryStream   func(s stream) status                                              `c:"cuStreamQuery"`
	BetweenEvents func(milliseconds *float32, start, stop event) status              `c:"cuEventElapsedTime"`

	CreateLinker func(options uint32, keys []int32, values []uintptr, l *linker) status `c:"cuLinkCreate_v2"`
	AddToLinker  func(l linker, kind int32, data string, bytes int, name string,
		options uint32, keys, values uintptr) status `c:"cuLinkAddData_v2"`
	Link          func(l linker, cubin **byte, bytes *int) status `c:"cuLinkComplete"`
	DestroyLinker func(l linker) status                           `c:"cuLinkDestroy"`

	LoadModule   func(m *handle, image []byte) status                              `c:"cuModuleLoadData"`
	UnloadModule func(m handle) status                                             `c:"cuModuleUnload"`
	GetFunction  func(f *function, m handle, name string) status                   `c:"cuModuleGetFunction"`
	GetAttribute func(value *int32, attribute int32, f function) status            `c:"cuFuncGetAttribute"`
	SetAttribute func(f function, attribute, value int32) status                   `c:"cuFuncSetAttribute"`
	GetVariable  func(a *plan.Address, bytes *int64, m handle, name string) status `c:"cuModuleGetGlobal_v2"`

	Launch func(c *launchConfig, f function, args []unsafe.Pointer, extra uintptr) status `c:"cuLaunchKernelEx"`

	AllocStage func(p **byte, bytes int, flags uint32) status                                      `c:"cuMemHostAlloc"`
	FreeStage  func(p *byte) status                                                                `c:"cuMemFreeHost"`
	CopyRun    func(dst, src plan.Address, bytes int64, s stream) status                           `c:"cuMemcpyAsync"`
	CopyRows   func(c *rowCopy, s stream) status                                                   `c:"cuMemcpy2DAsync_v2"`
	SetRun     func(dst plan.Address, value byte, bytes int64, s stream) status                    `c:"cuMemsetD8Async"`
	SetRows    func(dst plan.Address, pitch int64, value byte, width, rows int64, s stream) status `c:"cuMemsetD2D8Async"`

	EncodeTiled func(into *byte, element, rank uint32, start plan.Address, extents, strides []uint64, box, steps []uint32,
		interleave, swizzle, promotion, fill uint32) status `c:"cuTensorMapEncodeTiled"`
}

// cu is usable once loadDriver has succeeded.
var cu driver

var openDriver = sync.OnceValues(func() (uintptr, error) {
	// The loader keeps its error with the thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return purego.Dlopen("libcuda.so.1", purego.RTLD_LAZY)
})

var loadDriver = sync.OnceValue(func() error {
	library, err := openDriver()
	if err != nil {
		return fmt.Errorf("%w: no NVIDIA driver is installed (%w)", ErrNoGPU, err)
	}
	if err := bind(&cu, library); err != nil {
		return fmt.Errorf("%w: it is too old, and must be 525 or newer (%w)", ErrDriver, err)
	}
	switch s := cu.Init(0); s {
	case 0:
		return nil
	case statusNoDevice:
		return fmt.Errorf("%w: %s", ErrNoGPU, s)
	default:
		return fmt.Errorf("%w: %s", ErrDriver, s)
	}
})

// bind points each field of a struct of functions at the symbol in its tag.
func bind[T any](functions *T, library uintptr) error {
	for field, value := range reflect.ValueOf(functions).Elem().Fields() {
		symbol, err := purego.Dlsym(library, field.Tag.Get("c"))
		if err != nil {
			return err
		}
		purego.RegisterFunc(value.Addr().Interface(), symbol)
	}
	return nil
}
