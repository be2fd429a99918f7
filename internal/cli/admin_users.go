package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
)

var adminUsers = []adminAction{
	{"users [TEXT]", "List the users, or find them by a part of a name, a Discord id or a Unix account", "users fir", "list",
		(*admin).users},
	{"verify USER", "Put a user on the online boards, and let them win prizes", "verify first", "reason revoke", (*admin).verify},
	{"revoke USER", "End a user's verification, until an organiser gives it back", "revoke first --reason 'not a member'", "reason",
		onUser((*admin).Revoke)},
	{"unregister USER", "Free a user's Discord id and Unix account of one another", "unregister first --reason 'not their id'", "reason",
		onUser((*admin).Unregister)},
	{"ban USER", "Refuse a user's entries, and take them off every board", "ban '#12' --reason 'a second account'", "reason",
		onUser((*admin).Ban)},
	{"unban USER", "Bring a banned user back, with their times", "unban '#12' --reason 'a mistake'", "reason", onUser((*admin).Unban)},
	{"appoint USER", "Make a user an organiser", "appoint first", "reason", onUser((*admin).Appoint)},
	{"dismiss USER", "End a user's being an organiser", "dismiss first", "reason", onUser((*admin).Dismiss)},
}

func onUser(act func(*admin, context.Context, contest.Identity, contest.UserID, string) (contest.Account, error)) adminWork {
	return func(a *admin, ctx context.Context, args []string) error {
		unknown, err := a.isUnknownID(ctx, args[0])
		if err != nil {
			return err
		}
		user, err := a.FindUser(ctx, a.caller, args[0], false)
		if err != nil {
			return err
		} else if unknown {
			a.note("No user had this Discord id, so it has a new account. Check it for a slip.")
		}
		user, err = act(a, ctx, a.caller, user.ID, a.reason)
		return a.confirm(err, "%s: %s.", user, accountMarks(user))
	}
}

// isUnknownID reports whether text is a Discord id to which FindUser would give a new account.
func (a *admin) isUnknownID(ctx context.Context, text string) (bool, error) {
	id, notAnID := contest.ParseDiscordID(text)
	known, err := a.DiscordUsers(ctx)
	return notAnID == nil && !slices.Contains(known, id), err
}

// holder returns the user that args name, and creates none. With no args it returns 0, for the tokens that no user holds.
func (a *admin) holder(ctx context.Context, args []string) (contest.UserID, error) {
	if len(args) == 0 {
		return 0, nil
	}
	if unknown, err := a.isUnknownID(ctx, args[0]); err != nil || unknown {
		return 0, cmp.Or(err, fmt.Errorf("no user has the Discord id %s", args[0]))
	}
	user, err := a.FindUser(ctx, a.caller, args[0], false)
	return user.ID, err
}

func accountMarks(u contest.Account) string {
	return joinMarks(u.Standing(), marked(u.Organiser, "an organiser"))
}

func (a *admin) verify(ctx context.Context, args []string) error {
	if a.revoke {
		return onUser((*admin).Revoke)(a, ctx, args)
	}
	return onUser((*admin).Verify)(a, ctx, args)
}

func (a *admin) users(ctx context.Context, args []string) error {
	users, err := a.Users(ctx, a.caller, strings.Join(args, ""), a.page)
	if err != nil {
		return err
	}
	cells := func(u contest.Account) []string {
		return []string{fmt.Sprint("#", u.ID), u.Name, u.DiscordID, accountMarks(u)}
	}
	return adminList[contest.Account, adminUser]{"users", "ID|NAME|DISCORD|STANDING", cells, adminUserOf}.print(a, users.Page, users.Rows)
}
