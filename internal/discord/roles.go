package discord

import (
	"context"
	"errors"
	"fmt"

	disgo "github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/wait"
)

// These are in paces: by default 15 minutes between two sweeps, and a minute of tries at one member.
const (
	sweepInterval  = 450
	memberPatience = 30
)

// rolesOf includes @everyone, which has the server's id and which Discord leaves out.
func rolesOf(m disgo.Member, server string) []string {
	roles := []string{server}
	for _, id := range m.RoleIDs {
		roles = append(roles, id.String())
	}
	return roles
}

// keepRolesCurrent sweeps at the start, now and then, and when the settings change.
// Listing members, or hearing of their changes, would take a privileged intent.
func (b *Bot) keepRolesCurrent() error {
	for ctx := b.following; ctx.Err() == nil; {
		settings, err := b.contest.Settings(ctx)
		if err == nil && settings.Discord.Role != "" {
			err = recovered(func() error { return b.sweep(ctx, settings.Discord.Server) })
		}
		if err != nil && ctx.Err() == nil {
			b.cfg.Log.Warn("members' roles could not be looked up, and stay as they were", "error", err)
		}
		b.awaitSettings(ctx, settings.Discord, sweepInterval*b.cfg.Pace)
	}
	return nil
}

// sweep looks every known user up. It goes on past one whom Discord does not answer for.
func (b *Bot) sweep(ctx context.Context, home string) (missed error) {
	server, err := snowflake.Parse(home)
	if err != nil {
		return errNoHome
	}
	users, err := b.contest.DiscordUsers(ctx)
	if err != nil {
		return err
	}
	for _, user := range users {
		if err := b.lookUp(ctx, server, user); passing(err) {
			missed = err
		} else if err != nil {
			return fmt.Errorf("is the bot in the server %s? %w", home, err)
		}
		// Verdicts share the bot's global rate limit.
		if !wait.For(ctx, b.cfg.Pace/10) {
			return errors.Join(missed, ctx.Err())
		}
	}
	return missed
}

// lookUp takes a role away only on Discord's word that the user lacks it, or has gone.
func (b *Bot) lookUp(ctx context.Context, server snowflake.ID, user string) error {
	id, err := snowflake.Parse(user)
	if err != nil {
		return err
	}
	patience, cancel := context.WithTimeout(ctx, memberPatience*b.cfg.Pace)
	defer cancel()
	var member *disgo.Member
	err = retry(patience, b.cfg.Pace, func() (err error) {
		member, err = b.rest.GetMember(server, id, within(patience))
		return err
	})
	switch {
	case hasCode(err, codeUnknownMember, codeUnknownUser):
		return b.contest.NoteRoles(ctx, contest.Identity{Provider: contest.Discord, Subject: user}, nil)
	case err != nil:
		return err
	}
	return b.contest.NoteRoles(ctx, memberIdentity(member.User), rolesOf(*member, server.String()))
}
