package contest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// CreateRound adds a round. One that opens in the past takes in the entries received since.
func (c *Contest) CreateRound(ctx context.Context, caller Identity, spec RoundSpec) (Round, error) {
	err := c.organise(ctx, caller, "create round", noReason, func(v *view, tx Tx) (string, error) {
		r, err := v.readSpec(ctx, spec.over(RoundSpec{}))
		if err != nil {
			return "", err
		}
		return r.summary(), v.schedule(ctx, tx, r, Round{})
	})
	if err != nil {
		return Round{}, err
	}
	return c.Round(ctx, caller, spec.Name)
}

// EditRound changes the round that the spec names, unless its winners are published. A new zone alone moves no time.
func (c *Contest) EditRound(ctx context.Context, caller Identity, spec RoundSpec, reason string) (Round, error) {
	return c.editRound(ctx, caller, spec.Name, "edit round", orNone(reason), func(v *view, tx Tx, old Round) (string, error) {
		if old.Winners != nil {
			return "", errPublished(old)
		}
		moved := old
		if zone, err := parseZone(strings.TrimSpace(spec.Zone)); err == nil {
			moved.Zone = zone.String()
		}
		kept := moved.Spec()
		if spec.Name = old.Name; strings.TrimSpace(spec.Challenges) != "" {
			dropped := func(name string) bool { return !slices.Contains(listed(spec.Challenges), name) }
			kept.Hidden = strings.Join(slices.DeleteFunc(listed(kept.Hidden), dropped), ",")
		}
		r, err := v.readSpec(ctx, spec.over(kept))
		if err != nil {
			return "", err
		}
		r.ID, r.Thawed = old.ID, old.Thawed
		r.Opens, r.Closes, r.Freezes = unlessSame(r.Opens, old.Opens), unlessSame(r.Closes, old.Closes), unlessSame(r.Freezes, old.Freezes)
		return r.summary(), v.schedule(ctx, tx, r, old)
	})
}

// unlessSame keeps the part of a second that a typed time lacks.
func unlessSame(typed, old time.Time) time.Time {
	if typed.Equal(old.Truncate(time.Second)) {
		return old
	}
	return typed
}

// CloseRound ends an open round now. Its leaders are then measured again, as after any close.
func (c *Contest) CloseRound(ctx context.Context, caller Identity, name, reason string) (Round, error) {
	return c.editRound(ctx, caller, name, "close round", orNone(reason), func(v *view, tx Tx, r Round) (string, error) {
		if phase := r.phaseAt(v.now); phase != Running {
			return "", Refusal(fmt.Sprintf("the round %s is %s, and only an open one can be closed", r.Name, phase))
		}
		if r.Closes = v.now; r.Freezes.After(r.Closes) {
			r.Freezes = time.Time{}
		}
		return r.Name, tx.SaveRound(ctx, r)
	})
}

// DeleteRound removes a round whose winners are not published. Its entries stay, as practice.
func (c *Contest) DeleteRound(ctx context.Context, caller Identity, name, reason string) error {
	return c.organiseRound(ctx, caller, name, "delete round", reason, func(_ *view, tx Tx, r Round) (string, error) {
		if r.Winners != nil {
			return "", errPublished(r)
		}
		return r.summary(), tx.DeleteRound(ctx, r.ID)
	})
}

func errPublished(r Round) error {
	return Refusal(fmt.Sprintf("the winners of %s are published; retract them first", r.Name))
}

type roundWork func(*view, Tx, Round) (subject string, err error)

func (c *Contest) organiseRound(ctx context.Context, caller Identity, name, action, reason string, work roundWork) error {
	return c.organise(ctx, caller, action, reason, func(v *view, tx Tx) (string, error) {
		rounds, err := tx.Rounds(ctx)
		if err != nil {
			return "", err
		}
		r, err := findRound(rounds, name)
		if err != nil {
			return "", err
		}
		return work(v, tx, *r)
	})
}

func (c *Contest) editRound(ctx context.Context, caller Identity, name, action, reason string, work roundWork) (Round, error) {
	if err := c.organiseRound(ctx, caller, name, action, reason, work); err != nil {
		return Round{}, err
	}
	return c.Round(ctx, caller, name)
}

func (v *view) readSpec(ctx context.Context, spec RoundSpec) (Round, error) {
	devices, err := v.Devices(ctx)
	if err != nil {
		return Round{}, err
	}
	return spec.parse(v.visible, devices, v.now.UTC().Truncate(time.Microsecond))
}

// schedule saves a round in place of old, which is the zero value for a new one.
func (v *view) schedule(ctx context.Context, tx Tx, r, old Round) error {
	switch {
	case !r.Closes.After(r.Opens):
		return Refusal(fmt.Sprintf("the round would close (%s) no later than it opens (%s)", r.When(r.Closes), r.When(r.Opens)))
	case !r.Closes.Equal(old.Closes) && r.Closes.Before(v.now):
		return Refusal(fmt.Sprintf("the close, %s, is in the past", r.When(r.Closes)))
	case !r.Freezes.IsZero() && (r.Freezes.Before(r.Opens) || r.Freezes.After(r.Closes)):
		return Refusal(fmt.Sprintf("the freeze, %s, is outside the round; move it, or give %s", r.When(r.Freezes), None))
	}
	others, err := tx.Rounds(ctx)
	if err != nil {
		return err
	}
	for _, other := range others {
		if other.ID != r.ID {
			if err := cmp.Or(r.clash(other, v.now), other.clash(r, v.now)); err != nil {
				return err
			}
		}
	}
	return tx.SaveRound(ctx, r)
}

// clash keeps an entry from counting in two rounds, and a round's challenge from being hidden by a later one.
func (r Round) clash(other Round, now time.Time) error {
	if r.Name == other.Name {
		return Refusal(fmt.Sprintf("there is a round %s already; edit it, or choose another name", r.Name))
	}
	for _, ch := range r.Challenges {
		switch {
		case !other.holds(ch.Name):
		case r.Opens.Before(other.Closes) && other.Opens.Before(r.Closes):
			return Refusal(fmt.Sprintf("the rounds %s and %s would both hold %s at the same time", r.Name, other.Name, ch.Name))
		case ch.Hidden && now.Before(r.Opens) && other.Opens.Before(r.Opens):
			return Refusal(fmt.Sprintf("%s cannot be hidden until %s opens, since the earlier round %s holds it", ch.Name, r.Name, other.Name))
		}
	}
	return nil
}

// summary is all of a round in one line, for the audit log.
func (r Round) summary() string {
	s := r.Spec()
	return fmt.Sprintf("%s: %s on %s, %s to %s %s; hidden %s; freeze %s; beat %s; prizes %s", s.Name, s.Challenges, s.Device,
		s.Opens, s.Closes, s.Zone, cmp.Or(s.Hidden, None), cmp.Or(s.Freeze, None), cmp.Or(s.Beat, None), cmp.Or(s.Prizes, None))
}
