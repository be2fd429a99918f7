package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
)

// writePatience is how long a browser may leave one event unread.
const writePatience = 30 * time.Second

// errSettled ends a submission's stream, since its page is now another.
var errSettled = errors.New("the submission waits no more")

// producer publishes editions until its visit's context ends, or until one with an error. Its visit cannot be written to.
type producer func(v *visit, publish func(edition))

// stream sends a page's live part as server-sent events. All anonymous watchers of a page share one feed.
func stream(produce producer) handler {
	return func(v *visit) error {
		own := *v
		own.r, own.w = v.r.Clone(context.Background()), nil
		next, leave := v.feeds.join(v.session+" "+v.link(), func(ctx context.Context, publish func(edition)) {
			own.ctx = ctx
			produce(&own, publish)
		})
		defer leave()
		select {
		case <-next.ready:
			if next.err != nil && !errors.Is(next.err, errSettled) {
				return next.err
			}
		case <-v.ctx.Done():
			// The server is stopping. An empty stream has the browser connect again, where any other answer has it give up.
		}
		v.w.Header().Set("Content-Type", "text/event-stream")
		v.w.Header().Set("X-Accel-Buffering", "no") // for nginx
		if v.r.Method != http.MethodHead {
			v.relay(next)
		}
		return nil
	}
}

func (v *visit) relay(next *issue) {
	seen := cmp.Or(v.r.Header.Get("Last-Event-ID"), v.query("seen"))
	keepAlive := time.NewTicker(v.feeds.keepAlive)
	defer keepAlive.Stop()
	for open := v.send([]byte(": open\n\n")); open; {
		select {
		case <-v.ctx.Done():
			return
		case <-keepAlive.C:
			open = v.send([]byte(": alive\n\n"))
		case <-next.ready:
			switch {
			case next.err != nil && ours(next.err) && !errors.Is(next.err, errSettled):
				// The browser keeps what it shows, and connects again.
				return
			case next.err != nil:
				v.send([]byte("event: reload\ndata:\n\n"))
				return
			case next.id != seen:
				open = v.send(next.event)
			}
			seen, next = next.id, next.next
		}
	}
}

// send replaces the server's deadline for the whole answer by one for each write.
func (v *visit) send(event []byte) bool {
	control := http.NewResponseController(v.w)
	_ = control.SetWriteDeadline(time.Now().Add(writePatience))
	_, err := v.w.Write(event)
	err = errors.Join(err, control.Flush())
	_ = control.SetWriteDeadline(time.Time{})
	return err == nil
}

func (v *visit) editionOf(p page) edition {
	html, err := v.livePart(p)
	id := digest(html)
	event := fmt.Appendf(nil, "id: %s\n", id)
	for line := range strings.FieldsFuncSeq(html, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" {
			event = fmt.Appendf(event, "data: %s\n", line)
		}
	}
	return edition{id: id, event: append(event, '\n'), err: err}
}

// following renders a page again after each change to the competition, for whoever the visitor is by then.
func following(load loader) producer { return renewing(load, (*contest.Contest).Changed) }

// polling is following for a page that changes with the clock.
func polling(load loader) producer {
	always := make(chan struct{})
	close(always)
	return renewing(load, func(*contest.Contest) <-chan struct{} { return always })
}

func renewing(load loader, next func(*contest.Contest) <-chan struct{}) producer {
	return func(v *visit, publish func(edition)) {
		for v.ctx.Err() == nil {
			changed := next(v.contest)
			e := v.editionFrom(load)
			e.stale = changed
			if publish(e); e.err != nil {
				return
			}
			select {
			case <-time.After(v.feeds.pause()):
			case <-v.ctx.Done():
			}
			select {
			case <-changed:
			case <-v.ctx.Done():
			}
		}
	}
}

func (v *visit) editionFrom(load loader) edition {
	if err := v.identify(); err != nil {
		return edition{err: err}
	}
	p, err := load(v)
	if err != nil {
		return edition{err: err}
	}
	return v.editionOf(p)
}

func followProgress(v *visit, publish func(edition)) {
	id, err := pathID[job.ID](v, "id")
	if err == nil {
		_, err = v.contest.Follow(v.ctx, v.caller, id, v.feeds.pace/5, func(s contest.Status) {
			if _, err := v.contest.CheckToken(v.ctx, contest.Session, v.session); err != nil {
				publish(edition{err: err})
				return
			}
			publish(v.editionOf(page{"report", reportView{Details: contest.Details{Status: s}}}))
		})
	}
	if err == nil {
		err = errSettled
	}
	publish(edition{err: err})
}
