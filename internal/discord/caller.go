package discord

import (
	"context"
	"slices"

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
	return contest.Identity{Provider: provider, Subject: u.ID.String(), Name: u.Username, Member: true}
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

// chooseHome gives a competition that has no server the interaction's, on the word
// of a manager there who owns the application or has been appointed.
func (b *Bot) chooseHome(ctx context.Context, i disgo.Interaction) error {
	settings, err := b.contest.Settings(ctx)
	if err != nil || settings.Discord.Server != "" {
		return err
	}
	caller := memberIdentity(i.User())
	caller.Organiser = slices.Contains(b.owners, i.User().ID)
	me, err := b.contest.Me(ctx, caller)
	switch {
	case err != nil:
		return err
	case !me.Organises || i.Member() == nil || i.GuildID() == nil || !manages(i.Member()):
		return errNoHome
	}
	return b.contest.SetDiscord(ctx, caller, func(d *contest.DiscordSettings) {
		if d.Server == "" {
			d.Server = i.GuildID().String()
		}
	})
}

// moveHome applies Config.Server. The role and the channel of an earlier server mean nothing in another.
func (b *Bot) moveHome(ctx context.Context) error {
	settings, err := b.contest.Settings(ctx)
	if err != nil || b.cfg.Server == "" || b.cfg.Server == settings.Discord.Server {
		return err
	}
	return b.contest.SetDiscord(ctx, contest.Operator("WARPCUP_DISCORD_SERVER_ID"), func(d *contest.DiscordSettings) {
		if d.Server != "" {
			*d = contest.DiscordSettings{}
		}
		d.Server = b.cfg.Server
	})
}
