package discord

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
)

const tokenLabel = "from /login in Discord"

func (b *Bot) verify(ctx context.Context, c call) (message, error) {
	me, err := b.contest.Me(ctx, c.caller)
	if me.Unverified != "" {
		// A block keeps the command that it may hold fit for copying.
		return notice("Not verified", amber, codeBlock(me.Unverified, maxDescription)), err
	}
	how := plain(me.Standing(), noteUnits)
	return notice("Verified", green, "You are "+how+", so you are on the online leaderboard and can win prizes."), err
}

func (b *Bot) login(ctx context.Context, c call) (message, error) {
	settings, err := b.contest.Settings(ctx)
	if err != nil {
		return message{}, err
	}
	link, err := b.contest.NewToken(ctx, c.caller, contest.Link, tokenLabel)
	if err != nil {
		return message{}, err
	}
	token, err := b.contest.NewToken(ctx, c.caller, contest.APIToken, tokenLabel)
	if err != nil {
		return message{}, err
	}
	me, err := b.contest.Me(ctx, c.caller)
	site := strings.TrimSuffix(cmp.Or(b.cfg.SiteURL, settings.SiteURL), "/")
	return notice("Sign in", grey, paragraphs(
		lines(
			fmt.Sprintf("[Sign in to the site](%s%s). The link works once, and expires %s.", site, link.Path(), relative(link.Expires)),
			when(b.cfg.SiteURL == "", "The site has no public address, so this may work only on the server's own machine."),
			when(me.Organises && !me.Organiser, "To organise on the site too, name yourself in /organiser appoint.")),
		lines("A new API token, for the command line:",
			codeBlock(fmt.Sprintf("export WARPCUP_TOKEN=%s\nwarpcup submit matmul.cu --server %s", token.Text, site), logUnits),
			fmt.Sprintf("Whoever has either acts as you. Your newest %d tokens work, until you revoke them on your account's page.",
				contest.MaxTokens)))), err
}
