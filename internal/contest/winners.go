package contest

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/plaintext"
	"github.com/warpcup/warpcup/internal/report"
)

// Winners are a round's result. Once published they are stored as JSON, and nothing later changes them.
type Winners struct {
	// Published is zero in a review.
	Published time.Time     `json:"published"`
	Device    report.Device `json:"device"`
	// Rows are in the order of the prizes. A prize that nobody won has none.
	Rows []Winner `json:"rows"`
}

// Winner is a user and their prize.
type Winner struct {
	Prize
	User     UserID `json:"user"`
	UserName string `json:"user_name"`
	// Submission and TimeUS, which is the final's, are those of a challenge's prize. Score is that of an overall one.
	Submission job.ID  `json:"submission,omitempty"`
	TimeUS     float64 `json:"time_us,omitempty"`
	Score      float64 `json:"score,omitempty"`
	// Tied says that the place was settled by who came first.
	Tied bool `json:"tied,omitempty"`
	// DiscordID and Verification are for organisers, and "" for all others.
	DiscordID    string `json:"discord_id,omitempty"`
	Verification string `json:"verification,omitempty"`
}

// Figure words what won: a time, or points. Either is labelled if it is modelled.
func (w *Winners) Figure(row Winner) string {
	switch {
	case row.Challenge != "":
		return report.FormatTime(row.TimeUS, w.Device.Modelled())
	case w.Device.Modelled():
		return fmt.Sprintf("%.3f points (modelled)", row.Score)
	}
	return fmt.Sprintf("%.3f points", row.Score)
}

func (w *Winners) public() *Winners {
	if w == nil {
		return nil
	}
	shown := Winners{w.Published, w.Device, slices.Clone(w.Rows)}
	for i := range shown.Rows {
		shown.Rows[i].DiscordID, shown.Rows[i].Verification = "", ""
	}
	return &shown
}

func (v *view) winners(ctx context.Context, r Round, fields []*field) (*Winners, error) {
	leaders := map[string][]Winner{}
	for _, t := range totalsOf(fields, (*field).result) {
		leaders[""] = append(leaders[""], Winner{User: t.User, Score: t.Score, Tied: t.TiedWith > 0})
	}
	for _, f := range fields {
		for _, at := range f.result() {
			leaders[f.Name] = append(leaders[f.Name], Winner{User: at.User, Submission: at.Submission, TimeUS: at.TimeUS, Tied: at.tiedWith > 0})
		}
	}
	w := &Winners{Device: r.Device}
	for _, prize := range r.awarded() {
		if prize.Place > len(leaders[prize.Challenge]) {
			continue
		}
		row := leaders[prize.Challenge][prize.Place-1]
		a, err := accountOf(ctx, v.store, row.User)
		if err != nil {
			return nil, err
		}
		row.Prize, row.UserName, row.DiscordID, row.Verification = prize, a.Name, a.DiscordID, a.Standing()
		w.Rows = append(w.Rows, row)
	}
	return w, nil
}

// Publish makes the winners that Review shows final and public, and lifts the round's freeze.
func (c *Contest) Publish(ctx context.Context, caller Identity, name, reason string) (Round, error) {
	return c.editRound(ctx, caller, name, "publish winners", orNone(reason), func(_ *view, tx Tx, r Round) (string, error) {
		if r.Winners != nil {
			return "", Refusal(fmt.Sprintf("the winners of %s are published already", r.Name))
		}
		// The transaction keeps other writers out, so this view stays true until it ends.
		v, err := c.organising(ctx, caller)
		if err != nil {
			return "", err
		}
		review, err := v.review(ctx, r.Name)
		if err != nil {
			return "", err
		} else if review.Waiting != "" {
			return "", Refusal("the winners are not known yet. " + review.Waiting)
		}
		r.Winners, r.Thawed = review.Winners, true
		r.Winners.Published = v.now.UTC()
		var won []string
		for _, w := range r.Winners.Rows {
			won = append(won, fmt.Sprintf("%s %d %s (#%d)", w.Category(), w.Place, w.UserName, w.User))
		}
		n := Notice{Key: fmt.Sprintf("%s %d %d", RoundWon, r.ID, v.rules.revision), Kind: RoundWon, At: v.now, Round: r.ID}
		return r.Name + ": " + strings.Join(won, ", "), errors.Join(tx.SaveRound(ctx, r), tx.Announce(ctx, n))
	})
}

// Retract takes published winners back, so that the round can be put right and published again.
func (c *Contest) Retract(ctx context.Context, caller Identity, name, reason string) (Round, error) {
	return c.editRound(ctx, caller, name, "retract winners", reason, func(_ *view, tx Tx, r Round) (string, error) {
		if r.Winners == nil {
			return "", errUnpublished(r)
		}
		r.Winners = nil
		return r.Name, tx.SaveRound(ctx, r)
	})
}

func errUnpublished(r Round) error {
	return Missing(fmt.Sprintf("the winners of %s are not published", r.Name))
}

// PublishedWinners returns Missing until there are some.
func (r Round) PublishedWinners() (Winners, error) {
	if r.Winners == nil {
		return Winners{}, errUnpublished(r)
	}
	return *r.Winners, nil
}

// WriteCSV writes the published winners for a spreadsheet. With none it writes nothing, and returns Missing.
func (r Round) WriteCSV(w io.Writer) error {
	winners, err := r.PublishedWinners()
	if err != nil {
		return err
	}
	// Excel takes a file with no byte order mark for the local code page.
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	rows := [][]string{{
		"round", "category", "place", "prize", "user", "user_id", "submission", "time_us", "score", "tied", "device", "modelled",
		"discord", "verification",
	}}
	for _, won := range winners.Rows {
		var submission, timeUS, score, mention string
		if won.Challenge == "" {
			score = strconv.FormatFloat(won.Score, 'f', 4, 64)
		} else {
			submission, timeUS = fmt.Sprint(won.Submission), strconv.FormatFloat(won.TimeUS, 'f', 3, 64)
		}
		// A spreadsheet would round a bare id to 15 digits.
		if won.DiscordID != "" {
			mention = "<@" + won.DiscordID + ">"
		}
		rows = append(rows, []string{
			r.Name, plaintext.Cell(won.Category()), fmt.Sprint(won.Place), plaintext.Cell(won.Name), plaintext.Cell(won.UserName),
			fmt.Sprint(won.User), submission, timeUS, score, fmt.Sprint(won.Tied), plaintext.Cell(r.Device.Name),
			fmt.Sprint(r.Device.Modelled()), mention, plaintext.Cell(won.Verification),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
