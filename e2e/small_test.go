package e2e

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/store"
)

var operator = contest.Operator("the test")

// organise opens a database as warpcup admin does.
func organise(t *testing.T, database string, work func(context.Context, *contest.Contest)) {
	db := must(store.Open(t.Context(), database))
	defer db.Close()
	cfg := contest.Config{Catalog: must(challenge.Load(challenges.Files)), Log: slog.New(slog.DiscardHandler)}
	work(t.Context(), must(contest.Open(t.Context(), cfg, db)))
}

// shrinkChallenge has the CPU device rank a challenge at another size, with no test sizes.
func shrinkChallenge(ctx context.Context, cup *contest.Contest, name, size string) {
	small := *must(cup.Challenge(ctx, operator, name))
	small.Version, small.Tests, small.RankedOnCPU = "small", nil, must(small.Ranked.With(size))
	must(0, cup.AddChallenge(ctx, &small))
}

func (c setup) newDatabase() string {
	database := filepath.Join(c.dir, "warpcup-data", "warpcup.db")
	must(0, os.Mkdir(filepath.Dir(database), 0o700))
	return database
}

// small starts the setup's competition with challenges that the CPU device is quick at.
func (c setup) small(t *testing.T) setup {
	organise(t, c.newDatabase(), func(ctx context.Context, cup *contest.Contest) {
		shrinkChallenge(ctx, cup, "matmul", "128")
		// It is large enough for each doubling of the block to be faster beyond a tie.
		shrinkChallenge(ctx, cup, "vector-add", "2^20")
	})
	return c
}
