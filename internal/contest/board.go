package contest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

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

// Rules are what tells the boards of one challenge and device apart.
type Rules struct {
	ChallengeVersion string
	Protocol         int
}

// Rules returns those under which the board's times were taken.
func (k BoardKey) Rules() Rules { return Rules{k.ChallengeVersion, k.Protocol} }

// KeyOf returns that of the board which a report on a challenge is for.
func KeyOf(challenge string, r *report.Report) BoardKey {
	return BoardKey{Challenge: challenge, ChallengeVersion: r.ChallengeVersion, Device: r.Device, Protocol: r.Protocol}
}

func presentKey(ch *challenge.Challenge, device report.Device) BoardKey {
	return BoardKey{Challenge: ch.Name, ChallengeVersion: ch.Version, Device: device, Protocol: report.Protocol}
}

// outdated reports whether the challenge or the protocol has changed since the board was made.
func (k BoardKey) outdated(ch *challenge.Challenge) bool { return k != presentKey(ch, k.Device) }

// BoardID numbers the boards that hold a time.
type BoardID int64

// MainBoard asks for the board that a challenge shows first.
const MainBoard BoardID = 0

// Board is one list of comparable times.
type Board struct {
	// ID is MainBoard until it holds a time.
	ID BoardID
	BoardKey
	// Outdated says that the challenge or the protocol has changed since.
	Outdated bool
	// Replaced says that another board has taken its entries over.
	Replaced bool
	// Filling says that it has the present rules, and is yet to take an outdated board's place.
	Filling bool
	Stamp   Stamp
}

// Stamp tells whether a board's fronts have changed. Steps rises when one gains a step, and Generation when any are written anew.
type Stamp struct{ Generation, Steps int64 }

// Title tells a challenge's boards apart: "NVIDIA H100", or "" where no device ever judged.
func (b Board) Title() string {
	if b.Outdated {
		return fmt.Sprintf("%s, earlier rules (%s, protocol %d)", b.Device.Name, b.ChallengeVersion, b.Protocol)
	}
	if b.Filling {
		return b.Device.Name + ", new rules"
	}
	return b.Device.Name
}

// Label is the title by which a reader chooses among boards, of which the present one may have no device yet.
func (b Board) Label() string { return cmp.Or(b.Title(), "Present rules") }

// boards returns a challenge's boards, the main one first. With no device, that
// is the one of the device that was used last.
func (v *view) boards(ctx context.Context, ch *challenge.Challenge) ([]Board, error) {
	boards, err := v.store.Boards(ctx, ch.Name)
	if err != nil {
		return nil, fmt.Errorf("listing the boards of %s: %w", ch.Name, err)
	}
	device := v.rules.Device
	if len(boards) > 0 {
		device = cmp.Or(device, boards[0].Device)
	}
	for i, b := range boards {
		boards[i].Outdated = b.outdated(ch)
		boards[i].Filling = !b.outdated(ch) && shown(boards, ch, b.Device) != b.BoardKey
	}
	main := boardOf(boards, shown(boards, ch, device))
	return append([]Board{main}, slices.DeleteFunc(boards, func(b Board) bool { return b.BoardKey == main.BoardKey })...), nil
}

// boardOf returns an empty board for a key that has no time yet.
func boardOf(boards []Board, key BoardKey) Board {
	if i := slices.IndexFunc(boards, func(b Board) bool { return b.BoardKey == key }); i >= 0 {
		return boards[i]
	}
	return Board{BoardKey: key}
}

// shown returns a device's oldest board that is not replaced, or else that of the present rules.
func shown(boards []Board, ch *challenge.Challenge, device report.Device) BoardKey {
	standing := slices.DeleteFunc(slices.Clone(boards), func(b Board) bool { return b.ID == MainBoard || b.Replaced || b.Device != device })
	if len(standing) == 0 {
		return presentKey(ch, device)
	}
	return slices.MinFunc(standing, func(a, b Board) int { return cmp.Compare(a.ID, b.ID) }).BoardKey
}

// notes words all that a reader of a board must know, or returns "".
func (v *view) notes(ch *challenge.Challenge, at scope, seen sight) string {
	notes := []string{v.freezeNote(seen.frozen), v.note(ch, at.board, v.visible.closed(ch.Name))}
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), " ")
}

func (v *view) freezeNote(since time.Time) string {
	for _, r := range v.rules.rounds {
		if !since.IsZero() && r.Freezes.Equal(since) {
			return fmt.Sprintf("Ranks are frozen as they stood at %s, until the winners of %s are published. Later entries are hidden.",
				r.When(since), r.Name)
		}
	}
	return ""
}

// note words what keeps a board's ranks from being the last word, or returns "".
func (v *view) note(ch *challenge.Challenge, b Board, closed bool) string {
	outgoing, lost := b.Outdated && !b.Replaced && (v.rules.countsOn(ch.Name, b.Device) || v.rules.Device == report.Device{}), 0
	if l := v.lead.Load(); l != nil {
		lost = len(l.again.setAside(presentKey(ch, b.Device)))
	}
	switch {
	case closed:
		return "This challenge is closed, and takes no more entries."
	case outgoing && lost > 0:
		return "The rules have changed. This board's entries are being judged again, which a fault of ours has held up."
	case outgoing:
		return "The rules have changed. This board's entries are being judged again, and a new board takes its place once they all have been."
	case b.Outdated:
		return "These times were taken under earlier rules."
	case b.Filling:
		return "These ranks are provisional: the rules have changed, and earlier entries are still being judged again."
	case lost > 0:
		return fmt.Sprintf("By a fault of ours this board lacks %s, which will be judged again when an organiser restarts the server.",
			english.Plural(lost, "earlier entry", "earlier entries"))
	}
	return ""
}
