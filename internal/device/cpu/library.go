package cpu

import (
	"errors"
	"fmt"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
)

// routines are those of cuBLAS that the device stands in for.
var routines = map[string]device.Product{
	"sgemm": {ElementBytes: wordBytes}, "sgemm_tf32": {ElementBytes: wordBytes, TF32: true}, "dgemm": {ElementBytes: 2 * wordBytes},
}

// library computes cuBLAS's products on the host, and models their time.
type library struct {
	device.Routines
	device *Device
}

// Library stands in for cuBLAS, and for no other.
func (d *Device) Library(name string) (device.Module, error) {
	if name != "cuBLAS" {
		return nil, device.ErrNoLibrary
	}
	return library{device: d}, nil
}

func (l library) Run(p plan.Plan) error {
	_, err := l.Time(p)
	return err
}

func (l library) Time(p plan.Plan) (timing device.Timing, err error) {
	for _, launch := range p.Launches() {
		g, known := routines[launch.Kernel]
		if !known {
			return timing, fmt.Errorf("%w: the CPU device does not stand in for %s", device.ErrNoLibrary, launch.Kernel)
		}
		var a, b, c plan.Address
		a, b, c, g.M, g.N, g.K = device.ProductArguments(launch.Args)
		columns := func(start plan.Address, rows, count int64) plan.Area {
			return plan.Area{Start: start, Width: rows * g.ElementBytes, Rows: count, Pitch: rows * g.ElementBytes}
		}
		g.A, g.B, g.C, g.Alpha = columns(a, g.M, g.K), columns(b, g.K, g.N), columns(c, g.M, g.N), 1
		us, failure := l.device.multiply(g)
		timing.US, err = timing.US+us, errors.Join(err, failure)
	}
	return timing, err
}

func (library) Close() error { return nil }
