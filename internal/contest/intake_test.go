package contest_test

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/report"
)

var (
	first  = contesttest.Identity("first")
	second = contesttest.Identity("second")
	third  = contesttest.Identity("third")
)

func history(t *testing.T, c *contesttest.Competition, who contest.Identity) []contest.Submission {
	t.Helper()
	h, err := c.History(t.Context(), who, "", contest.Page{Size: 100})
	if err != nil {
		t.Fatal(err)
	}
	return h.Rows
}

func wantRefusal(t *testing.T, err error, text string) {
	t.Helper()
	if !contest.Refused(err) || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want a refusal that says %q", err, text)
	}
}

func TestBadInputIsRefusedAndNotStored(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t, func(cfg *contest.Config) { cfg.Limits.SourceBytes = 1000 })
	for text, spoil := range map[string]func(*contest.Request){
		"empty":                    func(r *contest.Request) { r.Data = nil },
		"binary":                   func(r *contest.Request) { r.Data = []byte("\x7fELF\x00\x01") },
		"WARPCUP_MAX_SOURCE_BYTES": func(r *contest.Request) { r.Data = []byte(strings.Repeat("x", 1001)) },
		"no challenge":             func(r *contest.Request) { r.Options.Challenge = "matmull" },
		"local_size":               func(r *contest.Request) { r.Options.Block = "(16, 0)" },
	} {
		request := contesttest.Request(first)
		spoil(&request)
		_, err := c.Submit(t.Context(), request)
		wantRefusal(t, err, text)
	}
	if rows := history(t, c, first); len(rows) != 0 {
		t.Errorf("stored %+v", rows)
	}
}

func TestOneKeyMakesOneSubmission(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t, func(cfg *contest.Config) { cfg.Limits.Waiting = 1 })
	request := contesttest.Request(first)
	var made atomic.Int32
	var senders sync.WaitGroup
	for range 8 {
		senders.Go(func() {
			receipt, err := c.Submit(t.Context(), request)
			if err != nil || receipt.ID != 1 {
				t.Errorf("got %+v, %v; want submission 1, even at the limit", receipt, err)
			}
			if !receipt.Duplicate {
				made.Add(1)
			}
		})
	}
	senders.Wait()
	if rows := history(t, c, first); made.Load() != 1 || len(rows) != 1 {
		t.Errorf("%d requests were told that they made it, and %d are stored", made.Load(), len(rows))
	}
}

func TestWaitingLimitHoldsUnderConcurrentSubmits(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t, func(cfg *contest.Config) { cfg.Limits.Waiting = 3 })
	errs := make([]error, 20)
	var senders sync.WaitGroup
	for i := range errs {
		senders.Go(func() { _, errs[i] = c.Submit(t.Context(), contesttest.Request(first)) })
	}
	senders.Wait()
	wantRefusal(t, errors.Join(errs...), "3 waiting at a time (WARPCUP_MAX_WAITING)")
	if rows := history(t, c, first); len(rows) != 3 {
		t.Fatalf("%d were taken in, want 3", len(rows))
	}

	c.Enter(second)
	c.Finish(c.Take(), c.Report(report.WrongAnswer))
	c.Enter(first)
}

func TestRateLimitSaysWhenItLifts(t *testing.T) {
	t.Parallel()
	var seconds atomic.Int64
	c := contesttest.Start(t, func(cfg *contest.Config) {
		cfg.Limits.PerMinute = 2
		cfg.Now = func() time.Time { return time.Unix(1e9+seconds.Load(), 0) }
	})
	c.Enter(first)
	seconds.Store(20)
	c.Enter(first)
	seconds.Store(45)
	_, err := c.Submit(t.Context(), contesttest.Request(first))
	wantRefusal(t, err, "2 a minute (WARPCUP_MAX_PER_MINUTE); send this entry again in 15 s")

	c.Enter(second)
	seconds.Store(60)
	c.Enter(first)
}

func TestUsersAreKnownByIdentityAndNotByName(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	renamed, namesake := first, first
	renamed.Name, namesake.Provider = "renamed", "elsewhere"
	c.Enter(first)
	c.Enter(renamed)
	c.Enter(namesake)
	rows := history(t, c, first)
	if len(rows) != 2 || rows[0].ID != 2 || rows[1].UserName != "renamed" {
		t.Errorf("got %+v, want submissions 2 and 1 under the new name", rows)
	}
}

func TestHistoryKeepsToOneChallenge(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t, func(cfg *contest.Config) {
		other := *cfg.Catalog.Find("matmul")
		other.Name = "other"
		cfg.Catalog = append(cfg.Catalog, &other)
	})
	for _, name := range []string{"other", "matmul", "other", "other"} {
		request := contesttest.Request(first)
		request.Options.Challenge = name
		if _, err := c.Submit(t.Context(), request); err != nil {
			t.Fatal(err)
		}
	}
	h, err := c.History(t.Context(), first, "Other", contest.Page{Number: 2, Size: 2})
	if err != nil || h.Page.Total != 3 || len(h.Rows) != 1 || h.Rows[0].ID != 1 {
		t.Errorf("got %+v, %v; want submission 1 as the last of three", h, err)
	}
	_, err = c.History(t.Context(), first, "nothing", contest.Page{})
	wantRefusal(t, err, "matmul, other")
}
