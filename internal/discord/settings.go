package discord

import (
	"cmp"
	"context"
	"time"

	disgo "github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/warpcup/warpcup/internal/contest"
)

var settingOptions = options{
	disgo.ApplicationCommandOptionRole{Name: "role", Description: "The role that verifies those who hold it"},
	disgo.ApplicationCommandOptionChannel{
		Name: "channel", Description: "The channel for announcements",
		ChannelTypes: []disgo.ChannelType{disgo.ChannelTypeGuildText, disgo.ChannelTypeGuildNews},
	},
	textOption("register", "The command that unverified users are told to run on the login host"),
	disgo.ApplicationCommandOptionString{
		Name: "clear", Description: "A setting to do without",
		Choices: []disgo.ApplicationCommandOptionChoiceString{
			{Name: "role", Value: "role"}, {Name: "channel", Value: "channel"}, {Name: "register", Value: "register"},
		},
	},
}

func (b *Bot) settings(ctx context.Context, c call) (message, error) {
	if err := b.changeSettings(ctx, c); err != nil {
		return message{}, err
	}
	s, err := b.contest.Settings(ctx)
	d := s.Discord
	m := notice("Settings", grey,
		"Server: this one, "+code(d.Server, nameUnits),
		"Role that verifies: "+cmp.Or(plain(cmp.Or(d.RoleName, d.Role), titleUnits), contest.None),
		"Announcements: "+cmp.Or(when(d.Channel != "", "<#"+d.Channel+">"), contest.None),
		"Register command: "+cmp.Or(when(s.RegisterCommand() != "", code(s.RegisterCommand(), reasonUnits)), contest.None),
		"Intake: "+cmp.Or(when(s.Paused != "", "paused: "+plain(s.Paused, reasonUnits)), "open"))
	if channel, given := c.OptSnowflake("channel"); given && !b.reaches(ctx, channel, addressOf(c.interaction)) {
		m.embed.Color = amber
		m.addField("The bot could not post there", "In that channel, "+channelAdvice+".")
	}
	return m, err
}

func (b *Bot) changeSettings(ctx context.Context, c call) error {
	cleared := c.text("clear")
	if _, given := c.Option(cleared); given {
		return contest.Refusal("give " + cleared + " a value or clear it, and not both")
	}
	touched := func(name string) bool {
		_, given := c.Option(name)
		return given || cleared == name
	}
	id := func(name string) string { return when(cleared != name, c.Snowflake(name).String()) }
	// This one can be refused, so it goes first.
	if touched("register") {
		if err := b.contest.SetRegister(ctx, c.caller, c.text("register")); err != nil {
			return err
		}
	}
	if !touched("role") && !touched("channel") {
		return nil
	}
	return b.contest.SetDiscord(ctx, c.caller, func(d *contest.DiscordSettings) {
		if touched("role") {
			d.Role, d.RoleName = id("role"), c.Role("role").Name
		}
		if touched("channel") {
			d.Channel = id("channel")
		}
	})
}

// reaches tries a channel out, so that a missing permission shows now and not when a round opens.
func (b *Bot) reaches(ctx context.Context, channel snowflake.ID, from address) bool {
	m := notice("Announcements", grey, "New leaders, and the start, end and winners of each round, will be posted here.")
	return b.post(ctx, channel, m, from.nonce("try", "")) == nil
}

// awaitSettings returns once the Discord settings are others, or after a time.
func (b *Bot) awaitSettings(ctx context.Context, were contest.DiscordSettings, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for ctx.Err() == nil {
		changed := b.contest.Changed()
		if now, err := b.contest.Settings(ctx); err == nil && now.Discord != were {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
