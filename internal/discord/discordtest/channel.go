package discordtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
)

// CloseDirect makes a user refuse direct messages.
func (s *Server) CloseDirect(u User) { s.update(func() { s.closedDMs[u.ID] = true }) }

// Posts waits until the bot has posted at least n messages in Kernels, and returns all.
func (s *Server) Posts(n int) []Message {
	s.t.Helper()
	return s.messages(channelID, n)
}

// Channel is a text channel of the home server.
type Channel struct{ ID, Name string }

// Commands are typed in Kernels. NewsChannel is a second one.
var (
	Kernels     = Channel{channelID, "kernels"}
	NewsChannel = Channel{newsID, "news"}
)

// News is Posts for NewsChannel.
func (s *Server) News(n int) []Message {
	s.t.Helper()
	return s.messages(newsID, n)
}

// Direct waits until the user has at least n direct messages, and returns all.
func (s *Server) Direct(u User, n int) []Message {
	s.t.Helper()
	return s.messages(u.ID, n)
}

func (s *Server) messages(channel string, n int) (messages []Message) {
	s.t.Helper()
	s.await(func() string { return fmt.Sprintf("%d messages in a channel that holds %q", n, messages) }, func() bool {
		messages = slices.Clone(s.channels[channel])
		return len(messages) >= n
	})
	return messages
}

// openDirect gives the channel the id of its user.
func (s *Server) openDirect(r *request) response {
	var body struct {
		Recipient string `json:"recipient_id"`
	}
	if err := json.Unmarshal(r.payload, &body); err != nil {
		return badBody(err)
	}
	if _, open := s.channels[body.Recipient]; !open {
		s.channels[body.Recipient] = nil
	}
	return ok(object{"id": body.Recipient, "type": 1, "recipients": []object{{"id": body.Recipient}}})
}

func (s *Server) postMessage(r *request) response {
	channel := r.PathValue("channel_id")
	if _, open := s.channels[channel]; !open {
		return refusal(http.StatusNotFound, 10003, "Unknown Channel")
	}
	var body messageBody
	if err := json.Unmarshal(r.payload, &body); err != nil {
		return badBody(err)
	}
	m, err := body.applyTo(Message{}, r.files)
	switch {
	case err != nil:
		return badBody(err)
	case body.Flags&ephemeralFlag != 0:
		return blame(http.StatusBadRequest, 50035, "a channel message cannot be ephemeral")
	case s.closedDMs[channel]:
		return refusal(http.StatusForbidden, 50007, "Cannot send messages to this user")
	}
	if !body.EnforceNonce || !s.nonces[body.Nonce] {
		s.channels[channel] = append(s.channels[channel], m)
	}
	s.nonces[body.Nonce] = body.Nonce != ""
	return ok(object{"id": s.snowflake(), "channel_id": channel})
}
