package cuda

import (
	"cmp"
	"fmt"

	"golang.org/x/sys/unix"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// List describes the machine's GPUs, without making a context on any.
func List() ([]device.Info, error) {
	if err := loadDriver(); err != nil {
		return nil, err
	}
	var count int32
	if err := cu.DeviceCount(&count).err("counting GPUs"); err != nil {
		return nil, err
	}
	if count == 0 {
		return nil, fmt.Errorf("%w: the driver sees none", ErrNoGPU)
	}
	infos := make([]device.Info, count)
	for i := range infos {
		var err error
		if infos[i], err = describe(ordinal(i)); err != nil {
			return nil, err
		}
	}
	return infos, nil
}

func describe(d ordinal) (device.Info, error) {
	var version int32
	var memory int64
	var uuid [16]byte
	name, bus := make([]byte, 256), make([]byte, 32)
	failure := cmp.Or(cu.DriverVersion(&version), cu.DeviceMemory(&memory, d), cu.DeviceName(name, int32(len(name)), d),
		cu.DeviceUUID(&uuid, d), cu.DeviceBus(bus, int32(len(bus)), d))
	var attributes device.Attributes
	for i := range attributes {
		_ = cu.DeviceAttribute(&attributes[i], device.Attribute(i), d)
	}
	get := func(a device.Attribute) int64 { return int64(attributes[a]) }
	axes := func(x device.Attribute) plan.Dim3 { return plan.Dim3{get(x), get(x + 1), get(x + 2)} }

	const transfersPerClock = 2
	info := device.Info{
		Device:            report.Device{Kind: report.GPU, Name: unix.ByteSliceToString(name)},
		Index:             int(d),
		ComputeCapability: device.Capability{Major: int(get(device.Major)), Minor: int(get(device.Minor))},
		SMs:               int(get(device.Multiprocessors)),
		ClockMHz:          int(get(device.ClockKHz) / 1000),
		MemoryBytes:       memory,
		BandwidthGBs:      float64(transfersPerClock*get(device.MemoryClockKHz)*get(device.BusBits)/8) / 1e6,
		L2Bytes:           get(device.L2Bytes),
		DriverCUDA:        int(version),
		DriverRelease:     driverRelease(),
		UUID:              fmt.Sprintf("GPU-%x-%x-%x-%x-%x", uuid[:4], uuid[4:6], uuid[6:8], uuid[8:10], uuid[10:]),
		Node:              nodeOn(unix.ByteSliceToString(bus)),
		Attributes:        attributes,
		Limits: plan.Limits{
			ThreadsPerBlock: get(device.ThreadsPerBlock),
			Block:           axes(device.BlockX),
			Grid:            axes(device.GridX),
			SharedPerBlock:  get(device.SharedOptIn),
		},
	}
	return info, failure.err(fmt.Sprintf("describing GPU %d", d))
}
