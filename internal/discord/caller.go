package discord

import (
	"context"

	disgo "github.com/disgoorg/disgo/discord"

	"github.com/warpcup/warpcup/internal/contest"
)

const (
	errAbroad       = contest.Forbidden("this bot takes commands only in its competition's own Discord server")
	errNotOrganiser = contest.Forbidden("only an organiser may do that: a member with Manage Server, or one who has been appointed")
	errNoHome       = contest.Forbidden("the competition has no Discord server yet; the owner of the bot's application chooses one " +
		"by running /organiser settings in a server that they manage, or by setting WARPCUP_DISCORD_SERVER_ID")
)

// identify returns who is calling, and notes their roles. Anyone can add a public bot to a
// server of their own, so permissions and roles count only in the competition's server.
func (b *Bot) identify(ctx context.Context, i disgo.Interaction) (contest.Identity, error) {
	if i.Member() == nil || i.GuildID() == nil {
		return contest.Identity{}, errAbroad
	}
	caller := memberIdentity(i.User())
	settings, err := b.contest.Settings(ctx)
	switch home := settings.Discord.Server; {
	case err != nil || home == "":
		return caller, err
	case home != i.GuildID().String():
		return contest.Identity{}, errAbroad
	}
	caller.Organiser = manages(i.Member())
	return caller, b.contest.NoteRoles(ctx, caller, rolesOf(i.Member().Member, i.GuildID().String()))
}

// memberIdentity goes by the username, which unlike a display name no two users share.
func memberIdentity(u disgo.User) contest.Identity {
	return contest.Identity{Provider: contest.Discord, Subject: u.ID.String(), Name: u.Username, Member: true}
}

func manages(m *disgo.ResolvedMember) bool {
	return m.Permissions&(disgo.PermissionManageGuild|disgo.PermissionAdministrator) != 0
}

// admit returns the caller of a command that they may run. A server's managers can
// show any command to anyone, so what the command declares to Discord decides nothing.
func (b *Bot) admit(ctx context.Context, i disgo.Interaction, cmd command) (contest.Identity, error) {
	if cmd.forOrganisers() {
		if err := b.chooseHome(ctx, i); err != nil {
			return contest.Identity{}, err
		}
	}
	caller, err := b.identify(ctx, i)
	if caller.Public = cmd.public(); err != nil || !cmd.forOrganisers() {
		return caller, err
	}
	me, err := b.contest.Me(ctx, caller)
	if err == nil && !me.Organises {
		err = errNotOrganiser
	}
	return caller, err
}
