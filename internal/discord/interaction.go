package discord

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	disgo "github.com/disgoorg/disgo/discord"

	"github.com/warpcup/warpcup/internal/contest"
)

const (
	// acknowledgeTimeout is beyond the 3 s after which Discord takes no first response.
	acknowledgeTimeout = 5 * time.Second
	// lookupTimeout leaves time within those 3 s to say that a lookup failed.
	lookupTimeout = 2500 * time.Millisecond
)

// errStale answers a command or button that another release of the bot made.
const errStale = contest.Refusal("this command or button is out of date; restart Discord and run the command again")

func (b *Bot) handle(interaction disgo.Interaction) error {
	switch i := interaction.(type) {
	case disgo.AutocompleteInteraction:
		return b.respond(i, disgo.InteractionResponseTypeAutocompleteResult, b.suggest(i.Data.String("challenge")))
	case disgo.ComponentInteraction:
		return b.press(i)
	case disgo.ApplicationCommandInteraction:
		if data, ok := i.Data.(disgo.SlashCommandInteractionData); ok {
			return b.run(i, data)
		}
	}
	return b.refuse(interaction, errStale)
}

func (b *Bot) run(i disgo.Interaction, data disgo.SlashCommandInteractionData) error {
	v := view{owner: i.User().ID, page: 1, challenge: strings.TrimSpace(data.String("challenge"))}
	switch name := data.CommandName(); {
	case name == "submit":
		return b.submit(i, data)
	case name == "submissions":
		v.list = submissionsList
		return b.open(i, v, disgo.MessageFlagEphemeral)
	case name == "show" && v.challenge == "":
		v.list = challengesList
		return b.open(i, v, disgo.MessageFlagsNone)
	case name == "show":
		v.list = standingsList
		return b.open(i, v, disgo.MessageFlagsNone)
	}
	return b.refuse(i, errStale)
}

func (b *Bot) open(i disgo.Interaction, v view, flags disgo.MessageFlags) error {
	m, err := b.render(v, identity(i))
	if err != nil {
		return b.refuse(i, err)
	}
	return b.respond(i, disgo.InteractionResponseTypeCreateMessage, m.create(flags))
}

// press turns the page for a list's owner. Anyone else gets a private copy with their own rank.
func (b *Bot) press(i disgo.ComponentInteraction) error {
	v, ok := parseView(i.Data.CustomID())
	if !ok {
		return b.refuse(i, errStale)
	}
	if v.owner != i.User().ID {
		v.owner = i.User().ID
		return b.open(i, v, disgo.MessageFlagEphemeral)
	}
	m, err := b.render(v, identity(i))
	if err != nil {
		return b.refuse(i, err)
	}
	return b.respond(i, disgo.InteractionResponseTypeUpdateMessage, m.update())
}

func (b *Bot) render(v view, caller contest.Identity) (m message, err error) {
	ctx, cancel := context.WithTimeout(b.serving, lookupTimeout)
	defer cancel()
	err = recovered(func() (err error) {
		switch v.list {
		case challengesList:
			m, err = b.challenges(ctx, v, caller)
		case standingsList:
			m, err = b.standings(ctx, v, caller)
		case submissionsList:
			m, err = b.submissions(ctx, v, caller)
		default:
			err = errStale
		}
		return err
	})
	return m, err
}

func (b *Bot) suggest(typed string) disgo.AutocompleteResult {
	choices := []disgo.AutocompleteChoice{}
	found, _ := b.contest.Challenges(b.serving, contest.Identity{}, typed)
	for _, c := range found {
		if len(choices) < maxChoices && length(c.Name) <= maxChoiceLength {
			choices = append(choices, disgo.AutocompleteChoiceString{Name: clip(oneLine(c.Name+": "+c.Title), maxChoiceLength), Value: c.Name})
		}
	}
	return disgo.AutocompleteResult{Choices: choices}
}

// refuse answers an interaction with an error, in private.
func (b *Bot) refuse(i disgo.Interaction, cause error) error {
	return b.respond(i, disgo.InteractionResponseTypeCreateMessage, b.explain("That did not work", cause).create(disgo.MessageFlagEphemeral))
}

// explain words an error for the contestant. The text of one of ours goes to the log alone.
func (b *Bot) explain(title string, cause error) message {
	if contest.Refused(cause) {
		return notice(title, red, codeBlock(cause.Error(), maxDescription))
	}
	b.cfg.Log.Error("a Discord command failed", "error", cause)
	return notice(title, amber, "The fault is ours. Try again in a moment, and tell an organiser if it lasts.")
}

// respond sends an interaction's first response. One that Discord delivered twice is no error.
func (b *Bot) respond(i disgo.Interaction, kind disgo.InteractionResponseType, data disgo.InteractionResponseData) error {
	ctx, cancel := context.WithTimeout(b.serving, acknowledgeTimeout)
	defer cancel()
	err := retry(ctx, b.cfg.Pace/10, func() error {
		return b.rest.CreateInteractionResponse(i.ID(), i.Token(), disgo.InteractionResponse{Type: kind, Data: data}, within(ctx))
	})
	if hasCode(err, codeAlreadyAcknowledged) {
		return nil
	}
	return err
}

// identity goes by the username, which unlike a display name no two users share.
func identity(i disgo.Interaction) contest.Identity {
	return contest.Identity{Provider: provider, Subject: i.User().ID.String(), Name: i.User().Username, Member: true}
}

func recovered(task func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return task()
}
