package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/store/pgtest"
)

// BenchmarkRush sends b.N submissions at 500 a second while 1,000 browsers watch the board. Each is sent at its time
// whatever has become of the earlier ones, and its wait counts from then.
func BenchmarkRush(b *testing.B) {
	const perSecond, browsers, workers, looks = 500, 1000, 16, 10
	if b.N < perSecond {
		return
	}
	a := openArena(b, "")
	a.hire(workers, 0)
	a.watch(browsers)
	waits, cpu := make([]time.Duration, b.N), a.metric("process_cpu_seconds_total")
	var sending sync.WaitGroup
	var resident, depths []string
	var looking sync.Mutex
	b.ResetTimer()
	start := time.Now()
	for i := range b.N {
		due := start.Add(time.Duration(i) * time.Second / perSecond)
		time.Sleep(time.Until(due))
		sending.Go(func() {
			a.submit()
			if waits[i] = time.Since(due); (i+1)%(b.N/looks) == 0 {
				looking.Lock()
				defer looking.Unlock()
				resident = append(resident, fmt.Sprintf("%.0f", a.metric("process_resident_memory_bytes")/(1<<20)))
				depths = append(depths, fmt.Sprint(a.metric(`warpcup_queue_depth\{.+\}`)))
			}
		})
	}
	sending.Wait()
	for a.verdicts() < b.N {
		time.Sleep(10 * time.Millisecond)
	}
	took := time.Since(start).Seconds()
	slices.Sort(waits)
	b.Logf("after each tenth, the server has %v MiB resident and %v waiting", resident, depths)
	b.ReportMetric(float64(b.N)/took, "verdicts/s")
	b.ReportMetric(waits[b.N/2].Seconds()*1e3, "ack-median-ms")
	b.ReportMetric(waits[b.N*99/100].Seconds()*1e3, "ack-p99-ms")
	b.ReportMetric(waits[b.N-1].Seconds()*1e3, "ack-max-ms")
	b.ReportMetric(a.peakMiB(), "peak-MiB")
	b.ReportMetric(float64(must(os.Stat(filepath.Join(a.data, "warpcup.db"))).Size())/1024/float64(b.N), "disk-KiB/op")
	b.ReportMetric((a.metric("process_cpu_seconds_total")-cpu)/took, "server-cores")
	b.ReportMetric(float64(a.events.Load())/browsers/took, "boards/browser/s")
}

// BenchmarkWorkers keeps the queue full, for workers that answer at once and for ones that take as long as a busy H100.
func BenchmarkWorkers(b *testing.B) {
	const gpuPace = 85 * time.Millisecond
	for _, database := range []string{"sqlite", "postgres"} {
		for _, pause := range []time.Duration{0, gpuPace} {
			for _, workers := range []int{1, 2, 4, 8, 16, 32, 64, 1000} {
				b.Run(fmt.Sprintf("%s/%s/%d", database, pause, workers), func(b *testing.B) {
					postgres := ""
					if database == "postgres" {
						postgres = pgtest.Database(b)
					}
					a := openArena(b, postgres)
					a.hire(workers, pause)
					a.saturate(max(200, 2*workers))
				})
			}
		}
	}
}

// saturate keeps about so many waiting, and counts the verdicts of five seconds.
func (a *arena) saturate(waiting int) {
	const senders, warmUp, span = 16, 2 * time.Second, 5 * time.Second
	var sent, judged atomic.Int64
	var done atomic.Bool
	var sending sync.WaitGroup
	defer sending.Wait()
	defer done.Store(true)
	for range senders {
		sending.Go(func() {
			for !done.Load() {
				if sent.Load()-judged.Load() >= int64(waiting) {
					time.Sleep(5 * time.Millisecond)
					continue
				}
				sent.Add(1)
				a.submit()
			}
		})
	}
	run := func(span time.Duration) (verdicts int64, took time.Duration) {
		start, before := time.Now(), judged.Load()
		for time.Since(start) < span {
			time.Sleep(100 * time.Millisecond)
			judged.Store(int64(a.verdicts()))
		}
		return judged.Load() - before, time.Since(start)
	}
	run(warmUp)
	verdicts, took := run(span)
	a.b.ReportMetric(float64(verdicts)/took.Seconds(), "verdicts/s")
	a.b.ReportMetric(a.peakMiB(), "peak-MiB")
}
