package runner

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	// baselineLife is how long a time on disk is believed, since the vendor's library may have been replaced.
	baselineLife = 24 * time.Hour
	// makeshiftLife is how long a noisy time or a failure stands, so that not every entry waits for another try.
	makeshiftLife = time.Minute
)

// baseline is the vendor library's time in microseconds; 0 where there is none.
type baseline struct {
	us float64
	// failure is why a library that is installed has no time.
	failure error
	// until is zero for one that stands as long as the process.
	until time.Time
}

// baselines remembers the vendor library's time for each problem on one device.
type baselines struct {
	lock  *semaphore.Weighted
	known map[string]baseline
	// folder keeps them for later processes; it is empty where there is no cache.
	folder string
}

func newBaselines(cache string) baselines {
	b := baselines{lock: semaphore.NewWeighted(1), known: map[string]baseline{}}
	if cache != "" {
		b.folder = filepath.Join(cache, "baselines")
	}
	return b
}

// baseline has the time measured once, by a child that has seen no entry.
func (r *Runner) baseline(ctx context.Context, problem *problemRequest) (baseline, error) {
	if r.info.Kind != report.GPU || problem.Challenge.Baseline == nil {
		return baseline{}, nil
	}
	b := &r.baselines
	if err := b.lock.Acquire(ctx, 1); err != nil {
		return baseline{}, err
	}
	defer b.lock.Release(1)
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, r.info.UUID, r.info.Name, r.info.Driver(), report.Protocol, problem.key())))
	if b.recall(key) {
		return b.known[key], nil
	}

	measure := r.timeLibrary
	if problem.Challenge.Baseline.FromSource() {
		if _, found := r.Toolkit(); !found {
			return baseline{}, nil
		}
		measure = r.timeSource
	}
	timed, err := measure(ctx, problem)
	switch shortly := time.Now().Add(makeshiftLife); {
	case ctx.Err() != nil:
		return baseline{}, ctx.Err()
	case err != nil:
		b.known[key] = baseline{failure: err, until: shortly}
	case timed == nil:
		b.known[key] = baseline{}
	case timed.Noisy:
		b.known[key] = baseline{us: timed.Median, until: shortly}
	default:
		b.remember(key, timed.Median)
	}
	return b.known[key], nil
}

// timeLibrary returns nil where the library is not installed.
func (r *Runner) timeLibrary(ctx context.Context, problem *problemRequest) (*judge.Measurement, error) {
	c, err := r.takeJudge(ctx, problem)
	if err != nil {
		return nil, err
	}
	answer, err := r.turns.time(ctx, c, request{Baseline: true}, r.watch(nil), func() {})
	if err == nil {
		r.judges.put(c)
	} else {
		r.turns.retire(c)
	}
	return answer.Timed, err
}

// timeSource judges the challenge's baseline.cu as an entry that may use any library.
func (r *Runner) timeSource(ctx context.Context, problem *problemRequest) (*judge.Measurement, error) {
	c := *problem.Challenge
	c.Libraries = []challenge.Library{challenge.CUB, challenge.Thrust}
	a, err := r.newAttempt(Job{Entry: baselineEntry(&c), Challenge: &c, Size: problem.Problem.Size}, nil)
	if err == nil {
		err = a.prepare(ctx)
	}
	if err != nil {
		return nil, err
	}
	return a.onDevice(ctx)
}

func baselineEntry(c *challenge.Challenge) entry.Entry {
	return entry.Entry{File: challenge.BaselineFile, Language: entry.CUDA, Source: c.BaselineSource}
}

// recall reports whether the key's baseline is known, or could be read from the cache.
func (b *baselines) recall(key string) bool {
	if known, ok := b.known[key]; ok {
		return known.until.IsZero() || time.Now().Before(known.until)
	}
	path := filepath.Join(b.folder, key)
	if b.folder == "" || !fresh(path) {
		return false
	}
	var saved savedBaseline
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &saved) != nil || saved.TimeUS <= 0 {
		return false
	}
	b.known[key] = baseline{us: saved.TimeUS}
	return true
}

func fresh(path string) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) <= baselineLife
}

// anySaved is a guess at recall, from before the device is known.
func (b *baselines) anySaved() bool {
	files, _ := os.ReadDir(b.folder)
	return slices.ContainsFunc(files, func(f os.DirEntry) bool { return fresh(filepath.Join(b.folder, f.Name())) })
}

// savedBaseline is an object, so that a file which was cut short does not read as another time.
type savedBaseline struct {
	TimeUS float64 `json:"time_us"`
}

// remember ignores a cache that cannot be written: the next process measures again.
func (b *baselines) remember(key string, us float64) {
	b.known[key] = baseline{us: us}
	if data, err := json.Marshal(savedBaseline{us}); err == nil && b.folder != "" && os.MkdirAll(b.folder, 0o755) == nil {
		_ = os.WriteFile(filepath.Join(b.folder, key), data, 0o644)
	}
}
