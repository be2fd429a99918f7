package hostcode

import (
	"github.com/dustin/go-humanize"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// memoryTypes are the values of cudaMemoryType. Memory that the runtime does not know has 0.
var memoryTypes = map[device.Storage]uint64{device.Pinned: 1, device.OnDevice: 2, device.Managed: 3}

func (e *executor) room() int64 { return e.Device.Room() }

func (e *executor) alloc(bytes int64) (plan.Address, error) {
	return e.allocate(device.OnDevice, bytes)
}

func (e *executor) allocate(storage device.Storage, bytes int64) (plan.Address, error) {
	start, ok := e.Device.Allocate(storage, bytes)
	if !ok {
		return 0, refuse(memoryAllocation, report.KindHost, string(storage), "it asks for %s, and the CPU device has %s left of its %s",
			humanize.IBytes(uint64(bytes)), humanize.IBytes(uint64(e.room())), humanize.IBytes(uint64(e.session.info.MemoryBytes)))
	}
	e.storages[start] = storage
	return start, nil
}

func (e *executor) free(start plan.Address) error {
	delete(e.storages, start)
	return e.Device.Free(start)
}

// storageAt returns the kind of memory that an address is in, or "" for the host's own.
func (e *executor) storageAt(a plan.Address) device.Storage {
	b := e.session.blockAt(a)
	if b == nil {
		return ""
	}
	if storage, allocated := e.storages[b.start]; allocated {
		return storage
	}
	return device.OnDevice
}

// mallocShared takes the bytes, and whether they are managed and not pinned.
func (e *executor) mallocShared(c *call) (answer, error) {
	bytes, storage := c.count(0), device.Pinned
	if c.Words[1] != 0 {
		storage = device.Managed
	}
	if bytes == 0 {
		return answer{}, nil
	}
	start, err := e.allocate(storage, bytes)
	if err == nil {
		e.session.addBlock(&block{name: "its allocation", start: start, bytes: bytes, allocated: storage == device.Managed})
	}
	return words(start), err
}

func (e *executor) freePinned(c *call) (answer, error) {
	start := c.address(0)
	if start == 0 {
		return answer{}, nil
	}
	if e.storages[start] != device.Pinned {
		return answer{}, refuse(invalidValue, report.KindHost, "cudaFreeHost", "its pointer is not one from cudaMallocHost, or was freed before")
	}
	e.session.dropBlock(start)
	return answer{}, e.free(start)
}

func (e *executor) pointer(c *call) (answer, error) {
	return words(memoryTypes[e.storageAt(c.address(0))]), nil
}

// managedVariable answers with a registered variable's address, by which the program names it from then on.
func (e *executor) managedVariable(c *call) (answer, error) {
	a, err := e.session.symbol(c)
	if err == nil {
		e.session.variables[a.words[0]] = e.session.variables[c.Words[0]]
	}
	return a, err
}
