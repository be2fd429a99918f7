package discord

import (
	"context"
	"slices"

	disgo "github.com/disgoorg/disgo/discord"

	"github.com/warpcup/warpcup/internal/contest"
)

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
