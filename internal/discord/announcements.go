package discord

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/disgoorg/snowflake/v2"

	"github.com/warpcup/warpcup/internal/contest"
)

const (
	channelAdvice = "give the bot View Channel, Send Messages and Embed Links, or choose another channel with /organiser settings"
	// longestHold, in paces, is the most time between two tries at an announcement.
	longestHold = 30
)

var errNoChannel = errors.New("no channel is set; choose one with /organiser settings")

// keepAnnouncing posts what the contest has to announce, in order. What cannot be posted
// waits, and is tried again after a pause, or at once in another channel.
func (b *Bot) keepAnnouncing() error {
	ctx, pause, logged := b.following, b.cfg.Pace, ""
	for ctx.Err() == nil {
		changed := b.contest.Changed()
		settings, err := b.contest.Settings(ctx)
		if err == nil {
			err = recovered(func() error { return b.announceDue(ctx, settings.Discord.Channel) })
		}
		if err == nil {
			pause, logged = b.cfg.Pace, ""
			select {
			case <-changed:
			case <-ctx.Done():
			}
			continue
		}
		if ctx.Err() == nil && err.Error() != logged {
			b.cfg.Log.Warn("announcements are held, each for up to a day", "error", err)
			logged = err.Error()
		}
		b.awaitSettings(ctx, settings.Discord, pause)
		pause = min(2*pause, longestHold*b.cfg.Pace)
	}
	return nil
}

func (b *Bot) announceDue(ctx context.Context, channel string) error {
	due, err := b.contest.Announcements(ctx)
	if err != nil || len(due) == 0 {
		return err
	}
	id, err := snowflake.Parse(channel)
	if err != nil {
		return errNoChannel
	}
	for _, a := range due {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		// A stop waits a little for these two steps, and the nonce covers a crash between them.
		nonce := fmt.Sprintf("%.12x", sha256.Sum256([]byte(channel+" "+a.Key)))
		switch err := b.post(b.serving, id, b.news(a), nonce); {
		case hasCode(err, codeBadBody):
			b.cfg.Log.Error("Discord refused an announcement, which is dropped", "announcement", a.Key, "error", err)
		case passing(err):
			return err
		case err != nil:
			return fmt.Errorf("the channel %s is gone or shut; %s: %w", channel, channelAdvice, err)
		}
		// However long the database is away, it must not be posted again.
		if err := retry(b.serving, b.cfg.Pace, func() error { return b.contest.Announced(b.serving, a.Key) }); err != nil {
			return err
		}
	}
	return nil
}

func (b *Bot) news(a contest.Announcement) message {
	if a.Leader != nil {
		return b.featMessage("New leader", *a.Leader, "takes the lead", a.Round)
	}
	title, v := plain(a.Round.Title, titleUnits), view{list: roundList, page: 1}.in(a.Round)
	var m message
	switch a.Kind {
	case contest.RoundOpened:
		// One that was held until after the winners still tells the terms.
		terms := *a.Round
		terms.Winners = nil
		return b.roundMessage(title+" has opened", v, terms)
	case contest.RoundWon:
		return b.roundMessage("Winners of "+title, v, *a.Round)
	case contest.RoundFrozen:
		m = notice("The ranks of "+title+" are frozen", grey, roundLine(a.Round), "Entries still count, and show once the winners are published.")
	default:
		m = notice(title+" has closed", grey, "The leaders are measured again and reviewed, and then the winners are announced here.")
	}
	m.embed.URL = b.page("/rounds/"+a.Round.Name, nil)
	m.addRow(v.to(overallList).button("Standings", true))
	return m
}
