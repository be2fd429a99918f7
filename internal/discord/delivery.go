package discord

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	disgo "github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/wait"
)

const (
	tokenLifetime = 15 * time.Minute
	// statusTimeout drops an edit that a newer status, or the verdict, would wait behind.
	statusTimeout = 10 * time.Second
)

var errTokenDead = errors.New("the interaction's token has expired")

// address is where the answers to one command go. The contest stores that of
// a submission as JSON until the verdict is delivered.
type address struct {
	Interaction snowflake.ID `json:"interaction"`
	// Token is "" once it is known to be dead.
	Token   string       `json:"token"`
	Channel snowflake.ID `json:"channel"`
	User    snowflake.ID `json:"user"`
	// Profile says that the profile was asked for, in place of the verdict.
	Profile bool `json:"profile,omitempty"`
}

func addressOf(i disgo.Interaction) address {
	return address{Interaction: i.ID(), Token: i.Token(), Channel: i.Channel().ID(), User: i.User().ID}
}

func (a address) author() contest.Identity {
	return contest.Identity{Provider: contest.Discord, Subject: a.User.String(), Member: true}
}

func (b *Bot) resumeReplies(ctx context.Context) error {
	replies, err := b.contest.Replies(ctx, contest.Discord)
	for _, reply := range replies {
		b.start(func() error {
			var to address
			if err := json.Unmarshal([]byte(reply.To), &to); err != nil {
				return fmt.Errorf("reading the address of submission %d: %w", reply.Submission, err)
			}
			return b.resumeReply(reply.Submission, to)
		})
	}
	return err
}

// resumeReply does not tell again of a submission that is set aside, except by an edit.
func (b *Bot) resumeReply(id job.ID, to address) error {
	if s, err := b.contest.Status(b.following, to.author(), id); err == nil && s.State == contest.SetAside {
		// If this fails, /submissions still says it.
		_ = b.edit(b.following, &to, statusMessage(s))
		return b.followOnceTakenUp(id, to)
	}
	return b.follow(id, to)
}

func (b *Bot) followOnceTakenUp(id job.ID, to address) error {
	for {
		changed := b.contest.Changed()
		if s, err := b.contest.Status(b.following, to.author(), id); err == nil && s.State != contest.SetAside {
			return b.follow(id, to)
		}
		if !wait.For(b.following, b.cfg.Pace) {
			return b.following.Err()
		}
		select {
		case <-changed:
		case <-b.following.Done():
		}
	}
}

// follow keeps a submission's private reply current, and delivers its verdict.
func (b *Bot) follow(id job.ID, to address) error {
	ctx := b.following
	thinking := true
	show := func(s contest.Status) {
		ctx, cancel := context.WithTimeout(ctx, statusTimeout)
		defer cancel()
		edit := func() error { return b.edit(ctx, &to, statusMessage(s)) }
		err := edit()
		if err != nil && !errors.Is(err, errTokenDead) && b.following.Err() == nil {
			b.cfg.Log.Warn("a status could not be shown", "submission", id, "error", err)
		}
		// The first status is the receipt, and while no worker comes it is the only one.
		if thinking && passing(err) {
			_ = retry(ctx, b.cfg.Pace, edit)
		}
		thinking = false
	}
	var final contest.Status
	err := retry(ctx, b.cfg.Pace, func() (err error) {
		if final, err = b.contest.Follow(ctx, to.author(), id, b.cfg.Pace, show); err != nil && ctx.Err() == nil {
			b.cfg.Log.Error("a submission could not be followed", "submission", id, "error", err)
		}
		return err
	})
	if err != nil {
		return err
	}

	// From here a stop waits a little, so that a restart seldom repeats a message.
	err = errors.Join(b.tell(b.serving, &to, final), b.announceBest(b.serving, to, final))
	if err != nil {
		err = fmt.Errorf("delivering the verdict of submission %d: %w", id, err)
	}
	switch {
	case b.serving.Err() != nil || status(err) == http.StatusUnauthorized:
		// The next start takes up a verdict that was cut short, or needs a new bot token.
		return err
	case final.State != contest.Judged:
		b.start(func() error { return b.followOnceTakenUp(id, to) })
		return err
	}
	return errors.Join(err, retry(b.serving, b.cfg.Pace, func() error { return b.contest.Replied(b.serving, id) }))
}

// tell reaches the author by the first way that is open: the private reply, a
// direct message, or a line in the channel that gives nothing away. A test gets no such line.
func (b *Bot) tell(ctx context.Context, to *address, s contest.Status) error {
	m := statusMessage(s)
	if s.Report != nil && to.Profile {
		m = b.profileMessage(s, true)
	} else if s.Report != nil {
		m = b.verdictMessage(s, true)
	}
	ways := []func() error{
		func() error { return b.edit(ctx, to, m) },
		func() error { return b.sendDirect(ctx, to.User, m, to.nonce("dm", s.State)) },
	}
	if !s.Test {
		ways = append(ways, func() error { return b.post(ctx, to.Channel, pointerMessage(s), to.nonce("line", s.State)) })
	}
	var errs []error
	for _, way := range ways {
		err := retry(ctx, b.cfg.Pace, way)
		if err == nil || ctx.Err() != nil {
			return err
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// announceBest tells the channel of a personal best that anyone there may see: none
// of a test, in a freeze, or of a hidden challenge, which an organiser can enter.
func (b *Bot) announceBest(ctx context.Context, to address, s contest.Status) error {
	if s.Best == nil || !s.Result.PersonalBest || s.Provisional {
		return nil
	}
	if _, err := b.contest.Details(ctx, contest.Identity{Member: true, Public: true}, s.ID); contest.Refused(err) {
		return nil
	} else if err != nil {
		return err
	}
	// A new leader is announced by other means.
	if settings, err := b.contest.Settings(ctx); err != nil || s.TookLead && settings.Discord.Channel == to.Channel.String() {
		return err
	}
	return retry(ctx, b.cfg.Pace, func() error { return b.post(ctx, to.Channel, b.bestMessage(s), to.nonce("best", s.State)) })
}

// edit replaces the private reply. Once Discord has refused a token, it is not sent again.
func (b *Bot) edit(ctx context.Context, to *address, m message) error {
	if to.Token == "" || time.Since(to.Interaction.Time()) > tokenLifetime {
		return errTokenDead
	}
	_, err := b.rest.UpdateInteractionResponse(b.application, to.Token, m.update(), within(ctx))
	if hasCode(err, codeUnknownWebhook, codeBadWebhookToken) || status(err) == http.StatusNotFound {
		to.Token = ""
		return errTokenDead
	}
	return err
}

func (b *Bot) sendDirect(ctx context.Context, user snowflake.ID, m message, nonce string) error {
	channel, err := b.rest.CreateDMChannel(user, within(ctx))
	if err != nil {
		return err
	}
	return b.post(ctx, channel.ID(), m, nonce)
}

// post sends a message that Discord drops if one with its nonce came shortly before.
func (b *Bot) post(ctx context.Context, channel snowflake.ID, m message, nonce string) error {
	create := m.create(disgo.MessageFlagsNone)
	create.Nonce, create.EnforceNonce = nonce, true
	_, err := b.rest.CreateMessage(channel, create, within(ctx))
	return err
}

// nonce names one message about one interaction, in the 25 characters that Discord allows.
func (a address) nonce(way string, state contest.State) string {
	return fmt.Sprintf("%x%.4s%.4s", uint64(a.Interaction), way, state)
}
