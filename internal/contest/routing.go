package contest

import (
	"context"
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
