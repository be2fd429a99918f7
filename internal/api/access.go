package api

import (
	"context"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/warpcup/warpcup/internal/contest"
)

// access says whose token an operation takes.
type access int

const (
	// anyone takes a user's token, or none.
	anyone access = iota
	users
	relays
)

const userScheme, relayScheme = "user", "relay"

func (a access) security() []map[string][]string {
	return map[access][]map[string][]string{
		anyone: {{}, {userScheme: {}}},
		users:  {{userScheme: {}}},
		relays: {{relayScheme: {}}},
	}[a]
}

// caller is who a request's token stands for. The zero value is an anonymous reader.
type caller struct {
	contest.Identity
	secret string
	// realm is a relay's.
	realm string
}

type callerKey struct{}

// authenticate comes before anything of the request is read or checked.
func (s *server) authenticate(who access) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		c, err := s.callerOf(ctx.Context(), who, ctx.Header("Authorization"))
		if err != nil {
			s.refuse(ctx, s.problemOf(ctx.Context(), ctx.Operation().OperationID, err))
			return
		}
		next(huma.WithValue(ctx, callerKey{}, c))
	}
}

func (s *server) callerOf(ctx context.Context, who access, header string) (caller, error) {
	scheme, secret, _ := strings.Cut(header, " ")
	switch {
	case header == "" && who == anyone:
		return caller{}, nil
	case !strings.EqualFold(scheme, "Bearer") || secret == "":
		return caller{}, contest.Unknown(`send a token, in the header "Authorization: Bearer TOKEN"`)
	case who == relays:
		token, err := s.contest.CheckToken(ctx, contest.Relay, secret)
		return caller{realm: token.Label}, err
	}
	account, err := s.contest.Authenticate(ctx, contest.APIToken, secret)
	return caller{Identity: account.Identity(), secret: secret}, err
}
