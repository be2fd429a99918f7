package discord

import (
	"context"
	"slices"
	"strings"

	disgo "github.com/disgoorg/disgo/discord"
	disgojson "github.com/disgoorg/json"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
)

// maxOptionLength is ample for a name or a shape.
const maxOptionLength = 200

type (
	option  = disgo.ApplicationCommandOption
	options = []option
)

// command is one thing that a user can run.
type command struct {
	// name has two words for a subcommand. Those are all for organisers.
	name        string
	description string
	options     options
	// answer is nil for a command that always takes an entry in.
	answer answer
}

type answer func(*Bot, context.Context, call) (message, error)

// call is a command as a user filled it in.
type call struct {
	disgo.SlashCommandInteractionData
	caller      contest.Identity
	interaction disgo.Interaction
}

func (c call) text(name string) string { return strings.TrimSpace(c.String(name)) }

func (c call) reason() string { return c.text("reason") }

func (c call) submission() job.ID { return job.ID(c.Int("id")) }

// firstPage opens a list for the caller.
func (c call) firstPage(l list) view {
	return view{list: l, owner: c.interaction.User().ID, page: 1, round: c.text("round"), challenge: c.text("challenge")}
}

var contestantCommands = []command{
	{"submit", "Have a kernel, or a host function solve or solution, checked, timed and ranked", entryCommandOptions, nil},
	{"test", "Have a kernel checked and explained in private, and never ranked", entryCommandOptions, nil},
	{"profile", "See where an entry's time goes and what to change: of a file, an id, or your latest", profileOptions, (*Bot).profile},
	{"show", "Show a leaderboard, the overall standings, or the list of challenges", options{
		suggested("challenge", "The challenge whose leaderboard to show"),
		suggested("round", "A round, or all-time; with no challenge, its overall standings"),
	}, (*Bot).show},
	{"challenge", "Get a challenge's statement and its starter file", options{suggested("name", "The challenge")}, (*Bot).challenge},
	{"submissions", "List your own submissions, in private", options{suggested("challenge", "Only this challenge")}, opening(submissionsList)},
	{"submission", "Get a submission's full report and its source, in private", options{submissionOption(true)}, (*Bot).submission},
	{"status", "See the workers and the queue", nil, (*Bot).service},
	{"verify", "See whether you are verified, and how to become so", nil, (*Bot).verify},
	{"login", "Get a one-time link to the site and an API token, in private", nil, (*Bot).login},
	{"help", "How to submit, with an example", nil, (*Bot).help},
}

var commands = slices.Concat(contestantCommands, organiserCommands, roundCommands)

// parents describe the commands that hold subcommands.
var parents = map[string]string{
	"organiser": "For organisers: users, submissions, settings and the audit log",
	"round":     "For organisers: rounds and their winners",
}

func (c command) forOrganisers() bool { return strings.Contains(c.name, " ") }

// public reports whether the channel sees the answer.
func (c command) public() bool { return c.name == "show" }

// commandAt takes a path such as "/round/close".
func commandAt(path string) (command, bool) {
	name := strings.ReplaceAll(strings.TrimPrefix(path, "/"), "/", " ")
	if i := slices.IndexFunc(commands, func(c command) bool { return c.name == name }); i >= 0 {
		return commands[i], true
	}
	return command{}, false
}

// declarations are the commands as Discord takes them.
func declarations() (declared []disgo.ApplicationCommandCreate) {
	subcommands := map[string]options{}
	for _, c := range commands {
		if parent, name, nested := strings.Cut(c.name, " "); nested {
			sub := disgo.ApplicationCommandOptionSubCommand{Name: name, Description: c.description, Options: c.options}
			subcommands[parent] = append(subcommands[parent], sub)
		} else {
			declared = append(declared, declaration(c.name, c.description, c.options))
		}
	}
	for name, description := range parents {
		parent := declaration(name, description, subcommands[name])
		parent.DefaultMemberPermissions = disgojson.NewNullablePtr(disgo.PermissionManageGuild)
		declared = append(declared, parent)
	}
	return declared
}

func declaration(name, description string, o options) disgo.SlashCommandCreate {
	return disgo.SlashCommandCreate{
		Name:        name,
		Description: description,
		Options:     o,
		// A competition belongs to a server: there is nowhere to announce in a direct message.
		Contexts:         []disgo.InteractionContextType{disgo.InteractionContextTypeGuild},
		IntegrationTypes: []disgo.ApplicationIntegrationType{disgo.ApplicationIntegrationTypeGuildInstall},
	}
}

func textOption(name, description string) disgo.ApplicationCommandOptionString {
	return disgo.ApplicationCommandOptionString{Name: name, Description: description, MaxLength: new(maxOptionLength)}
}

// suggested is an option with autocomplete: of rounds if it is named round, and else of challenges.
func suggested(name, description string) disgo.ApplicationCommandOptionString {
	o := textOption(name, description)
	o.Autocomplete = true
	return o
}

func required(o disgo.ApplicationCommandOptionString) option {
	o.Required = true
	return o
}

func submissionOption(needed bool) option {
	return disgo.ApplicationCommandOptionInt{Name: "id", Description: "The submission's number", Required: needed, MinValue: new(1)}
}
