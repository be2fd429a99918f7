package contest

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/report"
)

// RoundID numbers the rounds, from 1.
type RoundID int64

// AllTime takes the place of a round's name, and asks for all entries: those of rounds and those of practice.
const AllTime = "all-time"

// Phase is where a round is in its life.
type Phase string

// The phases, in order.
const (
	Upcoming Phase = "upcoming"
	Running  Phase = "open"
	// Ended takes no more entries, and has no winners yet.
	Ended     Phase = "closed"
	Published Phase = "published"
)

// Round is a time in which entries to some challenges count for prizes. It is stored as JSON.
type Round struct {
	ID         RoundID          `json:"-"`
	Name       string           `json:"name"`
	Title      string           `json:"title"`
	Challenges []RoundChallenge `json:"challenges"`
	Device     report.Device    `json:"device"`
	// An entry counts if it is received at Opens or later, and before Closes.
	Opens  time.Time `json:"opens"`
	Closes time.Time `json:"closes"`
	// Freezes is zero, or the time from which boards stand still until the winners are first published.
	Freezes time.Time `json:"freezes,omitzero"`
	Thawed  bool      `json:"thawed,omitempty"`
	// Zone is an IANA name, in which the times are typed and shown.
	Zone   string  `json:"zone"`
	Prizes []Prize `json:"prizes,omitempty"`
	// Winners is nil until they are published.
	Winners *Winners `json:"winners,omitempty"`

	// The rest is filled in for a caller. Concealed counts the hidden challenges that are left out above.
	Phase     Phase `json:"-"`
	Frozen    bool  `json:"-"`
	Concealed int   `json:"-"`
}

// RoundChallenge is one challenge of a round.
type RoundChallenge struct {
	Name string `json:"name"`
	// Hidden keeps it from all but organisers until the round opens.
	Hidden bool `json:"hidden,omitempty"`
	// BeatUS is 0, or the time that an entry must be under to count for a prize.
	BeatUS float64 `json:"beat_us,omitempty"`
}

// Prize is one place that wins.
type Prize struct {
	// Challenge is "" for the overall standings.
	Challenge string `json:"challenge,omitempty"`
	Place     int    `json:"place"`
	// Name is the organiser's text, or "" for the honour alone.
	Name string `json:"name,omitempty"`
}

// Category words what the prize is for: a challenge's name, or "overall".
func (p Prize) Category() string { return cmp.Or(p.Challenge, overall) }

// Location returns the round's time zone.
func (r Round) Location() *time.Location {
	if zone, err := time.LoadLocation(r.Zone); err == nil {
		return zone
	}
	return time.UTC
}

// When words a time in the round's zone: "Fri 15 Jan 2027, 18:00 CET".
func (r Round) When(t time.Time) string {
	return t.In(r.Location()).Format("Mon 2 Jan 2006, 15:04 MST")
}

// ChallengeNames returns those of its challenges.
func (r Round) ChallengeNames() []string {
	names := make([]string, len(r.Challenges))
	for i, ch := range r.Challenges {
		names[i] = ch.Name
	}
	return names
}

func (r Round) challenge(name string) (RoundChallenge, bool) {
	if i := slices.IndexFunc(r.Challenges, func(ch RoundChallenge) bool { return ch.Name == name }); i >= 0 {
		return r.Challenges[i], true
	}
	return RoundChallenge{}, false
}

func (r Round) holds(challenge string) bool {
	_, ok := r.challenge(challenge)
	return ok
}

func (r Round) during(t time.Time) bool { return !t.Before(r.Opens) && t.Before(r.Closes) }

func (r Round) phaseAt(now time.Time) Phase {
	switch {
	case r.Winners != nil:
		return Published
	case now.Before(r.Opens):
		return Upcoming
	case now.Before(r.Closes):
		return Running
	}
	return Ended
}

func (r Round) frozenAt(now time.Time) bool {
	return !r.Freezes.IsZero() && !now.Before(r.Freezes) && !r.Thawed
}

// hidden returns the challenges that wait for their round.
func (r *rules) hidden(now time.Time) []string {
	var names []string
	for _, round := range r.rounds {
		for _, ch := range round.Challenges {
			if ch.Hidden && now.Before(round.Opens) {
				names = append(names, ch.Name)
			}
		}
	}
	return names
}

// roundAt returns the one round that holds a challenge at a time, or nil.
func (r *rules) roundAt(challenge string, t time.Time) *Round {
	if i := slices.IndexFunc(r.rounds, func(round Round) bool { return round.during(t) && round.holds(challenge) }); i >= 0 {
		return &r.rounds[i]
	}
	return nil
}

// findRound takes a name in either case, or a number.
func findRound(rounds []Round, name string) (*Round, error) {
	name = strings.TrimSpace(name)
	names := make([]string, len(rounds))
	for i, r := range rounds {
		if names[i] = r.Name; strings.EqualFold(r.Name, name) || strconv.FormatInt(int64(r.ID), 10) == name {
			return &rounds[i], nil
		}
	}
	if len(rounds) == 0 {
		return nil, Missing("there is no round " + quote(name) + ", nor any other yet")
	}
	return nil, Missing("there is no round " + quote(name) + "; choose one of: " + strings.Join(names, ", "))
}

// shown returns a round as the caller may see it, or nil for nil.
func (v *view) shown(round *Round) *Round {
	if round == nil {
		return nil
	}
	r := *round
	r.Phase, r.Frozen = r.phaseAt(v.now), r.frozenAt(v.now)
	if v.organiser {
		return &r
	}
	hidden := v.rules.hidden(v.now)
	r.Challenges = slices.DeleteFunc(slices.Clone(r.Challenges), func(ch RoundChallenge) bool { return slices.Contains(hidden, ch.Name) })
	r.Prizes = slices.DeleteFunc(slices.Clone(r.Prizes), func(p Prize) bool { return slices.Contains(hidden, p.Challenge) })
	r.Concealed, r.Winners = len(round.Challenges)-len(r.Challenges), r.Winners.public()
	return &r
}

// Rounds returns all, the last to open first.
func (c *Contest) Rounds(ctx context.Context, caller Identity) ([]Round, error) {
	v, err := c.viewOf(ctx, caller)
	if err != nil {
		return nil, err
	}
	return v.roundsWhere(func(Round) bool { return true }), nil
}

func (v *view) roundsWhere(wanted func(Round) bool) []Round {
	var rounds []Round
	for _, r := range slices.Backward(v.rules.rounds) {
		if wanted(r) {
			rounds = append(rounds, *v.shown(&r))
		}
	}
	return rounds
}

// Round returns the one of that name or number.
func (c *Contest) Round(ctx context.Context, caller Identity, name string) (Round, error) {
	v, err := c.viewOf(ctx, caller)
	if err != nil {
		return Round{}, err
	}
	r, err := findRound(v.rules.rounds, name)
	if err != nil {
		return Round{}, err
	}
	return *v.shown(r), nil
}
