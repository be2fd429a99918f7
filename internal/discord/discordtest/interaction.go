package discordtest

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// The types of interaction, and of a first response.
const (
	commandInteraction      = 2
	componentInteraction    = 3
	autocompleteInteraction = 4

	messageResponse      = 4
	deferredResponse     = 5
	updateResponse       = 7
	autocompleteResponse = 8
)

var allowedResponses = map[int][]int{
	commandInteraction:      {messageResponse, deferredResponse},
	componentInteraction:    {messageResponse, deferredResponse, updateResponse},
	autocompleteInteraction: {autocompleteResponse},
}

const (
	acknowledgeWithin = 3 * time.Second
	tokenLifetime     = 15 * time.Minute
)

// Interaction is one thing that a user did, with the bot's answer to it.
type Interaction struct {
	ID    string
	Token string

	server *Server
	kind   int
	event  object
	sent   time.Time
	// pressed is the message that held the button.
	pressed Message

	// deliveries is how many acknowledgements a well-behaved bot may send, and acknowledgements how many came.
	deliveries       int
	acknowledgements int
	toldExpired      bool
	versions         []Message
	inPlace          bool
	choices          []Choice
}

func (s *Server) interact(u User, kind int, data object, pressed Message) (i *Interaction) {
	s.update(func() {
		i = &Interaction{ID: s.snowflake(), Token: rand.Text(), server: s, kind: kind, sent: s.now(), pressed: pressed, deliveries: 1}
		i.event = object{
			"id":                    i.ID,
			"token":                 i.Token,
			"type":                  kind,
			"version":               1,
			"application_id":        ApplicationID,
			"attachment_size_limit": maxFileBytes,
			"data":                  data,
		}
		s.origin(i.event, u)
		if kind == componentInteraction {
			flags := map[bool]int{true: ephemeralFlag}[pressed.Private]
			i.event["message"] = object{"id": s.snowflake(), "channel_id": channelID, "flags": flags}
		}
		s.interactions[i.Token] = i
		s.dispatch("INTERACTION_CREATE", i.event)
	})
	return i
}

// Redeliver sends the interaction to the bot once more, and waits for its second acknowledgement.
func (i *Interaction) Redeliver() {
	s := i.server
	s.t.Helper()
	s.update(func() {
		i.deliveries++
		s.dispatch("INTERACTION_CREATE", i.event)
	})
	s.await(func() string { return "a second acknowledgement" }, func() bool { return i.acknowledgements == i.deliveries })
}

// Await returns the first version of the reply that matches.
func (i *Interaction) Await(matches func(Message) bool) (m Message) {
	i.server.t.Helper()
	i.server.await(func() string { return fmt.Sprintf("another reply than %q", i.versions) }, func() bool {
		at := slices.IndexFunc(i.versions, matches)
		if at >= 0 {
			m = i.versions[at]
		}
		return at >= 0
	})
	return m
}

// AwaitText returns the first version of the reply that holds text.
func (i *Interaction) AwaitText(text string) Message {
	i.server.t.Helper()
	return i.Await(func(m Message) bool { return strings.Contains(m.String(), text) })
}

// Reply returns the first version of the reply that is more than a placeholder.
func (i *Interaction) Reply() Message {
	i.server.t.Helper()
	return i.Await(func(m Message) bool { return !m.Thinking })
}

// Versions returns all that the reply has been, in order.
func (i *Interaction) Versions() (versions []Message) {
	i.server.update(func() { versions = slices.Clone(i.versions) })
	return versions
}

// InPlace reports whether the reply to a button took the place of the button's message.
func (i *Interaction) InPlace() (inPlace bool) {
	i.server.update(func() { inPlace = i.inPlace })
	return inPlace
}

func (s *Server) acknowledge(r *request) response {
	i := s.interactions[r.PathValue("interaction_token")]
	if i == nil || i.ID != r.PathValue("interaction_id") {
		return blame(http.StatusNotFound, 10062, "there is no such interaction")
	}
	if i.acknowledgements > 0 {
		if i.acknowledgements++; i.acknowledgements > i.deliveries {
			return blame(http.StatusBadRequest, 40060, "the interaction was acknowledged twice")
		}
		return refusal(http.StatusBadRequest, 40060, "Interaction has already been acknowledged.")
	}
	if late := r.arrived.Sub(i.sent); late > acknowledgeWithin {
		return blame(http.StatusNotFound, 10062, "the acknowledgement took %s and is due within 3 s", late)
	}
	if err := i.respond(r); err != nil {
		return badBody(err)
	}
	i.acknowledgements++
	return response{status: http.StatusNoContent}
}

func (i *Interaction) respond(r *request) error {
	var body struct {
		Type int `json:"type"`
		Data struct {
			messageBody
			Choices []Choice `json:"choices"`
		} `json:"data"`
	}
	if err := json.Unmarshal(r.payload, &body); err != nil {
		return err
	}
	if !slices.Contains(allowedResponses[i.kind], body.Type) {
		return fmt.Errorf("a response of type %d does not answer an interaction of type %d", body.Type, i.kind)
	}
	var broken rules
	m := Message{Private: body.Data.Flags&ephemeralFlag != 0}
	switch body.Type {
	case autocompleteResponse:
		broken.require(body.Data.Choices != nil, "choices is missing")
		broken.choices(body.Data.Choices)
		i.choices = body.Data.Choices
		return broken.err()
	case deferredResponse:
		if body.Data.Flags&^ephemeralFlag != 0 {
			return fmt.Errorf("a deferral takes no flag but ephemeral, and got %d", body.Data.Flags)
		}
		m.Thinking = true
		i.versions = append(i.versions, m)
		return nil
	case updateResponse:
		m, i.inPlace = i.pressed, true
	}
	return i.revise(m, body.Data.messageBody, r.files)
}

func (i *Interaction) revise(m Message, body messageBody, files []File) error {
	m, err := body.applyTo(m, files)
	if err == nil {
		i.versions = append(i.versions, m)
	}
	return err
}

func (s *Server) editReply(r *request) response {
	i := s.interactions[r.PathValue("webhook_token")]
	switch {
	case i == nil || r.PathValue("webhook_id") != ApplicationID || len(i.versions) == 0:
		return blame(http.StatusNotFound, 10015, "there is no reply to edit")
	case i.toldExpired:
		return blame(http.StatusUnauthorized, 50027, "a token was used again after it was refused")
	case r.arrived.Sub(i.sent) > tokenLifetime:
		i.toldExpired = true
		return refusal(http.StatusUnauthorized, 50027, "Invalid Webhook Token")
	}
	var body messageBody
	err := json.Unmarshal(r.payload, &body)
	if err == nil {
		err = i.revise(i.versions[len(i.versions)-1], body, r.files)
	}
	if err != nil {
		return badBody(err)
	}
	return ok(object{"id": i.ID, "channel_id": channelID})
}
