package discord

import (
	"context"
	"time"

	disgo "github.com/disgoorg/disgo/discord"

	"github.com/warpcup/warpcup/internal/contest"
)

const (
	// acknowledgeTimeout is beyond the 3 s after which Discord takes no first response.
	acknowledgeTimeout = 5 * time.Second
	// lookupTimeout leaves time within those 3 s to say that a lookup failed.
	lookupTimeout = 2500 * time.Millisecond
	// workTimeout bounds a command that has been acknowledged.
	workTimeout = time.Minute

	failure = "That did not work"
)

// errStale answers a command or button that another release of the bot made.
const errStale = contest.Refusal("this command or button is out of date; restart Discord and run the command again")

func (b *Bot) handle(interaction disgo.Interaction) error {
	switch i := interaction.(type) {
	case disgo.AutocompleteInteraction:
		return b.complete(i)
	case disgo.ComponentInteraction:
		return b.press(i)
	case disgo.ApplicationCommandInteraction:
		if data, ok := i.Data.(disgo.SlashCommandInteractionData); ok {
			return b.run(call{SlashCommandInteractionData: data, interaction: i})
		}
	}
	return b.refuse(interaction, errStale)
}

func (b *Bot) run(c call) error {
	i := c.interaction
	cmd, known := commandAt(c.CommandPath())
	work := func(ctx context.Context) (_ message, err error) {
		if c.caller, err = b.admit(ctx, i, cmd); err != nil {
			return message{}, err
		}
		return cmd.answer(b, ctx, c)
	}
	switch _, attached := c.OptAttachment("kernel"); {
	case !known:
		return b.refuse(i, errStale)
	case cmd.answer == nil || attached:
		return b.submit(c, cmd)
	case !cmd.public():
		return b.answerPrivately(i, work)
	}
	// A public answer is not deferred, since a refusal could then not be private.
	m, err := bounded(b.serving, lookupTimeout, work)
	if err != nil {
		return b.refuse(i, err)
	}
	return b.respond(i, disgo.InteractionResponseTypeCreateMessage, m.create(disgo.MessageFlagsNone))
}

// answerPrivately acknowledges first, so that an act is done once, and is never done with no way left to say so.
func (b *Bot) answerPrivately(i disgo.Interaction, work func(context.Context) (message, error)) error {
	if fresh, err := b.acknowledge(i); err != nil || !fresh {
		return err
	}
	m, err := bounded(b.serving, workTimeout, work)
	if err != nil {
		m = b.explain(failure, err)
	}
	return b.conclude(addressOf(i), m)
}

// conclude fills in a deferred reply.
func (b *Bot) conclude(to address, m message) error {
	return retry(b.serving, b.cfg.Pace, func() error { return b.edit(b.serving, &to, m) })
}

// press turns the page for a list's owner. Anyone else gets a private copy with their own rank.
func (b *Bot) press(i disgo.ComponentInteraction) error {
	v, ok := parseView(i.Data.CustomID())
	if !ok {
		return b.refuse(i, errStale)
	}
	inPlace := v.owner == i.User().ID && (v.list.public() || i.Message.Flags.Has(disgo.MessageFlagEphemeral))
	v.owner = i.User().ID
	m, err := bounded(b.serving, lookupTimeout, func(ctx context.Context) (message, error) {
		caller, err := b.identify(ctx, i)
		if err != nil {
			return message{}, err
		}
		return b.render(ctx, v, caller)
	})
	switch {
	case err != nil:
		return b.refuse(i, err)
	case inPlace:
		return b.respond(i, disgo.InteractionResponseTypeUpdateMessage, m.update())
	}
	return b.respond(i, disgo.InteractionResponseTypeCreateMessage, m.create(disgo.MessageFlagEphemeral))
}

// refuse answers an interaction with an error, in private.
func (b *Bot) refuse(i disgo.Interaction, cause error) error {
	return b.respond(i, disgo.InteractionResponseTypeCreateMessage, b.explain(failure, cause).create(disgo.MessageFlagEphemeral))
}

// explain words an error for the contestant. The text of one of ours goes to the log alone.
func (b *Bot) explain(title string, cause error) message {
	if contest.Refused(cause) {
		return notice(title, red, codeBlock(cause.Error(), maxDescription))
	}
	b.cfg.Log.Error("a Discord command failed", "error", cause)
	return notice(title, amber, "The fault is ours. Try again in a moment, and tell an organiser if it lasts.")
}

// acknowledge defers a private reply, and reports whether this is the interaction's first delivery.
func (b *Bot) acknowledge(i disgo.Interaction) (fresh bool, err error) {
	return b.firstResponse(i, disgo.InteractionResponseTypeDeferredCreateMessage, disgo.MessageCreate{Flags: disgo.MessageFlagEphemeral})
}

func (b *Bot) respond(i disgo.Interaction, kind disgo.InteractionResponseType, data disgo.InteractionResponseData) error {
	_, err := b.firstResponse(i, kind, data)
	return err
}

// firstResponse takes an interaction that Discord delivered twice for no error.
func (b *Bot) firstResponse(i disgo.Interaction, kind disgo.InteractionResponseType, data disgo.InteractionResponseData) (bool, error) {
	ctx, cancel := context.WithTimeout(b.serving, acknowledgeTimeout)
	defer cancel()
	tries := 0
	err := retry(ctx, b.cfg.Pace/10, func() error {
		tries++
		return b.rest.CreateInteractionResponse(i.ID(), i.Token(), disgo.InteractionResponse{Type: kind, Data: data}, within(ctx))
	})
	if hasCode(err, codeAlreadyAcknowledged) {
		// After a retry, the earlier response was our own, whose answer was lost.
		return tries > 1, nil
	}
	return true, err
}
