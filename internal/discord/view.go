package discord

import (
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
	challengesList  list = "challenges"
	standingsList   list = "standings"
	submissionsList list = "submissions"
)

// view is one page of a list. All of it is in a button's id, so buttons outlive the process.
type view struct {
	list      list
	owner     snowflake.ID
	page      int
	board     contest.BoardID
	challenge string
}

func (v view) id() string {
	return fmt.Sprintf("%s:%d:%d:%d:%s", v.list, uint64(v.owner), v.page, v.board, v.challenge)
}

func parseView(id string) (view, bool) {
	parts := strings.SplitN(id, ":", 5)
	if len(parts) != 5 {
		return view{}, false
	}
	owner, err1 := snowflake.Parse(parts[1])
	page, err2 := strconv.Atoi(parts[2])
	board, err3 := strconv.ParseInt(parts[3], 10, 64)
	return view{list(parts[0]), owner, page, contest.BoardID(board), parts[4]}, errors.Join(err1, err2, err3) == nil
}

func (v view) wanted() contest.Page { return contest.Page{Number: v.page, Size: pageSize} }

// button leads to the view. There is none if its id would be too long for Discord.
func (v view) button(label string, enabled bool) []disgo.InteractiveComponent {
	if length(v.id()) > maxCustomID {
		return nil
	}
	return []disgo.InteractiveComponent{disgo.NewSecondaryButton(clip(label, maxLabel), v.id()).WithDisabled(!enabled)}
}

// addPaging gives a list its footer and, if it has several pages, its buttons.
func (m *message) addPaging(v view, p contest.Page, footer string) {
	if p.Last() > 1 {
		footer = fmt.Sprintf("Page %d of %d · %s", p.Number, p.Last(), footer)
		previous, next := v, v
		previous.page, next.page = p.Number-1, p.Number+1
		m.addRow(append(previous.button("Previous", p.Number > 1), next.button("Next", p.Number < p.Last())...))
	}
	m.setFooter(footer)
}
