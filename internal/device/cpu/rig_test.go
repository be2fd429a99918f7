package cpu_test

import (
	"encoding/binary"
	"errors"
	"os"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// failer is what testing and rapid have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// rig is a device whose errors end the test.
type rig struct {
	t failer
	*cpu.Device
}

// engines are the ways of running that must give the same results.
var engines = map[string]func(cpu.Config) *cpu.Device{
	"one core": func(cfg cpu.Config) *cpu.Device {
		cfg.Cores = 1
		return cpu.New(cfg)
	},
	"five cores, portable": func(cfg cpu.Config) *cpu.Device {
		cfg.Cores, cfg.Portable = 5, true
		return cpu.New(cfg)
	},
}

func (r rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("%v", err)
	}
}

func (r rig) file(path string) string {
	r.t.Helper()
	text, err := os.ReadFile(path)
	r.check(err)
	return string(text)
}

func (r rig) load(image device.Image) device.Module {
	r.t.Helper()
	module, err := r.Load(image)
	r.check(err)
	return module
}

// buffer allocates 32-bit elements. With contents it is an input.
func (r rig) buffer(name string, contents []uint32, shape ...int64) plan.Address {
	r.t.Helper()
	address, err := r.Alloc(device.Region{Name: name, Shape: shape, ElementBytes: 4, Input: contents != nil})
	r.check(err)
	data, err := binary.Append(nil, binary.LittleEndian, contents)
	r.check(err)
	r.check(r.Write(address, data))
	return address
}

func (r rig) words(address plan.Address, count int) []uint32 {
	r.t.Helper()
	data, words := make([]byte, 4*count), make([]uint32, count)
	r.check(r.Read(data, address))
	_, err := binary.Decode(data, binary.LittleEndian, words)
	r.check(err)
	return words
}

func (r rig) rejection(err error) *report.Rejection {
	r.t.Helper()
	rejection, ok := errors.AsType[*report.Rejection](err)
	if !ok || len(rejection.Findings) != 1 {
		r.t.Fatalf("got %v, want a rejection with one finding", err)
	}
	return rejection
}

func counting(count int) []uint32 {
	words := make([]uint32, count)
	for i := range words {
		words[i] = uint32(i)
	}
	return words
}
