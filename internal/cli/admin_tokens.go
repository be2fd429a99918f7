package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/contest"
)

var adminTokens = []adminAction{
	{"token USER", "Print a new API token, and create the user if need be", "token first --data /srv/warpcup", "", (*admin).token},
	{"worker-token NAME", "Print a token with which workers join", "worker-token lab-h100", "", (*admin).workerToken},
	{"relay-token NAME", "Print a token for the relays of hosts that share their accounts", "relay-token cs-login", "", (*admin).relayToken},
	{"link USER", "Print a link that signs a user in to the site, once", "link first", "", (*admin).link},
	{"invite", "Print a link by which people join as verified users", "invite --uses 30 --label 'the Monday class'", "uses label",
		(*admin).invite},
	{"tokens [USER]", "List a user's tokens, or else the invitations and those of workers and relays", "tokens first", "list",
		(*admin).tokens},
	{"revoke-token ID [USER]", "End one of the tokens that admin tokens lists", "revoke-token 7 first", "", (*admin).revokeToken},
}

func (a *admin) token(ctx context.Context, args []string) error {
	user, err := a.FindUser(ctx, a.caller, args[0], true)
	if err != nil {
		return err
	}
	secret, err := a.NewTokenFor(ctx, a.caller, user.ID, contest.APIToken)
	return a.confirm(err, "%s", secret.Text)
}

func (a *admin) workerToken(ctx context.Context, args []string) error {
	secret, err := a.NewWorkerToken(ctx, a.caller, args[0])
	return a.confirm(err, "%s", secret.Text)
}

func (a *admin) relayToken(ctx context.Context, args []string) error {
	secret, err := a.NewRelayToken(ctx, a.caller, args[0])
	return a.confirm(err, "%s", secret.Text)
}

func (a *admin) link(ctx context.Context, args []string) error {
	user, err := a.FindUser(ctx, a.caller, args[0], false)
	if err != nil {
		return err
	}
	return a.printLink(ctx, func() (contest.Secret, error) { return a.NewTokenFor(ctx, a.caller, user.ID, contest.Link) })
}

func (a *admin) invite(ctx context.Context, _ []string) error {
	return a.printLink(ctx, func() (contest.Secret, error) { return a.Invite(ctx, a.caller, a.label, a.uses) })
}

func (a *admin) printLink(ctx context.Context, issue func() (contest.Secret, error)) error {
	settings, err := a.Settings(ctx)
	if err != nil {
		return err
	} else if settings.SiteURL == "" {
		return errors.New("the site's address is not known yet; start warpcup serve once, with --public-url if others are to reach it")
	}
	secret, err := issue()
	if err != nil {
		return err
	}
	a.say("%s%s", settings.SiteURL, secret.Path())
	a.note("It works for %s, until %s UTC.", english.Plural(secret.Uses, "use", ""), inUTC(secret.Expires))
	return nil
}

func (a *admin) tokens(ctx context.Context, args []string) error {
	user, err := a.holder(ctx, args)
	if err != nil {
		return err
	}
	tokens, err := a.Tokens(ctx, a.caller, user)
	if err != nil {
		return err
	}
	list := adminList[contest.Token, adminToken]{"tokens", "ID|KIND|MADE (UTC)|EXPIRES (UTC)|USES LEFT|LABEL", tokenCells, adminTokenOf}
	return list.printPageOf(a, tokens)
}

func tokenCells(t contest.Token) []string {
	expires, uses := "never", ""
	if !t.Expires.IsZero() {
		expires = inUTC(t.Expires)
	}
	if left := adminTokenOf(t).UsesLeft; left != nil {
		uses = fmt.Sprint(*left)
	}
	return []string{fmt.Sprint(t.ID), string(t.Kind), inUTC(t.Created), expires, uses, t.Label}
}

func (a *admin) revokeToken(ctx context.Context, args []string) error {
	id, err := strconv.ParseInt(args[0], 10, 64)
	if err != nil {
		// It may be the secret itself, so it is not repeated.
		return errors.New("ID is the token's number, which warpcup admin tokens lists")
	}
	user, err := a.holder(ctx, args[1:])
	if err != nil {
		return err
	}
	err = a.RevokeToken(ctx, a.caller, user, contest.TokenID(id))
	if _, missing := errors.AsType[contest.Missing](err); missing && user == 0 {
		return fmt.Errorf("no invitation, worker or relay has the token %d; if it is a user's, name them after it", id)
	}
	return a.confirm(err, "Token %d is revoked.", id)
}
