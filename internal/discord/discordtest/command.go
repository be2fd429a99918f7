package discordtest

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
)

// The types of option.
const (
	subcommandOption = 1
	stringOption     = 3
	integerOption    = 4
	booleanOption    = 5
	userOption       = 6
	channelOption    = 7
	roleOption       = 8
	numberOption     = 10
	attachmentOption = 11
)

const slashCommand = 1

type command struct {
	ID          string          `json:"id"`
	Type        int             `json:"type"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Options     []commandOption `json:"options"`
	// Permissions decide who is shown the command, until a server's managers choose otherwise.
	Permissions Permissions `json:"default_member_permissions,string"`
}

type commandOption struct {
	Type         int             `json:"type"`
	Name         string          `json:"name"`
	Description  string          `json:"description"`
	Required     bool            `json:"required"`
	Autocomplete bool            `json:"autocomplete"`
	MaxLength    int             `json:"max_length"`
	Choices      []Choice        `json:"choices"`
	Options      []commandOption `json:"options"`
}

// Commands returns all that can be run, such as "round close", with the permissions that each declares.
func (s *Server) Commands() map[string]Permissions {
	all := map[string]Permissions{}
	s.update(func() {
		for _, c := range s.commands {
			for name := range c.runnable() {
				all[name] = c.Permissions
			}
		}
	})
	return all
}

// runnable returns the options of the command, or of each of its subcommands.
func (c command) runnable() map[string][]commandOption {
	if len(c.Options) == 0 || c.Options[0].Type != subcommandOption {
		return map[string][]commandOption{c.Name: c.Options}
	}
	all := map[string][]commandOption{}
	for _, sub := range c.Options {
		all[c.Name+" "+sub.Name] = sub.Options
	}
	return all
}

// Choice is one suggestion for an option.
type Choice struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

var commandName = regexp.MustCompile(`^[-_'\p{Ll}\p{Lo}\p{Lm}\p{N}\p{Devanagari}\p{Thai}]{1,32}$`)

func (s *Server) setCommands(r *request) response {
	if r.PathValue("application_id") != ApplicationID {
		return blame(http.StatusForbidden, 50001, "the application is not the bot's")
	}
	var commands []command
	if err := json.Unmarshal(r.payload, &commands); err != nil {
		return badBody(err)
	}
	var broken rules
	broken.count("commands", len(commands), 100)
	names := map[string]bool{}
	for i, c := range commands {
		broken.require(!names[c.Name], "two commands are named %s", c.Name)
		names[c.Name] = true
		broken.command(c)
		commands[i].ID, commands[i].Type = s.snowflake(), slashCommand
	}
	if err := broken.err(); err != nil {
		return badBody(err)
	}
	s.commands = commands
	return ok(commands)
}

func (r *rules) command(c command) {
	r.count("characters in a command", r.named(c.Name, c.Description)+r.options(c.Options), 8000)
}

func (r *rules) options(options []commandOption) (total int) {
	r.count("options", len(options), 25)
	for i, o := range options {
		total += r.named(o.Name, o.Description) + r.choices(o.Choices) + r.options(o.Options)
		earlier := options[:i]
		r.require((o.Type == subcommandOption) == (options[0].Type == subcommandOption), "%s mixes subcommands and options", o.Name)
		r.require(!slices.ContainsFunc(earlier, func(e commandOption) bool { return e.Name == o.Name }), "two options are named %s", o.Name)
		r.require(!o.Required || i == 0 || earlier[i-1].Required, "the required option %s follows an optional one", o.Name)
		completes := slices.Contains([]int{stringOption, integerOption, numberOption}, o.Type) && len(o.Choices) == 0
		r.require(!o.Autocomplete || completes, "the option %s cannot have autocomplete", o.Name)
		r.require(o.MaxLength <= 6000, "the max_length of %s is over 6000", o.Name)
	}
	return total
}

func (r *rules) named(name, description string) int {
	r.require(commandName.MatchString(name), "%q is not a valid name", name)
	return len([]rune(name)) + r.text("the description of "+name, description, 1, 100)
}

func (r *rules) choices(choices []Choice) (total int) {
	r.count("choices", len(choices), 25)
	for _, c := range choices {
		total += r.text("a choice's name", c.Name, 1, 100) + r.text("a choice's value", c.Value, 0, 100)
	}
	return total
}
