package contest

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/job"
)

// TokenKind says what a token opens.
type TokenKind string

// The kinds of token.
const (
	// APIToken acts as its user until it is revoked.
	APIToken TokenKind = "api"
	// Session is a browser's cookie.
	Session TokenKind = "session"
	// Link gives a session, once.
	Link TokenKind = "link"
	// Invitation makes verified users, as many as its uses.
	Invitation TokenKind = "invitation"
	// Relay registers Unix accounts in the realm that its label names, and does nothing else.
	Relay TokenKind = "relay"
	// WorkerToken takes jobs and reports on them, under the name that its label is, and does nothing else.
	WorkerToken TokenKind = "worker"
)

// How long tokens last. The other kinds last until they are revoked.
const (
	SessionLife = 90 * 24 * time.Hour
	LinkLife    = 15 * time.Minute
	// handedLinkLife is that of a link which is printed, or which an organiser passes on.
	handedLinkLife = 24 * time.Hour
	InvitationLife = 14 * 24 * time.Hour
)

// MaxTokens is how many of one kind a user holds. One more ends the oldest.
const MaxTokens = 50

// TokenID numbers the tokens.
type TokenID int64

// Token is all of a token but its secret, of which only a hash is kept.
type Token struct {
	ID   TokenID
	Kind TokenKind
	// User is 0 for an invitation, a relay or a worker.
	User    UserID
	Label   string
	Created time.Time
	// Expires is zero for never.
	Expires time.Time
	// Uses is how many are left of a link or an invitation.
	Uses int
}

// Secret is a new token, which cannot be shown again.
type Secret struct {
	Token
	Text string
}

// Path is where the site takes a link or an invitation.
func (s Secret) Path() string {
	if s.Kind == Invitation {
		return "/join/" + s.Text
	}
	return "/login/" + s.Text
}

// A secret has 128 random bits, so a plain hash cannot be searched.
func hashOf(secret string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.TrimSpace(secret))))
}

func (t Token) expired(now time.Time) bool { return !t.Expires.IsZero() && !now.Before(t.Expires) }

func (c *Contest) issue(ctx context.Context, tx Tx, t Token, life time.Duration) (s Secret, err error) {
	if t.Label, err = line("a label", t.Label, MaxTitleLength); err != nil {
		return Secret{}, err
	}
	if t.Created = c.cfg.Now(); life > 0 {
		t.Expires = t.Created.Add(life)
	}
	held, err := tx.Tokens(ctx, t.User)
	if err != nil {
		return Secret{}, err
	}
	for i, old := range slices.DeleteFunc(held, func(old Token) bool { return old.Kind != t.Kind }) {
		if old.expired(t.Created) || t.User != 0 && i+1 >= MaxTokens {
			if err := tx.DeleteToken(ctx, old.ID); err != nil {
				return Secret{}, err
			}
		}
	}
	s = Secret{Token: t, Text: "wcup_" + strings.ToLower(rand.Text())}
	s.ID, err = tx.AddToken(ctx, t, hashOf(s.Text))
	return s, err
}

var spent = map[TokenKind]Unknown{
	APIToken:    "the token is unknown or revoked; get another with /login in Discord, on your account's page, or from an organiser",
	Session:     "you have been signed out; sign in again",
	Link:        "this link has been used, or has expired; get another with /login in Discord, or from an organiser",
	Invitation:  "this invitation has been used up, or has expired; ask an organiser for another",
	Relay:       "the token is no relay's, or is revoked; an organiser makes one with warpcup admin relay-token NAME",
	WorkerToken: "the token is no worker's, or is revoked; an organiser makes one with warpcup admin worker-token NAME",
}

func (c *Contest) token(ctx context.Context, from Tokens, kind TokenKind, secret string) (Token, error) {
	t, err := from.Token(ctx, hashOf(secret))
	if errors.Is(err, ErrNotFound) || err == nil && (t.Kind != kind || t.expired(c.cfg.Now())) {
		return Token{}, spent[kind]
	}
	return t, err
}

// CheckToken returns the token of that kind and secret without using it up, or else Unknown.
func (c *Contest) CheckToken(ctx context.Context, kind TokenKind, secret string) (Token, error) {
	return c.token(ctx, c.store, kind, secret)
}

// Authenticate returns the account of an API token, a session or a link, or else Unknown.
func (c *Contest) Authenticate(ctx context.Context, kind TokenKind, secret string) (Account, error) {
	t, err := c.CheckToken(ctx, kind, secret)
	if err != nil {
		return Account{}, err
	}
	return c.store.Account(ctx, t.User.Identity())
}

// Tokens returns, newest first, a user's tokens to them or to an organiser. User 0 has the invitations, and the relays' and workers'.
func (c *Contest) Tokens(ctx context.Context, caller Identity, user UserID) ([]Token, error) {
	v, err := c.actingFor(ctx, caller, user)
	if err != nil {
		return nil, err
	}
	tokens, err := c.store.Tokens(ctx, user)
	return slices.DeleteFunc(tokens, func(t Token) bool { return t.expired(v.now) }), err
}

// RevokeToken ends one of the tokens that Tokens lists.
func (c *Contest) RevokeToken(ctx context.Context, caller Identity, user UserID, id TokenID) error {
	v, err := c.actingFor(ctx, caller, user)
	if err != nil {
		return err
	}
	revoke := func(_ *view, tx Tx) (string, error) {
		tokens, err := tx.Tokens(ctx, user)
		i := slices.IndexFunc(tokens, func(t Token) bool { return t.ID == id })
		if err != nil {
			return "", err
		} else if i < 0 {
			return "", Missing(fmt.Sprintf("there is no such token %d; it may have been revoked already", id))
		}
		return fmt.Sprintf("%s %d %s", tokens[i].Kind, id, quote(tokens[i].Label)), tx.DeleteToken(ctx, id)
	}
	if !v.is(user) {
		return c.organise(ctx, caller, "revoke token", noReason, revoke)
	}
	return c.store.Transact(ctx, func(tx Tx) error {
		_, err := revoke(v, tx)
		return err
	})
}

// NewRelayToken makes a token for the relays of one realm. Hosts that share their accounts must share a realm.
func (c *Contest) NewRelayToken(ctx context.Context, caller Identity, realm string) (s Secret, err error) {
	err = c.organise(ctx, caller, "issue token", noReason, func(_ *view, tx Tx) (string, error) {
		if realm = strings.ToLower(strings.TrimSpace(realm)); realm == "" {
			return "", Refusal("name the hosts that share the accounts, such as cs-login")
		}
		s, err = c.issue(ctx, tx, Token{Kind: Relay, Label: realm}, 0)
		return fmt.Sprintf("relay %d %s", s.ID, quote(s.Label)), err
	})
	return s, err
}

// NewWorkerToken makes a token with which any number of workers may join. Its label is the name, in the letters that a subject allows.
func (c *Contest) NewWorkerToken(ctx context.Context, caller Identity, name string) (s Secret, err error) {
	err = c.organise(ctx, caller, "issue token", noReason, func(_ *view, tx Tx) (string, error) {
		words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
		if len(words) == 0 {
			return "", Refusal("name the machine or the cluster in letters and digits, such as lab-h100")
		}
		s, err = c.issue(ctx, tx, Token{Kind: WorkerToken, Label: strings.Join(words, "-")}, 0)
		return fmt.Sprintf("worker %d %s", s.ID, quote(s.Label)), err
	})
	return s, err
}

// WorkerName returns the name of a worker's token, or else job.Refusal.
func (c *Contest) WorkerName(ctx context.Context, secret string) (string, error) {
	t, err := c.CheckToken(ctx, WorkerToken, secret)
	if Refused(err) {
		return "", job.Refusal(err.Error())
	}
	return t.Label, err
}
