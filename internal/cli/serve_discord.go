package cli

import (
	"context"
	"fmt"

	"github.com/warpcup/warpcup/internal/discord"
)

const botAdvice = `Discord: off. For the bot, create an application at https://discord.com/developers/applications,
  set WARPCUP_DISCORD_TOKEN to its bot token and start again (docs/discord.md has the steps).`

func (s *server) startBot(ctx context.Context) error {
	if s.Token == "" {
		fmt.Fprintln(s.out, botAdvice)
		return nil
	}
	bot, err := discord.Connect(ctx, discord.Config{
		Token:             s.Token,
		Server:            s.ServerID,
		APIURL:            s.APIURL,
		AttachmentOrigins: s.AttachmentHosts,
		SiteURL:           s.publicURL,
		Version:           version(),
		Log:               s.log,
	}, s.contest)
	if err != nil {
		return err
	}
	s.onStop(bot.Close)
	fmt.Fprintf(s.out, "Discord: connected. Add the bot to a server with\n  %s\n", bot.InviteURL())
	settings, err := s.contest.Settings(ctx)
	if err == nil && (settings.Discord.Server == "" || settings.Discord.Channel == "") {
		fmt.Fprintln(s.out, "  and run /organiser settings there, to choose the channel for announcements and a role that verifies.")
	}
	return err
}
