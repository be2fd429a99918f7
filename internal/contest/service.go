package contest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// mostSetAsideListed bounds Service.SetAside.
const mostSetAsideListed = 100

// Line is the queue for one device model, less the house kernels.
type Line struct {
	// Device is zero while the competition has none.
	Device report.Device
	// Waiting includes what is being judged, and Oldest is when the first of those was received.
	Waiting, SetAside int
	Oldest            time.Time

	// These are not the store's. Workers counts those that judge or are about to, and Judging the jobs in their hands.
	Workers, Judging int
	LongestWait      time.Duration
}

// Title names the device.
func (l Line) Title() string {
	if l.Device == (report.Device{}) {
		return "No device yet"
	}
	return l.Device.Name
}

// WaitText words the longest wait, or returns "".
func (l Line) WaitText() string {
	if l.Waiting == 0 {
		return ""
	}
	return l.LongestWait.Round(time.Second).String()
}

// Stalled reports whether submissions wait and nothing will take them.
func (l Line) Stalled() bool { return l.Waiting > l.Judging && l.Workers == 0 }

// Service is the state of the workers and the queue.
type Service struct {
	// Led is false while no server gives out jobs, as for a moment after one has died.
	Led    bool
	Paused string
	// Lines has the competition's own device first.
	Lines []Line
	// Workers have their Host, Driver and Cause only for organisers, as has SetAside its first rows.
	Workers  []job.Worker
	SetAside []Pending
}

// Trouble words what keeps submissions from being judged, or returns "".
func (s Service) Trouble() string {
	if !s.Led {
		return "No server gives out jobs at the moment. Submissions are kept, and wait."
	}
	if i := slices.IndexFunc(s.Lines, Line.Stalled); i >= 0 {
		return noWorkerFor(s.Lines[i].Device) + " " + english.Plural(s.Lines[i].Waiting, "submission waits", "submissions wait") + " for one."
	}
	return ""
}

// Summary words the state in a line.
func (s Service) Summary() string {
	switch {
	case s.Trouble() != "":
		return s.Trouble()
	case !slices.ContainsFunc(s.Lines, func(l Line) bool { return l.Workers+l.Judging > 0 }):
		return "No worker has joined at present. Submissions are kept until one does."
	}
	return "Submissions are being judged."
}

func noWorkerFor(device report.Device) string {
	if device == (report.Device{}) {
		return "There is no device to judge on at present."
	}
	return fmt.Sprintf("There is no device to judge on at present: no worker has %s.", device.Name)
}

// Service returns the workers and the queue, to anyone.
func (c *Contest) Service(ctx context.Context, caller Identity) (Service, error) {
	v, err1 := c.viewOf(ctx, caller)
	lines, err2 := c.store.Lines(ctx)
	if err := errors.Join(err1, err2); err != nil {
		return Service{}, fmt.Errorf("reading the queue: %w", err)
	}
	f := c.workers()
	s := Service{Led: c.Leads() || !f.at.IsZero(), Paused: v.rules.Paused, Workers: slices.Clone(f.workers)}
	if v.rules.Device != (report.Device{}) {
		s.line(v.rules.Device)
	}
	for _, l := range lines {
		if l.Waiting > 0 {
			l.LongestWait = max(0, v.now.Sub(l.Oldest))
		}
		*s.line(l.Device) = l
	}
	for i, w := range s.Workers {
		l := s.line(w.Device)
		if l.Judging += w.Jobs; w.State.Serves() {
			l.Workers++
		}
		if !v.organiser {
			s.Workers[i] = job.Worker{Name: w.Name, Slot: w.Slot, Device: w.Device, State: w.State, Jobs: w.Jobs}
		}
	}
	if !v.organiser {
		return s, nil
	}
	aside, err := c.store.Pending(ctx, SetAside)
	s.SetAside = aside[:min(len(aside), mostSetAsideListed)]
	return s, err
}

// line finds or adds a device's.
func (s *Service) line(device report.Device) *Line {
	i := slices.IndexFunc(s.Lines, func(l Line) bool { return l.Device == device })
	if i < 0 {
		i, s.Lines = len(s.Lines), append(s.Lines, Line{Device: device})
	}
	return &s.Lines[i]
}
