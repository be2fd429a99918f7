package discord

import (
	disgo "github.com/disgoorg/disgo/discord"

	"github.com/warpcup/warpcup/internal/entry"
)

// maxOptionLength is ample for a name or a shape.
const maxOptionLength = 200

var commands = []disgo.ApplicationCommandCreate{
	command("submit", "Have a kernel, or a host function solve or solution, checked, timed and ranked",
		disgo.ApplicationCommandOptionAttachment{Name: "kernel", Description: "Your .cu or .ptx file", Required: true},
		textOption("name", "The kernel's name, if the file has several"),
		textOption("local_size", "Threads in a block, such as (16, 16, 1); a host function needs none"),
		textOption("global_size", "Blocks in the grid (not threads), such as (64, 64, 1); a host function needs none"),
		disgo.ApplicationCommandOptionBool{Name: "transpose_a", Description: "Get A transposed in memory, at no cost"},
		disgo.ApplicationCommandOptionBool{Name: "transpose_b", Description: "Get B transposed in memory, at no cost"},
		challengeOption("The challenge, if the file or the kernel is not named like it"),
		textOption("shared_bytes", "Dynamic shared memory for each block, such as 8192 or 2*32*32*4"),
	),
	command("show", "Show a leaderboard, or the list of challenges", challengeOption("The challenge whose leaderboard to show")),
	command("submissions", "List your own submissions, in private", challengeOption("Only this challenge")),
}

func command(name, description string, options ...disgo.ApplicationCommandOption) disgo.SlashCommandCreate {
	return disgo.SlashCommandCreate{
		Name:        name,
		Description: description,
		Options:     options,
		// A competition belongs to a server: there is nowhere to announce in a direct message.
		Contexts:         []disgo.InteractionContextType{disgo.InteractionContextTypeGuild},
		IntegrationTypes: []disgo.ApplicationIntegrationType{disgo.ApplicationIntegrationTypeGuildInstall},
	}
}

func textOption(name, description string) disgo.ApplicationCommandOptionString {
	return disgo.ApplicationCommandOptionString{Name: name, Description: description, MaxLength: new(maxOptionLength)}
}

func challengeOption(description string) disgo.ApplicationCommandOptionString {
	option := textOption("challenge", description)
	option.Autocomplete = true
	return option
}

func entryOptions(data disgo.SlashCommandInteractionData) entry.Options {
	given := func(name string) *bool {
		if on, ok := data.OptBool(name); ok {
			return &on
		}
		return nil
	}
	return entry.Options{
		Challenge:  data.String("challenge"),
		Name:       data.String("name"),
		Block:      data.String("local_size"),
		Grid:       data.String("global_size"),
		Shared:     data.String("shared_bytes"),
		TransposeA: given("transpose_a"),
		TransposeB: given("transpose_b"),
	}
}
