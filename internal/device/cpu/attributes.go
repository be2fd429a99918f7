package cpu

import (
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu/model"
)

// attributes are an H100's, without the textures, surfaces and clusters that this device lacks.
var attributes = device.Attributes{
	device.ThreadsPerBlock:   maxLanes,
	device.BlockX:            int32(limits.Block[0]),
	device.BlockX + 1:        int32(limits.Block[1]),
	device.BlockX + 2:        int32(limits.Block[2]),
	device.GridX:             int32(limits.Grid[0]),
	device.GridX + 1:         int32(limits.Grid[1]),
	device.GridX + 2:         int32(limits.Grid[2]),
	device.SharedPerBlock:    48 << 10,
	device.RegistersPerBlock: 64 << 10,
	device.ClockKHz:          model.ClockMHz * 1000,
	device.Multiprocessors:   model.Multiprocessors,
	device.MemoryClockKHz:    2_619_000,
	device.BusBits:           5120,
	device.L2Bytes:           model.L2Bytes,
	device.Major:             9,
	device.SharedOptIn:       int32(limits.SharedPerBlock),

	device.ThreadsPerMultiprocessor:   model.ResidentWarps * warpLanes,
	device.SharedPerMultiprocessor:    model.ResidentShared,
	device.RegistersPerMultiprocessor: 64 << 10,
	device.SinglePerDouble:            2,
	device.BlocksPerMultiprocessor:    model.ResidentBlocks,
	device.ReservedShared:             model.ReservedShared,

	9:   constantBytes,
	10:  warpLanes,
	11:  1<<31 - 1, // the largest pitch
	14:  512,       // texture alignment
	15:  1,         // copies overlap kernels
	19:  1,         // host memory can be mapped
	31:  1,         // concurrent kernels
	32:  1,         // ECC
	40:  3,         // copy engines
	41:  1,         // unified addressing
	51:  32,        // pitch alignment
	78:  1,         // stream priorities
	79:  1,         // L1 holds global memory
	80:  1,         // and local memory
	83:  1,         // managed memory
	89:  1,         // concurrent managed access
	90:  1,         // preemption
	95:  1,         // cooperative launches
	115: 1,         // memory pools
}
