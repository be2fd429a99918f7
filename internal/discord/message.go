package discord

import (
	"slices"
	"strconv"
	"strings"

	disgo "github.com/disgoorg/disgo/discord"
)

// Discord's limits, in UTF-16 units where they are lengths.
const (
	maxDescription  = 4096
	maxTitle        = 256
	maxChoices      = 25
	maxChoiceLength = 100
	maxLabel        = 80
	maxCustomID     = 100
	maxRowButtons   = 5
)

// The colours of an embed's edge.
const (
	green = 0x2ea043
	red   = 0xda3633
	amber = 0xd29922
	grey  = 0x6e7681
)

// message is anything that the bot says.
type message struct {
	embed disgo.Embed
	rows  []disgo.ContainerComponent
	files []file
}

// file is an attachment. Its name is always one of ours.
type file struct{ name, text string }

func notice(title string, colour int, text ...string) message {
	return message{embed: disgo.Embed{Title: clip(title, maxTitle), Color: colour, Description: lines(text...)}}
}

func done(text ...string) message { return notice("Done", green, text...) }

// when returns text if the condition holds. The functions below leave out the "" that it returns otherwise.
func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func dotted(parts ...string) string     { return joined(" · ", parts) }
func lines(parts ...string) string      { return joined("\n", parts) }
func paragraphs(parts ...string) string { return joined("\n\n", parts) }

func joined(between string, parts []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), between)
}

// atMost returns the start of a list that may be too long for a message.
func atMost[T any](n int, all []T) []T { return all[:min(n, len(all))] }

func (m *message) setFooter(text string) { m.embed.Footer = &disgo.EmbedFooter{Text: text} }

func (m *message) addField(name, value string) {
	m.embed.Fields = append(m.embed.Fields, disgo.EmbedField{Name: name, Value: value})
}

func (m *message) addRow(buttons []disgo.InteractiveComponent) {
	if len(buttons) > 0 {
		m.rows = append(m.rows, disgo.NewActionRow(buttons...))
	}
}

func noMentions() *disgo.AllowedMentions {
	return &disgo.AllowedMentions{Parse: []disgo.AllowedMentionType{}}
}

func (m message) create(flags disgo.MessageFlags) disgo.MessageCreate {
	return disgo.MessageCreate{
		Embeds:          []disgo.Embed{m.embed},
		Components:      m.rows,
		Files:           m.uploads(),
		Flags:           flags,
		AllowedMentions: noMentions(),
	}
}

// update replaces all of a message, so that sending it twice doubles nothing.
func (m message) update() disgo.MessageUpdate {
	attachments := []disgo.AttachmentUpdate{}
	for i, f := range m.files {
		attachments = append(attachments, upload{ID: strconv.Itoa(i), Filename: f.name})
	}
	return disgo.MessageUpdate{
		Embeds:          &[]disgo.Embed{m.embed},
		Components:      new(append([]disgo.ContainerComponent{}, m.rows...)),
		Attachments:     &attachments,
		Files:           m.uploads(),
		AllowedMentions: noMentions(),
	}
}

func (m message) uploads() []*disgo.File {
	var files []*disgo.File
	for _, f := range m.files {
		files = append(files, disgo.NewFile(f.name, "", strings.NewReader(f.text)))
	}
	return files
}

// upload lists a new file in an edit. disgo's own type sends the id as a
// number, where Discord's schema asks for a string.
type upload struct {
	disgo.AttachmentKeep
	ID       string `json:"id"`
	Filename string `json:"filename"`
}
