package contest

import (
	"context"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
)

// BoardKey is what times must have in common to be compared.
type BoardKey struct {
	Challenge        string
	ChallengeVersion string
	Device           report.Device
	Protocol         int
}

// BoardID numbers the boards that hold a time.
type BoardID int64

// MainBoard asks for the board that a challenge's new submissions go to.
const MainBoard BoardID = 0

// Board is one list of comparable times.
type Board struct {
	// ID is MainBoard until it holds a time.
	ID BoardID
	BoardKey
	// Outdated says that the challenge or the protocol has changed since.
	Outdated bool
}

// Title tells a challenge's boards apart: "NVIDIA H100", or "" where no device ever judged.
func (b Board) Title() string {
	if b.Outdated {
		return fmt.Sprintf("%s, earlier rules (%s, protocol %d)", b.Device.Name, b.ChallengeVersion, b.Protocol)
	}
	return b.Device.Name
}

// boards returns a challenge's boards, the main one first. With no device, that
// is the last used under the present rules.
func (c *Contest) boards(ctx context.Context, ch *challenge.Challenge) ([]Board, error) {
	boards, err := c.store.Boards(ctx, ch.Name)
	if err != nil {
		return nil, fmt.Errorf("listing the boards of %s: %w", ch.Name, err)
	}
	for i, b := range boards {
		boards[i].Outdated = b.ChallengeVersion != ch.Version || b.Protocol != report.Protocol
	}
	main := Board{BoardKey: BoardKey{Challenge: ch.Name, ChallengeVersion: ch.Version, Device: c.cfg.Device, Protocol: report.Protocol}}
	isMain := func(b Board) bool {
		return !b.Outdated && (b.Device == c.cfg.Device || c.cfg.Device == report.Device{})
	}
	if i := slices.IndexFunc(boards, isMain); i >= 0 {
		main = boards[i]
		boards = slices.Delete(boards, i, i+1)
	}
	return append([]Board{main}, boards...), nil
}
