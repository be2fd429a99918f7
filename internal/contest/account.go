package contest

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Account is a user with all that is known of them. Only they and organisers are given it.
type Account struct {
	ID      UserID
	Name    string
	Created time.Time
	// DiscordID is "" for a user who came another way.
	DiscordID string
	Organiser bool
	Banned    bool
	// PrivateSources keeps the user's sources private after a round too.
	PrivateSources bool

	// Unix, ByRole and ByOrganiser are the ways to be verified. An invitation is an organiser's word.
	Unix        *UnixAccount
	ByRole      bool
	ByOrganiser bool
	// Revoked outweighs them all, until an organiser verifies the user again.
	Revoked bool
}

// Identity returns the caller that a token of the account stands for.
func (a Account) Identity() Identity { return a.ID.Identity() }

// Verified reports whether the user is on the online boards and can win prizes.
func (a Account) Verified() bool {
	return (a.Unix != nil || a.ByRole || a.ByOrganiser) && !a.Revoked && !a.Banned
}

// Standing words whether and how the user is verified.
func (a Account) Standing() string {
	switch {
	case a.Banned:
		return "banned"
	case a.Revoked:
		return "verification revoked"
	case a.Unix != nil:
		return "verified by the account " + a.Unix.String()
	case a.ByRole:
		return "verified by a Discord role"
	case a.ByOrganiser:
		return "verified by an organiser"
	}
	return "not verified"
}

// String names the user without doubt: "first (#12)".
func (a Account) String() string { return fmt.Sprintf("%s (#%d)", a.Name, a.ID) }

// Me is the caller's own account, whose ID is 0 before they have one.
type Me struct {
	Account
	// Organises also holds where only the front end vouches for it.
	Organises bool
	// Unverified says how to get verified, and is "" for one who is.
	Unverified string
}

// Me returns the caller's account.
func (c *Contest) Me(ctx context.Context, caller Identity) (Me, error) {
	v, err := c.signedIn(ctx, caller)
	if err != nil {
		return Me{}, err
	}
	return Me{Account: v.account, Organises: v.organiser, Unverified: v.unverified()}, nil
}

// KeepSourcesPrivate opts the caller out of showing their sources after a round, or back in.
func (c *Contest) KeepSourcesPrivate(ctx context.Context, caller Identity, private bool) error {
	if _, err := c.signedIn(ctx, caller); err != nil {
		return err
	}
	return c.store.Transact(ctx, func(tx Tx) error {
		a, err := tx.Claim(ctx, caller, c.cfg.Now())
		if err != nil {
			return err
		}
		a.PrivateSources = private
		return tx.SaveAccount(ctx, a)
	})
}

// Users is a page of the accounts, by name.
type Users struct {
	Page Page
	Rows []Account
}

// Users returns, to an organiser, the accounts whose name holds the text, or whose Discord id or Unix account it is.
func (c *Contest) Users(ctx context.Context, caller Identity, text string, page Page) (Users, error) {
	if _, err := c.organising(ctx, caller); err != nil {
		return Users{}, err
	}
	text = strings.TrimSpace(text)
	total, err := c.store.CountAccounts(ctx, text)
	if err != nil {
		return Users{}, fmt.Errorf("counting the users: %w", err)
	}
	u := Users{Page: page.within(total)}
	u.Rows, err = c.store.Accounts(ctx, text, u.Page.start(), u.Page.Size)
	return u, err
}

// FindUser returns, to an organiser, the user that text means: a name, a Discord id, or "#12".
// A Discord id that is new gets an account, and so does a new name if mayCreate.
func (c *Contest) FindUser(ctx context.Context, caller Identity, text string, mayCreate bool) (a Account, err error) {
	if _, err := c.organising(ctx, caller); err != nil {
		return Account{}, err
	}
	err = c.store.Transact(ctx, func(tx Tx) error {
		a, err = c.findUser(ctx, tx, strings.TrimSpace(text))
		if _, missing := errors.AsType[Missing](err); missing && mayCreate && !strings.Contains(text, "#") {
			a, err = c.addLocalUser(ctx, tx, text)
		}
		return err
	})
	return a, err
}

func (c *Contest) findUser(ctx context.Context, tx Tx, text string) (Account, error) {
	if id, err := ParseDiscordID(text); err == nil {
		return tx.Claim(ctx, Identity{Provider: Discord, Subject: id}, c.cfg.Now())
	}
	if number, err := strconv.ParseInt(strings.TrimPrefix(text, "#"), 10, 64); err == nil && text[0] == '#' {
		return accountOf(ctx, tx, UserID(number))
	}
	named, err := tx.AccountsNamed(ctx, norm.NFKC.String(strings.TrimPrefix(text, "@")))
	switch {
	case err != nil:
		return Account{}, err
	case len(named) == 0:
		return Account{}, Missing("there is no user " + quote(text) +
			"; give a name as the boards show it, a Discord id, or a number such as #12")
	case len(named) > 1:
		return Account{}, Refusal(fmt.Sprintf("several users have that name: %v; give the number, such as #%d", named, named[0].ID))
	}
	return named[0], nil
}

func accountOf(ctx context.Context, from Accounts, id UserID) (Account, error) {
	a, err := from.Account(ctx, id.Identity())
	if errors.Is(err, ErrNotFound) {
		err = noUser(id)
	}
	return a, err
}

func noUser(id UserID) error { return Missing(fmt.Sprintf("there is no user #%d", id)) }

// addLocalUser refuses a name that is taken, or that could be mistaken for a number or an id.
func (c *Contest) addLocalUser(ctx context.Context, tx Tx, typed string) (Account, error) {
	name, err := line("a name", norm.NFKC.String(typed), MaxNameLength)
	if err != nil {
		return Account{}, err
	}
	odd := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) && !strings.ContainsRune(" ._-'’", r)
	}
	if strings.ContainsFunc(name, odd) || !strings.ContainsFunc(name, unicode.IsLetter) {
		return Account{}, Refusal("a name needs a letter, and may also have digits, spaces and . _ - '")
	}
	who := Identity{Provider: Local, Subject: strings.ToLower(name), Name: name}
	named, err := tx.AccountsNamed(ctx, name)
	if err != nil {
		return Account{}, err
	}
	if len(named) > 0 || who.Subject == firstOrganiser.Subject {
		return Account{}, Refusal("the name " + quote(name) + " is taken; choose another")
	}
	return tx.Claim(ctx, who, c.cfg.Now())
}
