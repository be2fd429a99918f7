package contest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/report"
)

// Settings are what organisers have decided while the competition runs. They are stored as JSON.
type Settings struct {
	// Paused is why intake is paused, or "".
	Paused  string          `json:"paused,omitempty"`
	Discord DiscordSettings `json:"discord,omitzero"`
	// Register is the command that an organiser has named for the trusted host, or "".
	Register string `json:"register,omitempty"`

	// Device judges outside rounds. Unless an organiser has chosen it, it is the server's own, or else the first worker's.
	Device       report.Device `json:"device,omitzero"`
	DeviceChosen bool          `json:"device_chosen,omitempty"`
	// Joined are the models that workers have brought.
	Joined     []report.Device `json:"joined,omitempty"`
	Yardsticks []Yardstick     `json:"yardsticks,omitempty"`
	// CatalogRevision rises when a challenge is added or removed.
	CatalogRevision int64 `json:"catalog_revision,omitempty"`

	// These are of the server's last start, for commands that run beside it. OwnRegister is the command that it serves itself.
	SiteURL     string `json:"site_url,omitempty"`
	OwnRegister string `json:"own_register,omitempty"`
}

// RegisterCommand is what an unverified user is told to run, or "" if there is no trusted host.
func (s Settings) RegisterCommand() string { return cmp.Or(s.Register, s.OwnRegister) }

// DiscordSettings hold Discord's ids, each "" until it is chosen.
type DiscordSettings struct {
	// Server is the one whose managers are organisers, and whose roles count.
	Server string `json:"server,omitempty"`
	// Role verifies those who hold it.
	Role     string `json:"role,omitempty"`
	RoleName string `json:"role_name,omitempty"`
	// Channel takes the announcements.
	Channel string `json:"channel,omitempty"`
}

func (d DiscordSettings) verifies(roles []string) bool {
	return d.Role != "" && slices.Contains(roles, d.Role)
}

// Settings returns the present ones.
func (c *Contest) Settings(ctx context.Context) (Settings, error) {
	r, err := c.presentRules(ctx)
	if err != nil {
		return Settings{}, err
	}
	return r.Settings, nil
}

func editSettings(ctx context.Context, tx Tx, edit func(*Settings)) error {
	s, err := tx.Settings(ctx)
	if err != nil {
		return err
	}
	edit(&s)
	return tx.SaveSettings(ctx, s)
}

// noteStart keeps the last device while the server has none.
func (c *Contest) noteStart(ctx context.Context) error {
	return c.change(ctx, func(tx Tx) error {
		return editSettings(ctx, tx, func(s *Settings) {
			if s.SiteURL, s.OwnRegister = c.cfg.SiteURL, c.cfg.Register; !s.DeviceChosen {
				s.Device = cmp.Or(c.cfg.Device, s.Device)
			}
		})
	})
}

// Pause stops intake for all but organisers. What waits is still judged.
func (c *Contest) Pause(ctx context.Context, caller Identity, reason string) error {
	return c.organise(ctx, caller, "pause", reason, func(_ *view, tx Tx) (string, error) {
		why, err := reasonFor(reason)
		return "intake", errors.Join(err, editSettings(ctx, tx, func(s *Settings) { s.Paused = why }))
	})
}

// Resume undoes Pause.
func (c *Contest) Resume(ctx context.Context, caller Identity, reason string) error {
	return c.organise(ctx, caller, "resume", orNone(reason), func(_ *view, tx Tx) (string, error) {
		return "intake", editSettings(ctx, tx, func(s *Settings) { s.Paused = "" })
	})
}

// SetRegister names the command that unverified users are told to run on the trusted host, in place of the server's own.
func (c *Contest) SetRegister(ctx context.Context, caller Identity, command string) error {
	return c.organise(ctx, caller, "set register", noReason, func(_ *view, tx Tx) (string, error) {
		command, err := line("the command", command, MaxReasonLength)
		return cmp.Or(command, None), errors.Join(err, editSettings(ctx, tx, func(s *Settings) { s.Register = command }))
	})
}

// SetDiscord changes the Discord settings. Another role ends the verifications that the earlier one gave.
func (c *Contest) SetDiscord(ctx context.Context, caller Identity, edit func(*DiscordSettings)) error {
	return c.organise(ctx, caller, "set Discord", noReason, func(_ *view, tx Tx) (string, error) {
		var before, d DiscordSettings
		err := editSettings(ctx, tx, func(s *Settings) {
			before = s.Discord
			edit(&s.Discord)
			d = s.Discord
		})
		if err == nil && d.Role != before.Role {
			err = forgetRole(ctx, tx)
		}
		return fmt.Sprintf("server %s, role %s, channel %s", cmp.Or(d.Server, None), cmp.Or(d.Role, None), cmp.Or(d.Channel, None)), err
	})
}

func forgetRole(ctx context.Context, tx Tx) error {
	holders, err := tx.RoleHolders(ctx)
	for _, a := range holders {
		a.ByRole = false
		if err := tx.SaveAccount(ctx, a); err != nil {
			return err
		}
	}
	return err
}
