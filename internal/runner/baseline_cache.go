package runner

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// baselines remembers the vendor library's time for each problem on one device.
type baselines struct {
	mutex sync.Mutex
	slots map[string]*baselineSlot
	// folder keeps them for later processes; it is empty where there is no cache.
	folder string
}

// baselineSlot is one problem's. Its holder may take seconds to compile CUB, which other problems do not wait for.
type baselineSlot struct {
	lock  *semaphore.Weighted
	known *baseline
	// path is empty where there is no cache.
	path string
}

func newBaselines(cache string) *baselines {
	b := &baselines{slots: map[string]*baselineSlot{}}
	if cache != "" {
		b.folder = filepath.Join(cache, "baselines")
	}
	return b
}

func (b *baselines) slot(key string) *baselineSlot {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.slots[key] == nil {
		b.slots[key] = &baselineSlot{lock: semaphore.NewWeighted(1)}
		if b.folder != "" {
			b.slots[key].path = filepath.Join(b.folder, key)
		}
	}
	return b.slots[key]
}

// recall reports whether the baseline is known, or could be read from the cache.
func (s *baselineSlot) recall(life time.Duration) bool {
	if s.known != nil {
		return s.known.until.IsZero() || time.Now().Before(s.known.until)
	}
	if !fresh(s.path, life) {
		return false
	}
	var saved savedBaseline
	if data, err := os.ReadFile(s.path); err != nil || json.Unmarshal(data, &saved) != nil || saved.TimeUS <= 0 {
		return false
	}
	s.known = &baseline{us: saved.TimeUS}
	return true
}

func fresh(path string, life time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) <= life
}

// anySaved is a guess at recall, from before the device is known.
func (b *baselines) anySaved() bool {
	files, _ := os.ReadDir(b.folder)
	return slices.ContainsFunc(files, func(f os.DirEntry) bool { return fresh(filepath.Join(b.folder, f.Name()), baselineLife) })
}

// savedBaseline is an object, so that a file which was cut short does not read as another time.
type savedBaseline struct {
	TimeUS float64 `json:"time_us"`
}

// remember ignores a cache that cannot be written: the next process measures again.
func (s *baselineSlot) remember(us float64) {
	s.known = &baseline{us: us}
	if data, err := json.Marshal(savedBaseline{us}); err == nil && s.path != "" && os.MkdirAll(filepath.Dir(s.path), 0o755) == nil {
		_ = os.WriteFile(s.path, data, 0o644)
	}
}
