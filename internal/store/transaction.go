package store

import (
	"context"
	"time"
)

// endsTimeout is how long a shared database may take to begin a transaction, or to end one.
const endsTimeout = 15 * time.Second

// transaction is a session that must be finished.
type transaction struct {
	session
	// abort drops its connection.
	abort context.CancelFunc
}

func (p *pool) begin(ctx context.Context) (t transaction, err error) {
	t.pool, t.abort, ctx = p, func() {}, context.WithoutCancel(ctx)
	if p.shared {
		ctx, t.abort = context.WithCancel(ctx)
		defer time.AfterFunc(endsTimeout, t.abort).Stop()
	}
	t.tx, err = p.BeginTxx(ctx, nil)
	return t, err
}

// finish commits, unless there is a failure. It returns that, or the commit's.
func (t transaction) finish(failure error) error {
	defer t.abort()
	defer time.AfterFunc(endsTimeout, t.abort).Stop()
	if failure == nil {
		return t.tx.Commit()
	} else if t.tx != nil {
		// It fails only with a connection that is then dropped.
		_ = t.tx.Rollback()
	}
	return failure
}
