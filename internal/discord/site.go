package discord

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
)

// page returns an address on the web site, or "" if contestants cannot reach it.
func (b *Bot) page(path string, query url.Values) string {
	if b.cfg.SiteURL == "" {
		return ""
	}
	return strings.TrimSuffix(b.cfg.SiteURL, "/") + (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

func (b *Bot) submissionURL(id job.ID) string { return b.page(fmt.Sprint("/submissions/", id), nil) }

// boardURL takes "" for the round that the challenge shows first.
func (b *Bot) boardURL(challenge string, board contest.BoardID, round string) string {
	query := inRound(round)
	if board != contest.MainBoard {
		query.Set("board", fmt.Sprint(board))
	}
	return b.page("/challenges/"+challenge, query)
}

func inRound(round string) url.Values {
	if round == "" {
		return url.Values{}
	}
	return url.Values{"round": {round}}
}
