// Package queue carries jobs to workers, and their outcomes back, over a NATS
// JetStream server inside the process.
//
// Jobs wait in a work-queue stream. A worker sends progress and then the
// outcome to the subject "updates"; the outcome is a request, answered once it
// is in the database, and only then is the job acknowledged. So a job whose
// worker or answer is lost comes round again, and no outcome needs a stream.
package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/warpcup/warpcup/internal/job"
)

const (
	// MaxSourceBytes is the largest file whose job is sure to fit a message.
	MaxSourceBytes = 2 << 20
	// JSON spends up to six bytes on one, and an entry's options may repeat its
	// comment. The rest is room for the challenge. JetStream stores under 32 MiB.
	maxPayload = 2*6*MaxSourceBytes + 4<<20

	jobsSubject    = "jobs"
	updatesSubject = "updates"

	defaultLeaseTime = 30 * time.Second
	startTimeout     = 30 * time.Second
	requestTimeout   = 30 * time.Second
)

// Config describes the embedded server.
type Config struct {
	// Dir holds the waiting jobs. Those of an earlier run are deleted.
	Dir string
	// LeaseTime is how long a silent worker keeps its job; 0 is 30 s.
	LeaseTime time.Duration
}

// Queue implements contest.Queue and worker.Queue.
type Queue struct {
	leaseTime time.Duration
	server    *server.Server
	conn      *nats.Conn
	streams   jetstream.JetStream
	workers   jetstream.Consumer
}

// Open starts an empty queue that listens on no port.
func Open(ctx context.Context, cfg Config) (*Queue, error) {
	if err := os.RemoveAll(filepath.Join(cfg.Dir, server.JetStreamStoreDir)); err != nil {
		return nil, fmt.Errorf("emptying the queue: %w", err)
	}
	embedded, err := server.NewServer(&server.Options{
		DontListen: true,
		NoSigs:     true,
		NoLog:      true,
		JetStream:  true,
		StoreDir:   cfg.Dir,
		MaxPayload: maxPayload,
	})
	if err != nil {
		return nil, fmt.Errorf("starting the queue: %w", err)
	}
	embedded.Start()
	q := &Queue{server: embedded, leaseTime: cmp.Or(cfg.LeaseTime, defaultLeaseTime)}
	if err := q.connect(ctx); err != nil {
		q.Close()
		return nil, fmt.Errorf("starting the queue in %s: %w", cfg.Dir, err)
	}
	return q, nil
}

func (q *Queue) connect(ctx context.Context) (err error) {
	if !q.server.ReadyForConnections(startTimeout) {
		return errors.New("NATS did not become ready")
	}
	if q.conn, err = nats.Connect("", nats.InProcessServer(q.server), nats.Timeout(startTimeout)); err != nil {
		return err
	}
	if q.streams, err = jetstream.New(q.conn, jetstream.WithDefaultTimeout(requestTimeout)); err != nil {
		return err
	}
	stream, err := q.streams.CreateStream(ctx, jetstream.StreamConfig{
		Name:      "JOBS",
		Subjects:  []string{jobsSubject},
		Retention: jetstream.WorkQueuePolicy,
		Storage:   jetstream.FileStorage,
	})
	if err != nil {
		return err
	}
	q.workers, err = stream.CreateConsumer(ctx, jetstream.ConsumerConfig{
		Durable:   "workers",
		AckPolicy: jetstream.AckExplicitPolicy,
		AckWait:   q.leaseTime,
		// Jobs that pause before another try count as pending, and must not hold up the rest.
		MaxAckPending: -1,
	})
	return err
}

// Enqueue implements contest.Queue.
func (q *Queue) Enqueue(ctx context.Context, j job.Job) error {
	data, err := json.Marshal(j)
	if err == nil {
		_, err = q.streams.Publish(ctx, jobsSubject, data)
	}
	if err != nil {
		return fmt.Errorf("queueing submission %d: %w", j.Submission, err)
	}
	return nil
}

// Close stops the server.
func (q *Queue) Close() {
	if q.conn != nil {
		q.conn.Close()
	}
	q.server.Shutdown()
	q.server.WaitForShutdown()
}
