// Package serial lets the judge check a challenge's plain loop on one core of the host, as if it were a kernel.
// The loop runs in a process of its own, linked with Harness, and is timed there.
package serial

import (
	_ "embed" // for the harness
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// Harness is the C++ source of the process's main function.
//
//go:embed harness/main.cpp
var Harness string

// Module is the loop, for one call of Time.
type Module struct {
	device.Routines
	// Device holds the buffers, and Wire leads to the process.
	Device    device.Device
	Wire      io.ReadWriter
	Challenge *challenge.Challenge
	Problem   challenge.Problem
	// Answered is called when the loop has ended.
	Answered func()
	// Samples gets each run's time in microseconds.
	Samples []float64
}

// Time runs the loop on the buffers that the plan's one launch points to, and returns its first time.
func (m *Module) Time(p plan.Plan) (device.Timing, error) {
	header := []int64{int64(len(m.Challenge.Buffers)), int64(len(m.Problem.Size))}
	for i, b := range m.Challenge.Buffers {
		header = append(header, m.bytes(i), map[challenge.Role]int64{challenge.Input: 1}[b.Role])
	}
	for _, extent := range m.Problem.Size {
		header = append(header, extent.Value)
	}
	buffers := p.Launches()[0].Args
	err := binary.Write(m.Wire, binary.LittleEndian, header)
	if err == nil {
		err = m.each(challenge.Input, buffers, func(at plan.Address, data []byte) error {
			if err := m.Device.Read(data, at); err != nil {
				return err
			}
			_, err := m.Wire.Write(data)
			return err
		})
	}
	if err == nil {
		err = m.readSamples()
	}
	if err == nil {
		m.Answered()
		err = m.each(challenge.Output, buffers, func(at plan.Address, data []byte) error {
			_, err := io.ReadFull(m.Wire, data)
			return errors.Join(err, m.Device.Write(at, data))
		})
	}
	if err != nil {
		return device.Timing{}, fmt.Errorf("running %s: %w", challenge.SerialFile, err)
	}
	return device.Timing{US: m.Samples[0]}, nil
}

func (m *Module) bytes(buffer int) int64 {
	return m.Challenge.Buffers[buffer].Type.Bytes() * challenge.Elements(m.Problem.Shapes[buffer])
}

func (m *Module) each(role challenge.Role, buffers []plan.Arg, move func(plan.Address, []byte) error) error {
	for i, b := range m.Challenge.Buffers {
		if b.Role != role {
			continue
		}
		if err := move(plan.Address(buffers[i].Uint()), make([]byte, m.bytes(i))); err != nil {
			return err
		}
	}
	return nil
}

func (m *Module) readSamples() error {
	var count int64
	if err := binary.Read(m.Wire, binary.LittleEndian, &count); err != nil {
		return err
	}
	if count < 1 || count > report.MaxSamples {
		return fmt.Errorf("it claims %d samples", count)
	}
	m.Samples = make([]float64, count)
	return binary.Read(m.Wire, binary.LittleEndian, m.Samples)
}

// Run fails, since only a timed run has a use.
func (m *Module) Run(plan.Plan) error { return errors.ErrUnsupported }

// Close does nothing.
func (m *Module) Close() error { return nil }
