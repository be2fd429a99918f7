package runner

import (
	"context"
	"sync"
)

// pool hands out children of one role, each of which serves one entry.
type pool struct {
	start func(context.Context) (*child, error)
	// ready is where the keepers offer their spares, and is nil in a pool that keeps none.
	ready chan *child
	// returned holds a child that was used for no entry.
	returned chan *child
	keepers  sync.WaitGroup
}

func newPool(start func(context.Context) (*child, error)) *pool {
	return &pool{start: start, returned: make(chan *child, 1)}
}

// keep has so many children started ahead of need, until ctx ends.
func (p *pool) keep(ctx context.Context, spares int) {
	p.ready = make(chan *child)
	for range spares {
		p.keepers.Go(func() {
			for ctx.Err() == nil {
				p.keepOne(ctx)
			}
		})
	}
}

// keepOne returns when its child has ended, which bounds how many there are. For one
// that failed or died it offers nil, so that nothing spins and the taker gets an error that is not stale.
func (p *pool) keepOne(ctx context.Context) {
	spare, err := p.start(ctx)
	if err == nil && p.offer(ctx, spare) {
		return
	}
	select {
	case p.ready <- nil:
	case <-ctx.Done():
	}
}

// offer reports whether the spare was taken, once it has ended.
func (p *pool) offer(ctx context.Context, spare *child) (taken bool) {
	select {
	case p.ready <- spare:
		taken = true
	case <-spare.drained:
		spare.stop()
	case <-ctx.Done():
		spare.stop()
	}
	<-spare.exited
	return taken
}

func (p *pool) take(ctx context.Context) (*child, error) {
	var c *child
	select {
	case c = <-p.returned:
	default:
		if p.ready != nil {
			select {
			case c = <-p.returned:
			case c = <-p.ready:
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
	}
	if c != nil {
		select {
		case <-c.drained:
			c.stop()
		default:
			return c, nil
		}
	}
	return p.start(ctx)
}

// put takes back a child that has seen no entry.
func (p *pool) put(c *child) {
	select {
	case p.returned <- c:
	default:
		c.stop()
	}
}

// close follows the end of keep's context, and of all use.
func (p *pool) close() {
	select {
	case c := <-p.returned:
		c.finish()
	default:
	}
	p.keepers.Wait()
}
