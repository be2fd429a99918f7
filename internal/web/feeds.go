package web

import (
	"context"
	"sync"
	"time"
)

// edition is one rendering of a page's live part.
type edition struct {
	// id is equal for editions whose event is.
	id    string
	event []byte
	// err ends the feed, and has the browser load the page again.
	err error
	// stale is closed once what it shows may have changed. It may be nil.
	stale <-chan struct{}
}

// issue is a place in a feed's list of editions, which watchers follow at their own speed.
type issue struct {
	// ready is closed once the edition and next are set.
	ready chan struct{}
	edition
	next *issue
}

// feed renders a live part once for all who watch it.
type feed struct {
	watchers int
	stop     context.CancelFunc
	// latest is the last issue that is ready, or else the first.
	latest *issue
}

type feeds struct {
	// pace is the least time between a feed's renderings, and keepAlive the most between two writes to a stream.
	pace, keepAlive time.Duration

	mu sync.Mutex
	of map[string]*feed
}

func newFeeds() *feeds {
	return &feeds{pace: time.Second, keepAlive: 20 * time.Second, of: map[string]*feed{}}
}

// pause grows with the number of feeds, so that all of them together render at a bounded rate.
func (fs *feeds) pause() time.Duration {
	const rendersPerPace = 50
	fs.mu.Lock()
	defer fs.mu.Unlock()
	return fs.pace * time.Duration(1+len(fs.of)/rendersPerPace)
}

// join returns the newest issue of a key's feed. The first watcher starts produce, and the last to leave stops it.
func (fs *feeds) join(key string, produce func(ctx context.Context, publish func(edition))) (latest *issue, leave func()) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.of[key]
	if f == nil {
		ctx, stop := context.WithCancel(context.Background())
		coming := &issue{ready: make(chan struct{})}
		f = &feed{stop: stop, latest: coming}
		fs.of[key] = f
		go produce(ctx, func(e edition) {
			fs.mu.Lock()
			defer fs.mu.Unlock()
			f.latest, coming = coming, &issue{ready: make(chan struct{})}
			f.latest.edition, f.latest.next = e, coming
			close(f.latest.ready)
			if e.err != nil {
				fs.drop(key, f)
			}
		})
	}
	f.watchers++
	latest = f.latest
	select {
	case <-latest.stale:
		// The watcher's page may be newer than this.
		latest = latest.next
	default:
	}
	return latest, func() {
		fs.mu.Lock()
		defer fs.mu.Unlock()
		if f.watchers--; f.watchers == 0 {
			fs.drop(key, f)
		}
	}
}

func (fs *feeds) drop(key string, f *feed) {
	if f.stop(); fs.of[key] == f {
		delete(fs.of, key)
	}
}
