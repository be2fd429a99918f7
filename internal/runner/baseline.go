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

	"github.com/warpcup/warpcup/internal/report"
)

// baselineLife is how long a time on disk is believed, since the vendor's library may have been replaced.
const baselineLife = 24 * time.Hour

// baselines remembers the vendor library's time for each problem on one device.
type baselines struct {
	lock *semaphore.Weighted
	// known holds 0 where there is no library.
	known map[string]float64
	// folder keeps them for later processes; it is empty where there is no cache.
	folder string
}

func newBaselines(cache string) baselines {
	b := baselines{lock: semaphore.NewWeighted(1), known: map[string]float64{}}
	if cache != "" {
		b.folder = filepath.Join(cache, "baselines")
	}
	return b
}

// baseline returns the vendor library's time in microseconds, or 0 where there
// is none. It is measured once, by a child that has seen no entry.
func (r *Runner) baseline(ctx context.Context, problem *problemRequest) (float64, error) {
	if r.info.Kind != report.GPU || problem.Challenge.Baseline == nil {
		return 0, nil
	}
	b := &r.baselines
	if err := b.lock.Acquire(ctx, 1); err != nil {
		return 0, err
	}
	defer b.lock.Release(1)
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, r.info.UUID, r.info.Name, r.info.Driver(), report.Protocol, problem.key())))
	if us, ok := b.recall(key); ok {
		return us, nil
	}

	c, err := r.takeJudge(ctx, problem)
	if err != nil {
		return 0, err
	}
	answer, err := r.turns.time(ctx, c, request{Baseline: true}, r.watch(nil), func() {})
	if err != nil {
		r.turns.retire(c)
		// With %w, a limit that the library broke would pass for the entry's fault.
		return 0, fmt.Errorf("measuring the baseline: %s", err.Error())
	}
	r.judges.put(c)
	if answer.Timed == nil {
		b.known[key] = 0
		return 0, nil
	}
	if !answer.Timed.Noisy {
		b.remember(key, answer.Timed.Median)
	}
	return answer.Timed.Median, nil
}

func (b *baselines) recall(key string) (float64, bool) {
	if us, ok := b.known[key]; ok || b.folder == "" {
		return us, ok
	}
	path := filepath.Join(b.folder, key)
	if !fresh(path) {
		return 0, false
	}
	var saved savedBaseline
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &saved) != nil || saved.TimeUS <= 0 {
		return 0, false
	}
	b.known[key] = saved.TimeUS
	return saved.TimeUS, true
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
	b.known[key] = us
	if data, err := json.Marshal(savedBaseline{us}); err == nil && b.folder != "" && os.MkdirAll(b.folder, 0o755) == nil {
		_ = os.WriteFile(filepath.Join(b.folder, key), data, 0o644)
	}
}
