package contest

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// maxInvited is the most uses of one invitation.
const maxInvited = 10000

// firstOrganiser is the user whose link a server prints.
var firstOrganiser = Identity{Provider: Local, Subject: "organiser", Name: "organiser"}

func lifeOf(kind TokenKind, link time.Duration) (time.Duration, error) {
	life, ok := map[TokenKind]time.Duration{APIToken: 0, Session: SessionLife, Link: link}[kind]
	if !ok {
		return 0, fmt.Errorf("a user holds no token of the kind %q", kind)
	}
	return life, nil
}

// NewToken gives the caller an API token, a session or a link, and an account if they have none.
func (c *Contest) NewToken(ctx context.Context, caller Identity, kind TokenKind, label string) (s Secret, err error) {
	if _, err := c.signedIn(ctx, caller); err != nil {
		return Secret{}, err
	}
	life, err := lifeOf(kind, LinkLife)
	if err != nil {
		return Secret{}, err
	}
	err = c.store.Transact(ctx, func(tx Tx) error {
		a, err := tx.Claim(ctx, caller, c.cfg.Now())
		if err == nil {
			s, err = c.issue(ctx, tx, Token{Kind: kind, User: a.ID, Label: label, Uses: 1}, life)
		}
		return err
	})
	return s, err
}

// NewTokenFor is an organiser's way to hand a user an API token or a link.
func (c *Contest) NewTokenFor(ctx context.Context, caller Identity, user UserID, kind TokenKind) (s Secret, err error) {
	err = c.organise(ctx, caller, "issue token", noReason, func(_ *view, tx Tx) (string, error) {
		life, err1 := lifeOf(kind, handedLinkLife)
		a, err2 := accountOf(ctx, tx, user)
		if err := errors.Join(err1, err2); err != nil {
			return "", err
		}
		s, err = c.issue(ctx, tx, Token{Kind: kind, User: user, Label: "from an organiser", Uses: 1}, life)
		return fmt.Sprintf("%s %d for %s", kind, s.ID, a), err
	})
	return s, err
}

// OrganiserLink returns a link for the user "organiser", in place of any earlier one. Only the server's own start may ask.
func (c *Contest) OrganiserLink(ctx context.Context) (s Secret, err error) {
	err = c.change(ctx, func(tx Tx) error {
		a, err := tx.Claim(ctx, firstOrganiser, c.cfg.Now())
		if err != nil {
			return err
		}
		tokens, err := tx.Tokens(ctx, a.ID)
		for _, t := range tokens {
			if t.Kind == Link {
				err = errors.Join(err, tx.DeleteToken(ctx, t.ID))
			}
		}
		a.Organiser, a.ByOrganiser, a.Banned = true, true, false
		if err := errors.Join(err, tx.SaveAccount(ctx, a)); err != nil {
			return err
		}
		s, err = c.issue(ctx, tx, Token{Kind: Link, User: a.ID, Label: "printed at the start", Uses: 1}, handedLinkLife)
		return err
	})
	return s, err
}

// Redeem uses a link up, and returns a session.
func (c *Contest) Redeem(ctx context.Context, link string) (s Secret, err error) {
	err = c.store.Transact(ctx, func(tx Tx) error {
		t, err := c.use(ctx, tx, Link, link)
		if err == nil {
			s, err = c.issue(ctx, tx, Token{Kind: Session, User: t.User, Label: "by a link"}, SessionLife)
		}
		return err
	})
	return s, err
}

func (c *Contest) use(ctx context.Context, tx Tx, kind TokenKind, secret string) (Token, error) {
	t, err := c.token(ctx, tx, kind, secret)
	switch {
	case err != nil:
		return Token{}, err
	case t.Uses > 1:
		return t, tx.UseToken(ctx, t.ID)
	}
	return t, tx.DeleteToken(ctx, t.ID)
}

// SignOut ends a session or an API token by its secret. One that has ended already is no error.
func (c *Contest) SignOut(ctx context.Context, secret string) error {
	return c.store.Transact(ctx, func(tx Tx) error {
		t, err := tx.Token(ctx, hashOf(secret))
		if errors.Is(err, ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		return tx.DeleteToken(ctx, t.ID)
	})
}

// Invite makes an invitation for so many people.
func (c *Contest) Invite(ctx context.Context, caller Identity, label string, uses int) (s Secret, err error) {
	err = c.organise(ctx, caller, "invite", noReason, func(_ *view, tx Tx) (string, error) {
		if uses < 1 || uses > maxInvited {
			return "", Refusal(fmt.Sprintf("an invitation is for 1 to %d people", maxInvited))
		}
		s, err = c.issue(ctx, tx, Token{Kind: Invitation, Label: label, Uses: uses}, InvitationLife)
		return fmt.Sprintf("invitation %d %s for %d", s.ID, quote(s.Label), uses), err
	})
	return s, err
}

// Join makes a verified user of that name by an invitation, and returns their session. A refused name uses nothing up.
func (c *Contest) Join(ctx context.Context, invitation, name string) (s Secret, err error) {
	err = c.change(ctx, func(tx Tx) error {
		t, err := c.use(ctx, tx, Invitation, invitation)
		if err != nil {
			return err
		}
		a, err := c.addLocalUser(ctx, tx, name)
		if err != nil {
			return err
		}
		a.ByOrganiser = true
		s, err = c.issue(ctx, tx, Token{Kind: Session, User: a.ID, Label: "by an invitation"}, SessionLife)
		act := c.actBy(a.String(), "join", fmt.Sprintf("invitation %d %s", t.ID, quote(t.Label)), "")
		return errors.Join(err, tx.SaveAccount(ctx, a), tx.Audit(ctx, act))
	})
	return s, err
}
