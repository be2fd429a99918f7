package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/folderwatch"
	"github.com/warpcup/warpcup/internal/runner"
)

// watchChallenges reads the organiser's folders once before it returns, so that no job leaves with a version that is out of date.
func (s *server) watchChallenges(ctx context.Context) (challenge.Catalog, error) {
	w := &folderwatch.Watcher{
		Dir: filepath.Join(s.data, "challenges"), Ledger: filepath.Join(s.data, "loaded"),
		Contest: s.contest, Ready: s.ready, Log: s.log,
	}
	if err := os.MkdirAll(w.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("making the folder for your own challenges: %w", err)
	}
	w.Scan(ctx)
	s.background(ctx, w.Run)
	open, err := s.contest.Challenges(ctx, contest.Operator(""), "")
	if err == nil {
		fmt.Fprintf(s.out, "Open:    %s. Put folders of your own in %s\n", english.Plural(len(open), "challenge", ""), w.Dir)
	}
	return open, err
}

// ready compiles a reference, for which a server with no device borrows the CPU's.
func (s *server) ready(ctx context.Context, c *challenge.Challenge) (*challenge.Challenge, error) {
	r := s.runner
	if r == nil {
		var err error
		if r, err = runner.New(ctx, runner.Config{Device: "cpu", Limits: s.entries.Limits, Sandbox: hostSandbox(s.noSandbox)}); err != nil {
			return nil, err
		}
		defer r.Close()
	}
	if err := prepareToolkit(ctx, r, s.log); err != nil {
		return nil, err
	}
	return r.Ready(ctx, c)
}
