package contest

import (
	"sync"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// live holds the progress of running jobs, and wakes those who follow a
// submission. A channel signals by being closed.
type live struct {
	mu       sync.Mutex
	progress map[job.ID]report.Progress
	changed  bell
	settled  map[job.ID]chan struct{}
}

func newLive() *live {
	return &live{progress: map[job.ID]report.Progress{}, settled: map[job.ID]chan struct{}{}}
}

// watch returns the signals of the next change to any job, and of the next outcome of this one.
func (l *live) watch(id job.ID) (changed, settled <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.settled[id] == nil {
		l.settled[id] = make(chan struct{})
	}
	return l.changed.listen(), l.settled[id]
}

// unwatch frees what watch made. Other followers of the submission wake and watch again.
func (l *live) unwatch(id job.ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if settled := l.settled[id]; settled != nil {
		close(settled)
		delete(l.settled, id)
	}
}

func (l *live) running(id job.ID) *report.Progress {
	l.mu.Lock()
	defer l.mu.Unlock()
	if p, ok := l.progress[id]; ok {
		return &p
	}
	return nil
}

// advance takes nil for a job that no worker has any more.
func (l *live) advance(id job.ID, p *report.Progress) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if delete(l.progress, id); p != nil {
		l.progress[id] = *p
	}
	l.nudge()
}

func (l *live) forgetProgress() {
	l.mu.Lock()
	defer l.mu.Unlock()
	clear(l.progress)
	l.nudge()
}

// nudge has all followers look again.
func (l *live) nudge() { l.changed.ring() }

func (l *live) settle(id job.ID) {
	l.advance(id, nil)
	l.unwatch(id)
}
