package contest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/report"
)

// deviceFor is the one rule for which model judges an entry: its round's, until that has its winners, and else the competition's.
func (r *rules) deviceFor(challenge string, received time.Time) report.Device {
	if round := r.roundAt(challenge, received); round != nil && round.Winners == nil {
		return round.Device
	}
	return r.Device
}

// devicesInUse returns all that deviceFor can.
func (r *rules) devicesInUse() []report.Device {
	used := []report.Device{r.Device}
	for _, round := range r.rounds {
		if round.Winners == nil && !slices.Contains(used, round.Device) {
			used = append(used, round.Device)
		}
	}
	return used
}

// countsOn reports whether a challenge needs a board on a device.
func (r *rules) countsOn(challenge string, device report.Device) bool {
	return device == r.Device || slices.ContainsFunc(r.rounds, func(round Round) bool {
		return round.Winners == nil && round.Device == device && round.holds(challenge)
	})
}

// Devices returns those that a round may name, the competition's own first.
func (c *Contest) Devices(ctx context.Context) ([]report.Device, error) {
	r, err1 := c.presentRules(ctx)
	used, err2 := c.store.Devices(ctx)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	for _, round := range r.rounds {
		used = append(used, round.Device)
	}
	var devices []report.Device
	for _, d := range slices.Concat([]report.Device{r.Device}, used, r.Joined) {
		if d != (report.Device{}) && !slices.Contains(devices, d) {
			devices = append(devices, d)
		}
	}
	return devices, nil
}

// SetDevice chooses, by a part of its name, the model that judges outside rounds, whatever the server's own is. None undoes the choice.
func (c *Contest) SetDevice(ctx context.Context, caller Identity, name string) error {
	return c.organise(ctx, caller, "set device", noReason, func(v *view, tx Tx) (string, error) {
		if strings.EqualFold(strings.TrimSpace(name), None) {
			return None, editSettings(ctx, tx, func(s *Settings) { s.DeviceChosen = false })
		}
		known, err := v.Devices(ctx)
		if err != nil {
			return "", err
		}
		device, err := findDevice(known, name)
		if err != nil {
			return "", err
		}
		return device.Name, editSettings(ctx, tx, func(s *Settings) { s.Device, s.DeviceChosen = device, true })
	})
}
