package queue

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

const startTimeout = 30 * time.Second

// Config describes a server's hub.
type Config struct {
	Version Version
	// LeaseTime is how long a silent worker keeps its jobs; 0 is DefaultLeaseTime.
	LeaseTime time.Duration
	// Cluster has no URL unless there are several servers.
	Cluster Cluster
	// NameOf returns the name of a worker's token. An error that is a job.Refusal says that it is none.
	NameOf func(ctx context.Context, token string) (string, error)
	Log    *slog.Logger
}

// Hub is a server's place in NATS.
type Hub struct {
	cfg    Config
	server *server.Server
	gate   *gate
	// own is to the server inside the process. cluster is to the external one, or else the same.
	own, cluster *nats.Conn
	// id tells this server from the others.
	id string

	stop  context.CancelFunc
	tasks sync.WaitGroup
}

// Open starts a hub, which listens on no port of its own.
func Open(cfg Config) (_ *Hub, err error) {
	h := &Hub{cfg: cfg, id: rand.Text(), gate: &gate{nameOf: cfg.NameOf, ownToken: rand.Text(), admitted: map[uint64]admission{}}}
	h.server, err = server.NewServer(&server.Options{
		DontListen: true, NoSigs: true, NoLog: true, NoSystemAccount: true,
		CustomClientAuthentication: h.gate,
		// Both leave room for a slow link, or a busy machine.
		AuthTimeout: startTimeout.Seconds(), WriteDeadline: time.Minute,
	})
	if err != nil {
		return nil, fmt.Errorf("starting the queue: %w", err)
	}
	h.server.Start()
	var ctx context.Context
	ctx, h.stop = context.WithCancel(context.Background())
	if err := h.connect(); err != nil {
		h.Close()
		return nil, err
	}
	h.tasks.Go(func() { h.keepChecking(ctx) })
	return h, nil
}

func (h *Hub) connect() (err error) {
	if !h.server.ReadyForConnections(startTimeout) {
		return errors.New("starting the queue: NATS did not become ready")
	}
	if h.own, err = nats.Connect("", h.inProcess()...); err != nil {
		return fmt.Errorf("starting the queue: %w", err)
	}
	if h.cluster = h.own; h.cfg.Cluster.URL == "" {
		return h.own.Flush()
	}
	return h.joinCluster()
}

func (h *Hub) inProcess() []nats.Option {
	return []nats.Option{
		nats.InProcessServer(h.server), nats.Token(h.gate.ownToken), nats.Timeout(startTimeout), nats.MaxReconnects(-1), logErrors(h.cfg.Log),
	}
}

// logErrors keeps the library from printing them.
func logErrors(log *slog.Logger) nats.Option {
	return nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Error("NATS reports a fault", "error", err) })
}

// Connect is Dial for the workers inside the server.
func (h *Hub) Connect() (*Conn, error) {
	c := newConn(h.cfg.Version, h.cfg.Log)
	return c, c.connect("", func() string { return ownName }, h.inProcess()...)
}

// Connected reports whether the other servers, and the workers that are not this one's, can be heard.
func (h *Hub) Connected() bool { return h.cluster.IsConnected() }

// Close cuts all workers off.
func (h *Hub) Close() {
	h.stop()
	h.tasks.Wait()
	for _, conn := range []*nats.Conn{h.cluster, h.own} {
		if conn != nil {
			conn.Close()
		}
	}
	h.server.Shutdown()
	h.server.WaitForShutdown()
}
