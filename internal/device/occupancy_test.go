package device_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

func TestOccupancyIsThatOfCUDAsCalculator(t *testing.T) {
	calculator := filepath.Join(t.TempDir(), "occupancy")
	build := exec.Command("g++", "-I", toolkittest.Need(t).Include[0], "testdata/occupancy.cpp", "-o", calculator)
	if log, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, log)
	}
	cases, err := exec.Command(calculator).Output()
	if err != nil || len(cases) == 0 {
		t.Fatal("the calculator gives no cases:", err)
	}
	for line := range strings.Lines(string(cases)) {
		var info device.Info
		var registers, shared, bound, fullest, blocks int64
		a := &info.Attributes
		a[device.RegistersPerMultiprocessor], info.Limits.ThreadsPerBlock = 65536, 1024
		_, err := fmt.Sscan(line, &info.ComputeCapability.Major, &a[device.ThreadsPerMultiprocessor], &a[device.BlocksPerMultiprocessor],
			&a[device.SharedPerMultiprocessor], &a[device.ReservedShared], &registers, &shared, &bound, &fullest, &blocks)
		if got, o := info.FullestBlock(registers, shared, bound), info.Occupancy(96, registers, shared); got != fullest || o.Blocks != blocks {
			t.Errorf("%s gives a block of %d and %+v, %v", line, got, o, err)
		}
	}
}
