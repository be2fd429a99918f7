package contest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

// UnixAccount is a login on a trusted host.
type UnixAccount struct {
	// Realm names the hosts that share their accounts: that of a relay's token, or "local".
	Realm string
	UID   uint32
	// Name is for people, and "" where the host does not tell it.
	Name string
}

func (u UnixAccount) String() string {
	return fmt.Sprintf("%s (uid %d on %s)", cmp.Or(u.Name, "with no name"), u.UID, u.Realm)
}

// Register verifies a Discord user by a Unix account, which the caller has
// established. It takes the place of the id that the account had before.
func (c *Contest) Register(ctx context.Context, unix UnixAccount, discordID string) (message string, err error) {
	id, err := ParseDiscordID(discordID)
	if err != nil {
		return "", err
	}
	if unix.Name, err = line("an account's name", unix.Name, MaxTitleLength); err != nil {
		return "", err
	}
	err = c.change(ctx, func(tx Tx) error {
		message, err = c.bind(ctx, tx, unix, id)
		return err
	})
	return message, err
}

func (c *Contest) bind(ctx context.Context, tx Tx, unix UnixAccount, id string) (string, error) {
	before, err := tx.AccountOfUnix(ctx, unix)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return "", err
	}
	a, err := tx.Claim(ctx, Identity{Provider: Discord, Subject: id}, c.cfg.Now())
	switch {
	case err != nil:
		return "", err
	case before.Banned || before.Revoked:
		return "", Refusal("an organiser has revoked the verification that this account gave; ask them")
	case before.ID == a.ID:
		return fmt.Sprintf("The Discord id %s is already registered to your account.", id), nil
	case a.Unix != nil || a.Banned || a.Revoked:
		return "", Refusal(fmt.Sprintf("the Discord id %s is registered to another account, or barred; "+
			"check that it is yours, and if it is, ask an organiser", id))
	}
	message := fmt.Sprintf("Registered the Discord id %s to your account. You are verified, as /verify in Discord will show.", id)
	detail := a.String()
	if before.ID != 0 {
		message += fmt.Sprintf(" It takes the place of %s.", before.DiscordID)
		detail += ", in place of " + before.String()
		before.Unix = nil
		if err := tx.SaveAccount(ctx, before); err != nil {
			return "", err
		}
	}
	a.Unix = &unix
	return message, errors.Join(tx.SaveAccount(ctx, a), tx.Audit(ctx, c.actBy(unix.String(), "register", detail, "")))
}

// NoteRoles takes the roles that a member of the Discord server holds now, of
// which the one that the organiser named verifies them. It mostly writes nothing.
func (c *Contest) NoteRoles(ctx context.Context, member Identity, roles []string) error {
	v, err := c.viewOf(ctx, member)
	if err != nil || v.account.ByRole == v.rules.Discord.verifies(roles) {
		return err
	}
	return c.change(ctx, func(tx Tx) error {
		settings, err1 := tx.Settings(ctx)
		a, err2 := tx.Claim(ctx, member, v.now)
		if err := errors.Join(err1, err2); err != nil || a.ByRole == settings.Discord.verifies(roles) {
			return err
		}
		action := "lose role"
		if a.ByRole = !a.ByRole; a.ByRole {
			action = "gain role"
		}
		return errors.Join(tx.SaveAccount(ctx, a), tx.Audit(ctx, c.actBy("Discord", action, a.String(), "")))
	})
}

// DiscordUsers returns the ids of all who have an account, so that their roles can be looked up.
func (c *Contest) DiscordUsers(ctx context.Context) ([]string, error) {
	return c.store.Subjects(ctx, Discord)
}

// Verify is an organiser's word for a user. It undoes Revoke, and needs no reason.
func (c *Contest) Verify(ctx context.Context, caller Identity, user UserID, reason string) (Account, error) {
	return c.editUser(ctx, caller, user, "verify", orNone(reason), func(a *Account) { a.ByOrganiser, a.Revoked = true, false })
}

// Revoke ends a user's verification, which no role or register then brings back.
func (c *Contest) Revoke(ctx context.Context, caller Identity, user UserID, reason string) (Account, error) {
	return c.editUser(ctx, caller, user, "revoke", reason, func(a *Account) { a.ByOrganiser, a.Revoked = false, true })
}

// Unregister frees a user's Discord id and Unix account of one another, as when someone registered an id that is not theirs.
func (c *Contest) Unregister(ctx context.Context, caller Identity, user UserID, reason string) (Account, error) {
	return c.editUser(ctx, caller, user, "unregister", reason, func(a *Account) { a.Unix = nil })
}

// unverified tells a caller who is known, and not verified, how to become so.
func (v *view) unverified() string {
	switch {
	case v.anonymous() || v.account.Verified():
		return ""
	case v.account.Banned:
		return "An organiser has banned you from this competition."
	case v.account.Revoked:
		return "An organiser has revoked your verification, so you are not on the online leaderboard and win no prize. Ask them about it."
	}
	id := v.account.DiscordID
	if v.caller.Provider == Discord {
		id = v.caller.Subject
	}
	var ways []string
	if command := v.rules.RegisterCommand(); command != "" && id != "" {
		ways = append(ways, fmt.Sprintf("run \"%s %s\" from your own account on the login host", command, id))
	}
	if d := v.rules.Discord; d.Role != "" && id != "" {
		ways = append(ways, fmt.Sprintf("get the Discord role %s and then run /verify", cmp.Or(d.RoleName, d.Role)))
	}
	return "You are not verified, so others do not see you on the online leaderboard and you win no prize. To get verified, " +
		strings.Join(append(ways, "ask an organiser"), ", or ") + "."
}
