package discord

import (
	"context"
	"errors"
	"strings"

	disgo "github.com/disgoorg/disgo/discord"

	"github.com/warpcup/warpcup/internal/contest"
)

// suggestions are never nil, which Discord would refuse.
type suggestions []disgo.AutocompleteChoice

func (s *suggestions) add(value, about string) {
	if len(*s) < maxChoices && length(value) <= maxChoiceLength {
		*s = append(*s, disgo.AutocompleteChoiceString{Name: clip(oneLine(value+": "+about), maxChoiceLength), Value: value})
	}
}

// complete suggests what the command's own audience may see, since a channel is shown the options of a public one.
func (b *Bot) complete(i disgo.AutocompleteInteraction) error {
	found, err := bounded(b.serving, lookupTimeout, func(ctx context.Context) (suggestions, error) {
		cmd, known := commandAt(i.Data.CommandPath())
		caller, err := b.identify(ctx, i)
		if caller.Public = !known || cmd.public(); err != nil {
			return nil, err
		}
		name := i.Data.Focused().Name
		if name == "round" {
			return b.suggestRounds(ctx, caller, i.Data.String(name))
		}
		return b.suggestChallenges(ctx, caller, i.Data.String(name))
	})
	if contest.Refused(err) {
		err = nil
	}
	result := disgo.AutocompleteResult{Choices: append(suggestions{}, found...)}
	return errors.Join(err, b.respond(i, disgo.InteractionResponseTypeAutocompleteResult, result))
}

func (b *Bot) suggestChallenges(ctx context.Context, caller contest.Identity, typed string) (found suggestions, err error) {
	catalog, err := b.contest.Challenges(ctx, caller, typed)
	for _, c := range catalog {
		found.add(c.Name, c.Title)
	}
	return found, err
}

func (b *Bot) suggestRounds(ctx context.Context, caller contest.Identity, typed string) (found suggestions, err error) {
	typed = strings.ToLower(strings.TrimSpace(typed))
	matches := func(words string) bool { return strings.Contains(strings.ToLower(words), typed) }
	if caller.Public && matches(contest.AllTime) {
		found.add(contest.AllTime, "all entries, in rounds and outside them")
	}
	rounds, err := b.contest.Rounds(ctx, caller)
	for _, r := range rounds {
		if matches(r.Name + "\n" + r.Title) {
			found.add(r.Name, r.Title+", "+string(r.Phase))
		}
	}
	return found, err
}
