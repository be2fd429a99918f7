package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/warpcup/warpcup/internal/discord"
	"github.com/warpcup/warpcup/internal/wait"
)

const botAdvice = `Discord: off. For the bot, create an application at https://discord.com/developers/applications,
  set WARPCUP_DISCORD_TOKEN to its bot token and start again (docs/organisers.md has the steps).`

// keepBot connects while leading lasts, and stays until draining ends. say gets the outcome of each try, in which an outage is no error.
func (s *server) keepBot(leading, draining context.Context, say func(error)) {
	if s.Token == "" {
		fmt.Fprintln(s.out, botAdvice)
		say(nil)
		return
	}
	// Each try may cost one of the day's logins.
	const longestPause = 2 * time.Minute
	for pause := time.Second; ; pause = min(2*pause, longestPause) {
		bot, err := s.connectBot(leading)
		if err == nil {
			defer bot.Close()
			say(nil)
			<-draining.Done()
			return
		}
		if leading.Err() != nil {
			err = nil
		} else if discord.Unreachable(err) {
			s.log.Warn("Discord cannot be reached; all else goes on, and the bot tries again", "pause", pause, "error", err)
			err = nil
		}
		if say(err); !wait.For(leading, pause) {
			return
		}
	}
}

func (s *server) connectBot(ctx context.Context) (*discord.Bot, error) {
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
		return nil, err
	}
	fmt.Fprintf(s.out, "Discord: connected. Add the bot to a server with\n  %s\n", bot.InviteURL())
	if settings, err := s.contest.Settings(ctx); err == nil && (settings.Discord.Server == "" || settings.Discord.Channel == "") {
		fmt.Fprintln(s.out, "  and run /organiser settings there, to choose the channel for announcements and a role that verifies.")
	}
	return bot, nil
}
