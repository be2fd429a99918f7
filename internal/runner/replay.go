package runner

import (
	"context"
	"errors"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	// searchShare is the part of a replay's time after which its child stops by itself, and so can still answer.
	searchShare = 0.8
	// replayLoopBudget is the warp instructions of one block after which its loop is named. It
	// is more than a block of a 4096³ product takes, and a twentieth of a block's share when judging.
	replayLoopBudget = 20_000_000
	// replayOwnBytes is for the runtime, the entry's code and its variables.
	replayOwnBytes = 1 << 30
	// replayCopies of the buffers hold them and the records of the race checks, and as much again for the garbage collector.
	replayCopies = 24
)

// replays are the places for replays that run at once, and the cores of each.
type replays struct {
	places       *semaphore.Weighted
	count, cores int
}

// newReplays leaves half of a server's cores to the entries that are being compiled and timed.
func (r *Runner) newReplays() replays {
	const fewest = 2
	places, cores := max(fewest, r.Capacity()/2), runtime.GOMAXPROCS(0)
	if r.warm {
		cores = max(1, cores/2/places)
	}
	return replays{semaphore.NewWeighted(int64(places)), places, cores}
}

// wait returns once every replay's child is gone.
func (r replays) wait() {
	_ = r.places.Acquire(context.Background(), int64(r.count))
	r.places.Release(int64(r.count))
}

// replay adds what the CPU device finds to a report that has its verdict. Whatever goes wrong with it is only
// noted, and the one error is that of ctx.
func (a *attempt) replay(ctx context.Context) error {
	if a.limits.ReplayTime == 0 {
		return nil
	}
	a.progress(report.Progress{Stage: report.Replaying})
	outcome, err := a.askForReplay(ctx)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		outcome = &replayed{Obstacle: "it ran out of time (WARPCUP_MAX_REPLAY_TIME)"}
	case err != nil:
		cause, _, _ := strings.Cut(err.Error(), "\n")
		outcome = &replayed{Obstacle: "through no fault of the entry, " + cause}
	}
	a.report.Findings = outcome.mergeInto(a.report.Verdict, a.report.Findings)
	return nil
}

func (a *attempt) askForReplay(ctx context.Context) (*replayed, error) {
	search := cpu.Search{
		Deadline: time.Now().Add(time.Duration(searchShare * float64(a.limits.ReplayTime))),
		Suspects: a.suspects(),
	}
	if a.report.Verdict == report.TimeLimit {
		search.BlockBudget = replayLoopBudget
	}
	ctx, cancel := context.WithTimeout(ctx, a.limits.ReplayTime)
	defer cancel()
	work := replayRequest{entryRequest: a.forCPU(a.trial()), Search: search}
	return askInPlace(ctx, a.Runner, request{Replay: &work}, isReplayed)
}

func isReplayed(e event) *replayed { return e.Replayed }

// askInPlace has one request answered by a child that takes a place among the replays, and ends with ctx.
func askInPlace[A any](ctx context.Context, r *Runner, work request, answer func(event) *A) (*A, error) {
	if err := r.replays.places.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	c, err := r.start(roleReplay, replayQuarters(r.replays.cores), report.MaxLogBytes)
	if err != nil {
		r.replays.places.Release(1)
		return nil, err
	}
	context.AfterFunc(ctx, c.stop)
	go func() {
		<-c.exited
		r.replays.places.Release(1)
	}()
	return ask(ctx, c, work, r.watch(nil), answer)
}

// askAside has one request answered by a child on one core of the CPU device, which takes no place among the replays.
func askAside[A any](ctx context.Context, r *Runner, work request, answer func(event) *A) (*A, error) {
	c, err := r.start(roleReplay, replayQuarters(1), report.MaxLogBytes)
	if err != nil {
		return nil, err
	}
	defer func() { c.stop(); <-c.exited }()
	return ask(ctx, c, work, r.watch(nil), answer)
}

func (a *attempt) forCPU(trials ...trial) entryRequest {
	work := entryRequest{Entry: a.Entry, Challenge: a.Challenge, Trials: trials, Data: a.Data}
	if a.built != nil {
		work.Image = new(a.built.Image)
		work.Image.Cubin = nil
	}
	return work
}

// element matches "C[3][7]" in a finding, with its buffer and its last two indices.
var element = regexp.MustCompile(`\b(\w+)(?:\[(-?\d+)\])*\[(-?\d+)\]`)

// suspects guesses where in the grid the first wrong element of the output was made.
func (a *attempt) suspects() []cpu.Place {
	output := a.Challenge.FirstOutput()
	shape := a.trial().Problem.Shapes[output]
	for _, f := range a.report.Findings {
		named := element.FindAllStringSubmatch(f.Message, -1)
		if i := slices.IndexFunc(named, func(match []string) bool { return match[1] == a.Challenge.Buffers[output].Name }); i >= 0 {
			row, _ := strconv.ParseFloat(named[i][2], 64)
			column, _ := strconv.ParseFloat(named[i][3], 64)
			rows, columns := float64(challenge.Elements(shape[:len(shape)-1])), float64(shape[len(shape)-1])
			// The grid's x may run along the columns, the rows or all the elements.
			return []cpu.Place{{column / columns, row / rows}, {row / rows, column / columns}, {(row + column/columns) / rows}}
		}
	}
	return nil
}
