package discordtest

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
)

// The types of option.
const (
	stringOption     = 3
	integerOption    = 4
	booleanOption    = 5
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
}

type commandOption struct {
	Type         int      `json:"type"`
	Name         string   `json:"name"`
	Description  string   `json:"description"`
	Required     bool     `json:"required"`
	Autocomplete bool     `json:"autocomplete"`
	MaxLength    int      `json:"max_length"`
	Choices      []Choice `json:"choices"`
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
	total := r.named(c.Name, c.Description)
	r.count("options", len(c.Options), 25)
	for i, o := range c.Options {
		total += r.named(o.Name, o.Description) + r.choices(o.Choices)
		earlier := c.Options[:i]
		r.require(!slices.ContainsFunc(earlier, func(e commandOption) bool { return e.Name == o.Name }), "two options are named %s", o.Name)
		r.require(!o.Required || i == 0 || earlier[i-1].Required, "the required option %s follows an optional one", o.Name)
		completes := slices.Contains([]int{stringOption, integerOption, numberOption}, o.Type) && len(o.Choices) == 0
		r.require(!o.Autocomplete || completes, "the option %s cannot have autocomplete", o.Name)
		r.require(o.MaxLength <= 6000, "the max_length of %s is over 6000", o.Name)
	}
	r.count("characters in a command", total, 8000)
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
