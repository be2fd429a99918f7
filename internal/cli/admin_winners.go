package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
)

func (a *admin) winners(ctx context.Context, args []string) error {
	r, err := a.Round(ctx, a.caller, args[0])
	switch {
	case err != nil:
		return err
	case a.json && a.csv != "":
		return errors.New("give --csv or --json, and not both")
	case r.Winners == nil:
		return fmt.Errorf("the winners of %s are not published; once it has closed, see warpcup admin round review %[1]s", r.Name)
	case a.csv != "":
		return a.writeWinners(r)
	case a.json:
		return printJSON(a.out, struct {
			Winners []adminWinner `json:"winners"`
		}{mapped(r.Winners.Rows, func(w contest.Winner) adminWinner { return adminWinnerOf(w, r.Winners.Device) })})
	}
	a.printWinners(r.Winners)
	return nil
}

func (a *admin) writeWinners(r contest.Round) error {
	var csv strings.Builder
	err := r.WriteCSV(&csv)
	switch {
	case err != nil:
	case a.csv != "-":
		// It names people's Discord ids and Unix accounts.
		if err = os.WriteFile(a.csv, []byte(csv.String()), 0o600); err == nil {
			a.note("The winners are in %s.", a.csv)
		}
	case isTerminal(a.out):
		_, err = io.WriteString(a.out, printable(csv.String()))
	default:
		_, err = io.WriteString(a.out, csv.String())
	}
	return err
}

func (a *admin) printPublished(_ context.Context, r contest.Round) error {
	a.say("")
	a.say("Winners, published %s:", r.When(r.Winners.Published))
	a.printWinners(r.Winners)
	return nil
}

func (a *admin) printWinners(winners *contest.Winners) {
	if len(winners.Rows) == 0 {
		a.say("Nobody: no verified user has an entry that can win.")
	}
	printList(a.out, "FOR|PLACE|USER|RESULT|ENTRY|PRIZE", winners.Rows, func(w contest.Winner) []string {
		return []string{
			w.Category(), fmt.Sprint(w.Place, marked(w.Tied, " (tied; by who came first)")), contest.Account{ID: w.User, Name: w.UserName}.String(),
			winners.Figure(w), marked(w.Submission != 0, fmt.Sprint(w.Submission)), w.Name,
		}
	})
}
