package contest

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	// A queue of more than shortQueue is read once for all who ask within placeLife for each
	// of its submissions. Otherwise a server that had fallen behind would only get slower.
	shortQueue = 20
	placeLife  = 200 * time.Microsecond
)

// waiters remembers who waited when the queue was last read.
type waiters struct {
	mu    sync.Mutex
	until time.Time
	// lines holds, for each device, each user's submissions in order.
	lines map[report.Device][][]job.ID
	of    map[userOn]int
}

type userOn struct {
	user   UserID
	device report.Device
}

// place returns about where a submission is in a device's line, from 1, as users take turns.
func (c *Contest) place(ctx context.Context, s Submission, device report.Device) (int, error) {
	p := &c.waiters
	p.mu.Lock()
	defer p.mu.Unlock()
	if !time.Now().Before(p.until) {
		untried, err := c.store.Untried(ctx)
		if err != nil {
			return 0, err
		}
		p.fill(untried)
	}
	earlier := func(ids []job.ID) int {
		count, _ := slices.BinarySearch(ids, s.ID)
		return count
	}
	place, turns := 1, 1
	if own, waits := p.of[userOn{s.User, device}]; waits {
		turns += earlier(p.lines[device][own])
	}
	for _, ids := range p.lines[device] {
		place += min(earlier(ids), turns)
	}
	return place, nil
}

func (p *waiters) fill(untried []Pending) {
	p.lines, p.of = map[report.Device][][]job.ID{}, map[userOn]int{}
	for _, s := range untried {
		key := userOn{s.User, s.Device}
		if _, known := p.of[key]; !known {
			p.of[key], p.lines[s.Device] = len(p.lines[s.Device]), append(p.lines[s.Device], nil)
		}
		ids := &p.lines[s.Device][p.of[key]]
		*ids = append(*ids, s.ID)
	}
	if len(untried) > shortQueue {
		p.until = time.Now().Add(time.Duration(len(untried)) * placeLife)
	}
}
