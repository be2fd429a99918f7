package discord

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	disgo "github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/warpcup/warpcup/internal/contest"
)

// pageSize rows of the longest kind fit one description.
const pageSize = 10

// list is what a paged message shows. The names are in buttons already sent, so they never change.
type list string

const (
	challengesList list = "challenges"
	standingsList  list = "standings"
	overallList    list = "overall"
	roundList      list = "round"

	submissionsList list = "submissions"
	// scheduleList is one round, or all, as an organiser sees them.
	scheduleList list = "schedule"
	reviewList   list = "review"
	auditList    list = "audit"
)

// public lists may stand in a channel, so they hold what anyone there may see, whoever asked.
func (l list) public() bool {
	return l == challengesList || l == standingsList || l == overallList || l == roundList
}

// view is one page of a list. All of it is in a button's id, so buttons outlive the process.
type view struct {
	list list
	// owner is 0 in an announcement.
	owner snowflake.ID
	page  int
	board contest.BoardID
	// round is as it was typed, and in a button a number or contest.AllTime.
	round     string
	challenge string
}

// opening answers a command with the first page of a list.
func opening(l list) answer {
	return func(b *Bot, ctx context.Context, c call) (message, error) {
		return b.render(ctx, c.firstPage(l), c.caller)
	}
}

func (b *Bot) render(ctx context.Context, v view, caller contest.Identity) (message, error) {
	caller.Public = v.list.public()
	switch v.list {
	case challengesList:
		return b.challenges(ctx, v, caller)
	case standingsList:
		return b.standings(ctx, v, caller)
	case overallList:
		return b.overall(ctx, v, caller)
	case roundList, scheduleList:
		return b.round(ctx, v, caller)
	case submissionsList:
		return b.submissions(ctx, v, caller)
	case reviewList:
		return b.review(ctx, v, caller)
	case auditList:
		return b.audit(ctx, v, caller)
	}
	return message{}, errStale
}

func (v view) id() string {
	return fmt.Sprintf("%s:%d:%d:%d:%s:%s", v.list, uint64(v.owner), v.page, v.board, v.round, v.challenge)
}

func parseView(id string) (view, bool) {
	parts := strings.SplitN(id, ":", 6)
	if len(parts) != 6 {
		return view{}, false
	}
	owner, err1 := snowflake.Parse(parts[1])
	page, err2 := strconv.Atoi(parts[2])
	board, err3 := strconv.ParseInt(parts[3], 10, 64)
	return view{list(parts[0]), owner, page, contest.BoardID(board), parts[4], parts[5]}, errors.Join(err1, err2, err3) == nil
}

func (v view) wanted() contest.Page { return contest.Page{Number: v.page, Size: pageSize} }

// in returns the view within a round, or with nil of all time.
func (v view) in(r *contest.Round) view {
	if v.round = contest.AllTime; r != nil {
		v.round = strconv.FormatInt(int64(r.ID), 10)
	}
	return v
}

// to returns the first page of another list.
func (v view) to(l list) view {
	v.list, v.page = l, 1
	return v
}

// button leads to the view. There is none if its id would be too long for Discord.
func (v view) button(label string, enabled bool) []disgo.InteractiveComponent {
	if length(v.id()) > maxCustomID {
		return nil
	}
	return []disgo.InteractiveComponent{disgo.NewSecondaryButton(clip(oneLine(label), maxLabel), v.id()).WithDisabled(!enabled)}
}
