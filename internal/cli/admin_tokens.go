package cli

import (
	"context"

	"github.com/warpcup/warpcup/internal/contest"
)

func tokenActions() []adminAction {
	return []adminAction{
		{use: "token USER", short: "Print a new API token, and create the user if need be", example: "token first", starts: true, run: newToken},
		{use: "relay-token NAME", short: "Print a token for the relays of hosts that share their accounts", example: "relay-token login",
			run: newRelayToken},
	}
}

func newToken(ctx context.Context, a *admin, args []string) error {
	user, err := a.FindUser(ctx, a.caller, args[0], true)
	if err != nil {
		return err
	}
	secret, err := a.NewTokenFor(ctx, a.caller, user.ID, contest.APIToken)
	if err == nil {
		a.say("%s", secret.Text)
	}
	return err
}

func newRelayToken(ctx context.Context, a *admin, args []string) error {
	secret, err := a.NewRelayToken(ctx, a.caller, args[0])
	if err == nil {
		a.say("%s", secret.Text)
	}
	return err
}
