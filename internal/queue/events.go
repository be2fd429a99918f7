package queue

import (
	"encoding/json"

	"github.com/nats-io/nats.go"

	"github.com/warpcup/warpcup/internal/contest"
)

// Tell sends an event to the other servers, if it can.
func (h *Hub) Tell(e contest.Event) { _, _ = publish(h.cluster, eventsSubject+h.id, "", e) }

// Listen passes on what the other servers tell.
func (h *Hub) Listen(hear func(contest.Event)) error {
	parts := newAssembler(maxCallBytes)
	_, err := h.cluster.Subscribe(eventsSubject+"*", func(msg *nats.Msg) {
		if msg.Subject == eventsSubject+h.id {
			return
		}
		var e contest.Event
		if data, err := parts.add(msg); err == nil && data != nil && json.Unmarshal(data, &e) == nil {
			hear(e)
		}
	})
	return err
}
