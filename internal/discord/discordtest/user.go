package discordtest

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Option is one option of a command, as a user fills it in.
type Option struct {
	name  string
	kind  int
	value any
	// resolved is what the value is the id of, and section its kind as Discord names it.
	resolved object
	section  string
}

// Text is a string option.
func Text(name, value string) Option { return Option{name: name, kind: stringOption, value: value} }

// Switch is a boolean option.
func Switch(name string, on bool) Option { return Option{name: name, kind: booleanOption, value: on} }

// Number is an integer option.
func Number(name string, n int64) Option { return Option{name: name, kind: integerOption, value: n} }

// As picks the user for an option.
func (u User) As(option string) Option { return Option{option, userOption, u.ID, u.object(), "users"} }

// As picks the role for an option.
func (r Role) As(option string) Option {
	return Option{option, roleOption, r.ID, object{"id": r.ID, "name": r.Name}, "roles"}
}

// As picks the channel for an option.
func (c Channel) As(option string) Option {
	return Option{option, channelOption, c.ID, object{"id": c.ID, "name": c.Name, "type": 0}, "channels"}
}

// Attach uploads a file as an attachment option.
func (s *Server) Attach(option, filename string, content []byte) Option {
	return s.AttachServed(option, filename, len(content), func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) })
}

// AttachServed is an attachment that claims a size, and whose download serve answers.
func (s *Server) AttachServed(option, filename string, size int, serve http.HandlerFunc) Option {
	var id string
	s.update(func() {
		id = s.snowflake()
		s.uploads[id] = serve
	})
	address := fmt.Sprintf("%s/ephemeral-attachments/%s/%s?ex=0&is=0&hm=%s", s.files.URL, url.PathEscape(filename), id, id)
	attachment := object{"id": id, "filename": filename, "size": size, "url": address, "proxy_url": address, "ephemeral": true}
	return Option{name: option, kind: attachmentOption, value: id, resolved: attachment, section: "attachments"}
}

func (s *Server) serveUpload(w http.ResponseWriter, r *http.Request) {
	id := path.Base(r.URL.Path)
	var serve http.HandlerFunc
	s.update(func() {
		if r.Header.Get("Authorization") != "" {
			s.violate("a token was sent to the attachment host")
		}
		serve = s.uploads[id]
	})
	if serve == nil || r.URL.Query().Get("hm") != id {
		serve = http.NotFound
	}
	serve(w, r)
}

// Run sends a slash command, such as "show" or "round close". Like Discord's client, it takes only
// what the bot has registered. It asks for no permission, since a server can open any command to all.
func (s *Server) Run(u User, name string, options ...Option) *Interaction {
	s.t.Helper()
	c := s.registered(name)
	given := []object{}
	resolved := map[string]object{}
	for _, o := range options {
		declared := s.declared(c, o.name)
		text, _ := o.value.(string)
		if declared.Type != o.kind || declared.MaxLength > 0 && len([]rune(text)) > declared.MaxLength {
			s.t.Fatalf("the option %s of /%s does not take %v", o.name, name, o.value)
		}
		given = append(given, object{"name": o.name, "type": o.kind, "value": o.value})
		if o.resolved != nil {
			if resolved[o.section] == nil {
				resolved[o.section] = object{}
			}
			resolved[o.section][text] = o.resolved
		}
	}
	for _, declared := range c.Options {
		if declared.Required && !slices.ContainsFunc(options, func(o Option) bool { return o.name == declared.Name }) {
			s.t.Fatalf("/%s needs the option %s", name, declared.Name)
		}
	}
	data := c.data(given)
	data["resolved"] = resolved
	return s.interact(u, commandInteraction, data, Message{})
}

// Complete types the start of an option, and returns the bot's suggestions.
func (s *Server) Complete(u User, name, option, typed string) (choices []Choice) {
	s.t.Helper()
	c := s.registered(name)
	if !s.declared(c, option).Autocomplete {
		s.t.Fatalf("the option %s of /%s has no autocomplete", option, name)
	}
	focused := []object{{"name": option, "type": stringOption, "value": typed, "focused": true}}
	i := s.interact(u, autocompleteInteraction, c.data(focused), Message{})
	s.await(func() string { return "suggestions" }, func() bool {
		choices = i.choices
		return i.acknowledgements > 0
	})
	return choices
}

// Press presses the button of a message that has the label.
func (s *Server) Press(u User, m Message, label string) *Interaction {
	s.t.Helper()
	at := slices.IndexFunc(m.Buttons, func(b Button) bool { return b.Label == label && !b.Disabled })
	if at < 0 {
		s.t.Fatalf("no button %q can be pressed in:\n%s", label, m)
	}
	return s.interact(u, componentInteraction, object{"component_type": buttonComponent, "custom_id": m.Buttons[at].CustomID}, m)
}

// registered returns a subcommand as a command of its own, with both words in its name.
func (s *Server) registered(name string) command {
	s.t.Helper()
	var commands []command
	s.update(func() { commands = s.commands })
	for _, c := range commands {
		if options, ok := c.runnable()[name]; ok {
			c.Name, c.Options = name, options
			return c
		}
	}
	s.t.Fatalf("the bot has registered no command /%s", name)
	return command{}
}

func (c command) data(options []object) object {
	name, sub, nested := strings.Cut(c.Name, " ")
	if nested {
		options = []object{{"name": sub, "type": subcommandOption, "options": options}}
	}
	return object{"id": c.ID, "name": name, "type": slashCommand, "options": options}
}

func (s *Server) declared(c command, option string) commandOption {
	s.t.Helper()
	at := slices.IndexFunc(c.Options, func(o commandOption) bool { return o.Name == option })
	if at < 0 {
		s.t.Fatalf("/%s has no option %s", c.Name, option)
	}
	return c.Options[at]
}
