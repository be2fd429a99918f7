package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/warpcup/warpcup/internal/contest"
)

// Relay is what a relay's token stands for.
type Relay struct {
	Realm string `json:"realm" doc:"Names the hosts that share their Unix accounts."`
}

// Registration binds a Unix account, which the relay has established, to a Discord id.
type Registration struct {
	UID       uint32 `json:"uid" maximum:"4294967295"`
	Account   string `json:"account,omitempty" doc:"The account's name, where the host tells it."`
	DiscordID string `json:"discord_id" doc:"As the person typed it."`
}

// Registered is the answer to a registration.
type Registered struct {
	Message string `json:"message" doc:"For the person who registered."`
}

const maxRegistrationBytes = 16 << 10

func (s *server) routeRelay() {
	route(s, relays, huma.Operation{
		OperationID: "get-relay", Path: "/relay", Summary: "Check a relay's token",
	}, func(_ context.Context, relay caller, _ *struct{}) (*reply[Relay], error) {
		return &reply[Relay]{Relay{relay.realm}}, nil
	})
	route(s, relays, huma.Operation{
		OperationID: "register", Method: http.MethodPost, Path: "/registrations", Summary: "Verify a Discord user by a Unix account",
		MaxBodyBytes: maxRegistrationBytes,
	}, func(ctx context.Context, relay caller, in *struct{ Body Registration }) (*reply[Registered], error) {
		unix := contest.UnixAccount{Realm: relay.realm, UID: in.Body.UID, Name: in.Body.Account}
		message, err := s.contest.Register(ctx, unix, in.Body.DiscordID)
		return &reply[Registered]{Registered{message}}, err
	})
}
